#include <opencv2/xaccel/minmax.hpp>

#include "minmax/options.h"
#include "opencv/bridge/call.hpp"
#include "opencv/bridge/options.hpp"
#include "opencv/bridge/umat.hpp"

#include <climits>
#include <utility>

namespace cv {
namespace xaccel {
namespace {

// A call with all but its results.
struct Search {
    Search(InputArray image, InputArray selected, const StreamRef& stream, Call::Takes takes,
           Call::UMats umats)
        : call("image", image, stream, takes, umats), mask(call.inputItems("mask", selected))
    {
    }

    // `results` has a row for each item.
    void run(const MinmaxOptions& options, const xa_image& results)
    {
        xa_minmax_options core = xa_minmax_defaults();
        XA_MINMAX_OPTIONS(XA_OPTION_TO_CORE);
        call.run([&](Part part) {
            xa_image pixels = call.image(part);
            if (joinsChannels)
                pixels.width *= std::exchange(pixels.channels, 1);
            const xa_image selected = mask.image(part);
            xa_minmax_outputs outputs = {};
            outputs.results = placeOf(results, part);
            return xa_minmax(call.context(), &pixels, &selected, &core, &outputs);
        });
        call.finish();
    }

    void run(const MinmaxOptions& options, xa_minmax_result* results)
    {
        run(options, xa_packed_image(results, bytesPerItem(options), call.items(), XA_U8, 1,
                                     XA_MEMORY_HOST));
    }

    int resultsPerItem(const MinmaxOptions& options) const
    {
        return options.channel == XA_EVERY_CHANNEL && !joinsChannels ? call.image().channels : 1;
    }

    int bytesPerItem(const MinmaxOptions& options) const
    {
        return resultsPerItem(options) * static_cast<int>(sizeof(xa_minmax_result));
    }

    Call call;
    const Items& mask;
    bool joinsChannels = false; // searches all channels together, as one wider image
};

// Runs `search(umats)` on a UMat in its buffer. If OpenCL fails there, and was our choice and not
// the caller's, the UMat is mapped to the host instead.
template <typename Searcher>
void inOpenClOrMapped(InputArray image, Searcher search)
try {
    search(Call::UMats::inOpenCl);
} catch (const Exception& error) {
    const bool hasFailed = error.code == Error::GpuApiCallError || error.code == Error::StsNoMem;
    if (!hasFailed || getDevice() != DEVICE_AUTO || !liesInOpenCl(image))
        throw;
    search(Call::UMats::mapped);
}

void limitValues(size_t values)
{
    if (values > INT_MAX)
        CV_Error(Error::StsOutOfRange, "src is past the limit of 2147483647 values");
}

xa_minmax_result searchTogether(InputArray src, InputArray mask, bool wantsPlaces,
                                const StreamRef& stream)
{
    if (src.channels() > 1 && (wantsPlaces || !mask.empty()))
        CV_Error(Error::StsBadArg, "src must have one channel if there is a mask or a place is "
                                   "wanted; use cv::xaccel::minmax");
    xa_minmax_result result = {};
    result.min.x = result.min.y = result.max.x = result.max.y = -1;
    if (src.empty())
        return result;
#if CV_VERSION_MAJOR >= 5
    if (src.depth() == CV_16BF && !src.isGpuMat()) { // the core has no such type
        Mat floats;
        src.getMat().convertTo(floats, CV_32F);
        return searchTogether(floats, mask, wantsPlaces, stream);
    }
#endif
    inOpenClOrMapped(src, [&](Call::UMats umats) {
        Search search(src, mask, stream, Call::Takes::images, umats);
        limitValues(static_cast<size_t>(search.call.size().width) * src.channels());
        search.joinsChannels = true;
        search.run({}, &result);
    });
    return result;
}

// An array of more than two dimensions as one row, which needs a copy only if it has gaps.
class Row {
public:
    explicit Row(InputArray array)
    {
        limitValues(array.total());
        if (array.empty())
            return;
        // UMat::clone gives wrong values for a part of a volume, so the host copies that.
        if (array.isUMat() && array.isContinuous())
            umat_ = flatten(array.getUMat());
        else
            mat_ = flatten(array.getMat());
    }

    _InputArray get() const { return umat_.empty() ? _InputArray(mat_) : _InputArray(umat_); }

private:
    template <typename Matrix>
    static Matrix flatten(const Matrix& array)
    {
        const int shape[] = {1, static_cast<int>(array.total())};
        return (array.isContinuous() ? array : array.clone()).reshape(0, 2, shape);
    }

    Mat mat_;
    UMat umat_;
};

void give(const xa_extremum& extremum, double* value, Point* place)
{
    if (value)
        *value = extremum.value;
    if (place)
        *place = {extremum.x, extremum.y};
}

// Splits a place, in `src` or in its Row, into an index for each dimension.
void giveIndices(const xa_extremum& extremum, InputArray src, int* indices)
{
    if (!indices)
        return;
    std::vector<int> shape(std::max(src.dims(), 2));
    const int dims = src.sizend(shape.data());
    int rest = extremum.y > 0 ? extremum.y * shape[1] + extremum.x : extremum.x;
    for (int d = dims - 1; d >= 0; d--) {
        indices[d] = extremum.x < 0 ? -1 : rest % shape[d];
        rest /= std::max(shape[d], 1);
    }
}

} // namespace

MinmaxOptions::MinmaxOptions() : reserved()
{
    const xa_minmax_options core = xa_minmax_defaults();
    MinmaxOptions& options = *this;
    XA_MINMAX_OPTIONS(XA_OPTION_FROM_CORE);
}

std::vector<Extrema> minmax(InputArray image, InputArray mask, const MinmaxOptions& options,
                            const StreamRef& stream)
{
    std::vector<xa_minmax_result> results;
    inOpenClOrMapped(image, [&](Call::UMats umats) {
        Search search(image, mask, stream, Call::Takes::stacks, umats);
        results.resize(static_cast<size_t>(search.call.items()) * search.resultsPerItem(options));
        search.run(options, results.data());
    });
    std::vector<Extrema> extrema(results.size());
    for (size_t i = 0; i < extrema.size(); i++) {
        extrema[i].found = results[i].found;
        give(results[i].min, &extrema[i].minVal, &extrema[i].minLoc);
        give(results[i].max, &extrema[i].maxVal, &extrema[i].maxLoc);
        extrema[i].minZ = results[i].min_z;
        extrema[i].maxZ = results[i].max_z;
    }
    return extrema;
}

void minmaxAsync(InputArray image, OutputArray results, InputArray mask,
                 const MinmaxOptions& options, const StreamRef& stream)
{
    const bool mustWait = borrowsFromHost(image) || borrowsFromHost(mask);
    inOpenClOrMapped(image, [&](Call::UMats umats) {
        Search search(image, mask, stream, Call::Takes::stacks, umats);
        search.run(options,
                   search.call.records("results", results, search.bytesPerItem(options), CV_8U));
        if (mustWait)
            search.call.wait();
    });
}

void minMaxLoc(InputArray src, double* minVal, double* maxVal, Point* minLoc, Point* maxLoc,
               InputArray mask, const StreamRef& stream)
{
    CV_CheckLE(src.dims(), 2, "src must have two dimensions; use minMaxIdx");
    const xa_minmax_result result = searchTogether(src, mask, minLoc || maxLoc, stream);
    give(result.min, minVal, minLoc);
    give(result.max, maxVal, maxLoc);
}

void minMaxIdx(InputArray src, double* minVal, double* maxVal, int* minIdx, int* maxIdx,
               InputArray mask, const StreamRef& stream)
{
    const bool wantsPlaces = minIdx || maxIdx, isImage = src.dims() <= 2;
    if (!isImage && !mask.empty() && !src.sameSize(mask))
        CV_Error(Error::StsBadArg, "mask must have the shape of src");
    const xa_minmax_result result =
        isImage ? searchTogether(src, mask, wantsPlaces, stream)
                : searchTogether(Row(src).get(), Row(mask).get(), wantsPlaces, stream);
    give(result.min, minVal, nullptr);
    give(result.max, maxVal, nullptr);
    giveIndices(result.min, src, minIdx);
    giveIndices(result.max, src, maxIdx);
}

} // namespace xaccel
} // namespace cv
