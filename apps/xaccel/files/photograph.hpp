// Reading the formats that cv::imread decodes rightly, and making up for what it does not tell.
#ifndef XACCEL_FILES_PHOTOGRAPH_HPP
#define XACCEL_FILES_PHOTOGRAPH_HPP

#include "error.hpp"
#include "raster.hpp"

namespace command {

// One page, grey or in colour. Of these formats only PNG can give a palette's indices.
Raster readPhotograph(const std::string& path, Palette palette);

} // namespace command

#endif
