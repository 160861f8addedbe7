// How a run's pixels are arranged. All its inputs and results share one layout.
//
// A *stack* is one matrix that holds the pages of a file, each below the one before. Whatever goes
// pixel by pixel therefore needs no loop over the pages, and an image is a stack of one.
#ifndef XACCEL_FILES_LAYOUT_HPP
#define XACCEL_FILES_LAYOUT_HPP

#include <opencv2/core.hpp>

#include <map>
#include <vector>

namespace command {

using Bytes = std::vector<uchar>;

// A batch as cv::xaccel takes it. An image or a volume is a batch of one.
using Items = std::vector<cv::Mat>;

// Where an image lies on the earth: the contents of a GeoTIFF's tags, by their numbers.
using Position = std::map<uint32_t, Bytes>;

struct Layout {
    bool isVolume() const { return pages > 1 && !isBatch; }

    cv::Mat pageOf(const cv::Mat& stack, int index) const
    {
        return stack.rowRange(index * size.height, (index + 1) * size.height);
    }

    cv::Mat middleOf(const cv::Mat& stack) const { return pageOf(stack, pages / 2); }

    // Views of the stack, to read or to write. An empty one, which is an absent input, has none.
    Items items(const cv::Mat& stack) const
    {
        if (stack.empty())
            return {};
        if (isVolume())
            return {stack.reshape(0, {pages, size.height, size.width})};
        Items all;
        for (int index = 0; index < pages; index++)
            all.push_back(pageOf(stack, index));
        return all;
    }

    cv::Size size; // of a page
    int pages = 1;
    bool isBatch = false; // each page is an image of its own
    Position position;
};

} // namespace command

#endif
