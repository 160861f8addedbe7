// One page of a TIFF: what its tags say, and its samples.
#ifndef XACCEL_FILES_TIFF_PAGE_HPP
#define XACCEL_FILES_TIFF_PAGE_HPP

#include "tiff_file.hpp"

namespace command {

struct TiffPage {
    // Describes the file's current page, and refuses samples that are not real numbers.
    explicit TiffPage(const TiffFile& file);

    bool isLike(const TiffPage& other) const;

    // Whether the samples are values, RGB or indices, and not such as CMYK or Lab.
    bool isPlain() const;

    // As a viewer shows the page.
    cv::Size shownSize() const;

    // Fills a matrix of shownSize() for each of `kept` with the samples as they are stored, and
    // calls `report` with the share that is done.
    void read(const TiffFile& file, const std::vector<cv::Mat>& bands,
              const std::function<void(double)>& report) const;

    cv::Size size;
    int samples, bits, photometric, orientation;

    // Of a plain page:
    SampleType sample = {}; // the smallest type that has room for the bits
    std::vector<int> kept;  // the samples that are not alpha
};

} // namespace command

#endif
