// Volumes and batches of the kind that a route asks for, for the accuracy and the perf tests.
#ifndef OPENCV_XACCEL_TEST_STACKS_HPP
#define OPENCV_XACCEL_TEST_STACKS_HPP

#include "routes.hpp"

namespace opencv_test {

// Bytes from 0 to `levels` - 1, in an array of any number of dimensions.
inline cv::Mat noiseOfShape(const std::vector<int>& shape, int levels)
{
    cv::Mat array(shape, CV_8U);
    cv::theRNG().fill(array, cv::RNG::UNIFORM, 0, levels);
    return array;
}

inline std::vector<cv::Mat> noisyItems(int count, const std::vector<int>& shape, int levels)
{
    std::vector<cv::Mat> items(count);
    for (cv::Mat& item : items)
        item = noiseOfShape(shape, levels);
    return items;
}

using Volume = ArrayOf<cv::cuda::GpuMatND, std::vector<cv::Range>>;

// How the items of a batch lie: as parts of one array, or each in an allocation of its own.
enum Layout { stacked, sideBySide, reversed, separate };

// A vector of Mat, UMat or GpuMat, as the route asks.
class Batch {
public:
    explicit Batch(const Route& route, const std::vector<cv::Mat>& images = {},
                   Layout layout = stacked)
        : kind_(route.kind)
    {
        if (layout == separate || images.empty()) {
            for (const cv::Mat& image : images)
                add(Array(route, image));
            return;
        }
        const int count = static_cast<int>(images.size());
        const cv::Size size = images[0].size();
        const cv::Point step(layout == sideBySide ? size.width : 0,
                             layout == sideBySide ? 0 : size.height);
        const auto placeOf = [&](int i) {
            return cv::Rect(step * (layout == reversed ? count - 1 - i : i), size);
        };
        cv::Mat whole((placeOf(0) | placeOf(count - 1)).size(), images[0].type());
        for (int i = 0; i < count; i++)
            images[i].copyTo(whole(placeOf(i)));
        const Array array(route, whole);
        for (int i = 0; i < count; i++)
            add(array(placeOf(i)));
    }

    cv::_OutputArray get()
    {
        using Any = cv::_OutputArray;
        return kind_ == Route::mat    ? Any(mats_)
               : kind_ == Route::umat ? Any(umats_)
                                      : Any(gpuMats_);
    }

    // Where each item's pixels lie, to tell whether they were reallocated.
    std::vector<const void*> storage() const
    {
        std::vector<const void*> places;
        places.reserve(mats_.size() + umats_.size() + gpuMats_.size());
        for (const cv::Mat& item : mats_)
            places.push_back(item.data);
        for (const cv::UMat& item : umats_)
            places.push_back(item.u);
        for (const cv::cuda::GpuMat& item : gpuMats_)
            places.push_back(item.data);
        return places;
    }

    std::vector<cv::Mat> download() const
    {
        std::vector<cv::Mat> items;
        for (const cv::Mat& item : mats_)
            item.copyTo(items.emplace_back());
        for (const cv::UMat& item : umats_)
            item.copyTo(items.emplace_back());
        for (const cv::cuda::GpuMat& item : gpuMats_)
            item.download(items.emplace_back());
        return items;
    }

private:
    void add(Array item)
    {
        if (kind_ == Route::gpuMat)
            gpuMats_.push_back(item.get().getGpuMatRef());
        else if (kind_ == Route::umat)
            umats_.push_back(item.get().getUMatRef());
        else
            mats_.push_back(item.get().getMatRef());
    }

    Route::Kind kind_;
    std::vector<cv::Mat> mats_;
    std::vector<cv::UMat> umats_;
    std::vector<cv::cuda::GpuMat> gpuMats_;
};

} // namespace opencv_test

#endif
