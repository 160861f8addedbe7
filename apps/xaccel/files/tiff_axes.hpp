// A TIFF's pages are only a list. ImageJ, OME and tifffile say in the first page's description
// which axes they lie along.
#ifndef XACCEL_FILES_TIFF_AXES_HPP
#define XACCEL_FILES_TIFF_AXES_HPP

#include <string>

namespace command {

// Whether ImageJ counts more pages than there are, as it does for a file of more than 4 GiB.
bool lacksPages(const std::string& description, int pages);

// False if the pages are channels, or lie along several axes, such as both z and time.
bool liesAlongOneAxis(const std::string& description, int pages, int samples);

} // namespace command

#endif
