#include "opencv/umat.hpp"

#include <opencv2/xaccel/minmax.hpp>

#include <array>

namespace cv {
namespace xaccel {
namespace {

constexpr int maxChannels = 4;
constexpr xa_minmax_result nothingFound = {{0, {0}, -1, -1}, {0, {0}, -1, -1}, 0, {}};

// The core's views of an image and its mask, and the context that can reach them.
class Search {
public:
    Search(InputArray src, InputArray mask, StreamRef stream)
        : inOpenCl_(liesInOpenCl(src)), maskInOpenCl_(inOpenCl_ && liesInOpenCl(mask)),
          src_(View::input(inOpenCl_ ? noArray() : src)),
          mask_(View::input(maskInOpenCl_ ? noArray() : mask)),
          image_(inOpenCl_ ? openClView(src.getUMat(), ACCESS_READ) : src_.image()),
          selected_(maskInOpenCl_ ? openClView(mask.getUMat(), ACCESS_READ) : mask_.image()),
          context_(inOpenCl_ ? openClContext() : contextFor(src_, stream))
    {
    }

    bool isInOpenCl() const { return inOpenCl_; }

    void joinChannels()
    {
        const int64 values = static_cast<int64>(image_.width) * image_.channels;
        if (values > INT_MAX)
            CV_Error(Error::StsOutOfRange, "src is past the limit of 2147483647 values");
        image_.width = static_cast<int>(values);
        image_.channels = 1;
    }

    void run(int channel, xa_place results) const
    {
        xa_minmax_options options = xa_minmax_defaults();
        options.channel = channel;
        xa_minmax_outputs outputs = {};
        outputs.results = results;
        check(context_, xa_minmax(context_, &image_, &selected_, &options, &outputs));
    }

    void wait() const { check(context_, xa_context_wait(context_)); }

private:
    bool inOpenCl_, maskInOpenCl_;
    View src_, mask_; // absent where the array is used in OpenCL's memory
    xa_image image_, selected_;
    xa_context* context_;
};

xa_minmax_result searchTogether(InputArray src, InputArray mask, bool wantsPlaces, StreamRef stream)
{
    if (src.channels() > 1 && (wantsPlaces || !mask.empty()))
        CV_Error(Error::StsBadArg, "src must have one channel if there is a mask or a place is "
                                   "wanted; use minMaxLocPerChannel");
    xa_minmax_result result = nothingFound;
    if (src.empty())
        return result;
    Search search(src, mask, stream);
    search.joinChannels();
    search.run(0, xa_on_host(&result));
    return result;
}

// An array of more than two dimensions as one row, which needs a copy only if it has gaps.
class Row {
public:
    explicit Row(InputArray array)
    {
        if (array.total() > INT_MAX)
            CV_Error(Error::StsOutOfRange, "src is past the limit of 2147483647 values");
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

int channelsSearched(InputArray src, int channel)
{
    return channel == XA_EVERY_CHANNEL ? src.channels() : 1;
}

} // namespace

void minMaxLoc(InputArray src, double* minVal, double* maxVal, Point* minLoc, Point* maxLoc,
               InputArray mask, StreamRef stream)
{
    CV_CheckLE(src.dims(), 2, "src must have two dimensions; use minMaxIdx");
    const xa_minmax_result result = searchTogether(src, mask, minLoc || maxLoc, stream);
    give(result.min, minVal, minLoc);
    give(result.max, maxVal, maxLoc);
}

void minMaxIdx(InputArray src, double* minVal, double* maxVal, int* minIdx, int* maxIdx,
               InputArray mask, StreamRef stream)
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

std::vector<Extrema> minMaxLocPerChannel(InputArray src, InputArray mask, int channel,
                                         StreamRef stream)
{
    std::array<xa_minmax_result, maxChannels> results = {};
    Search(src, mask, stream).run(channel, xa_on_host(results.data()));
    std::vector<Extrema> extrema(channelsSearched(src, channel));
    for (size_t c = 0; c < extrema.size(); c++) {
        extrema[c].found = results[c].found;
        give(results[c].min, &extrema[c].minVal, &extrema[c].minLoc);
        give(results[c].max, &extrema[c].maxVal, &extrema[c].maxLoc);
    }
    return extrema;
}

void minMaxLocAsync(InputArray src, OutputArray results, InputArray mask, int channel,
                    StreamRef stream)
{
    // `results` may be the very array that holds the image or the mask, and is reallocated below.
    if (results.getObj() == src.getObj() || (results.needed() && results.getObj() == mask.getObj()))
        CV_Error(Error::StsBadArg, "results must be an array of its own");
    const Search search(src, mask, stream);
    const Size size(channelsSearched(src, channel) * static_cast<int>(sizeof(xa_minmax_result)), 1);
    if (results.isUMat())
        results.create(size, CV_8UC1);
    if (search.isInOpenCl() && liesInOpenCl(results)) {
        const xa_image view = openClView(results.getUMat(), ACCESS_WRITE);
        search.run(channel, {view.data, view.offset, view.memory});
        if (borrowsFromHost(src) || borrowsFromHost(mask))
            search.wait();
    } else {
        search.run(channel, View::output(results, size, CV_8UC1).place());
    }
}

} // namespace xaccel
} // namespace cv
