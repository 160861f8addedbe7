// Some common TIFFs say one thing, while whoever saved them may have meant another.
#ifndef XACCEL_FILES_TIFF_DOUBTS_HPP
#define XACCEL_FILES_TIFF_DOUBTS_HPP

#include "tiff_page.hpp"

namespace command {

// Says on stderr how such a page is read, and how to save it for the other meaning.
void warnOfDoubts(const TiffFile& file, const TiffPage& page);

} // namespace command

#endif
