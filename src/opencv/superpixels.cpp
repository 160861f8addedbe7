#include "opencv/arrays.hpp"

#include <opencv2/xaccel/superpixels.hpp>
#include <opencv2/xaccel/xa_superpixels.h>

namespace cv {
namespace xaccel {
namespace {

using Params = Superpixels::Params;

constexpr int formatVersion = 1;
constexpr int edgesPerRegion = 3; // the graph of connected regions is planar

// Calls visit(name, member) for each parameter that is saved.
template <typename AnyParams, typename Visit>
void forEachParameter(AnyParams& params, Visit visit)
{
    visit("size", params.size);
    visit("count", params.count);
    visit("minArea", params.minArea);
    visit("iterations", params.iterations);
    visit("compactness", params.compactness);
    visit("colourDeviation", params.colourDeviation);
    visit("beta", params.beta);
    visit("alpha", params.alpha);
    visit("splitAndMerge", params.splitAndMerge);
    visit("rgb", params.rgb);
    visit("video", params.video);
}

xa_superpixels_options optionsOf(const Params& params)
{
    xa_superpixels_options options = xa_superpixels_defaults();
    options.size = params.size;
    options.count = params.count;
    options.min_area = params.minArea;
    options.iterations = params.iterations;
    options.compactness = params.compactness;
    options.color_deviation = params.colourDeviation;
    options.beta = params.beta;
    options.alpha = params.alpha;
    options.split_and_merge = params.splitAndMerge;
    options.order = params.rgb ? XA_ORDER_RGB : XA_ORDER_BGR;
    return options;
}

// A result that is kept on the host or on the GPU.
class Kept {
public:
    _OutputArray toWrite(bool onGpu)
    {
        onGpu_ = onGpu;
        return onGpu ? _OutputArray(gpu_) : _OutputArray(host_);
    }

    _InputArray toRead() const { return onGpu_ ? _InputArray(gpu_) : _InputArray(host_); }

    void copyRows(int rows, OutputArray to) const
    {
        if (rows == 0)
            to.release();
        else if (onGpu_ && to.isGpuMat())
            gpu_.rowRange(0, rows).copyTo(to);
        else if (onGpu_)
            gpu_.rowRange(0, rows).download(to);
        else if (to.isGpuMat())
            to.getGpuMatRef().upload(host_.rowRange(0, rows));
        else
            host_.rowRange(0, rows).copyTo(to);
    }

private:
    bool onGpu_ = false;
    Mat host_;
    cuda::GpuMat gpu_;
};

struct Frame {
    Size size; // empty if there is no result
    Kept labels, count, origins;
    bool hasOrigins = false;
    StreamRef stream;
};

void segment(const Params& params, InputArray image, InputArray mask, InputArray previous,
             OutputArray labels, OutputArray count, OutputArray origins, StreamRef stream)
{
    const View imageView = View::input(image), maskView = View::input(mask),
               previousView = View::input(previous);

    const Size size(imageView.image().width, imageView.image().height);
    const View labelsView = View::output(labels, size, CV_32SC1);
    const View countView = View::output(count, {2, 1}, CV_32SC1);
    const View originsView = View::output(origins, {1, size.area()}, CV_32SC1);
    xa_superpixels_outputs outputs = {};
    outputs.labels = labelsView.image();
    outputs.count = countView.place();
    outputs.origins = originsView.image();

    const xa_superpixels_options options = optionsOf(params);
    xa_context* context = contextFor(imageView, stream);
    check(context, xa_superpixels(context, &imageView.image(), &maskView.image(),
                                  &previousView.image(), &options, &outputs));
}

class SuperpixelsImpl final : public Superpixels {
public:
    explicit SuperpixelsImpl(const Params& params) : params_(params) {}

    Params getParams() const override { return params_; }
    void setParams(const Params& params) override { params_ = params; }
    String getDefaultName() const override { return "xaccel_Superpixels"; }
    void clear() override { last_ = next_ = {}; }

    void write(FileStorage& storage) const override
    {
        storage << "name" << getDefaultName() << "formatVersion" << formatVersion;
        forEachParameter(params_, [&](const char* name, auto value) { storage << name << +value; });
    }

    void read(const FileNode& node) override
    {
        const FileNode version = node["formatVersion"];
        if (node["name"].string() != getDefaultName() || !version.isInt())
            CV_Error(Error::StsParseError, "these are not the saved parameters of Superpixels");
        CV_CheckEQ(static_cast<int>(version), formatVersion, "the saved format is unknown");
        Params params;
        forEachParameter(params, [&](const char* name, auto& value) {
            const FileNode saved = node[name];
            if (!saved.isInt() && !saved.isReal())
                CV_Error_(Error::StsParseError, ("the saved %s must be a number", name));
            saved >> value;
        });
        params_ = params;
    }

    // Works in the other frame, so that a failure leaves the last result as it was.
    void iterate(InputArray image, InputArray mask, StreamRef stream) override
    {
        const bool onGpu = image.isGpuMat();
        const bool follows = params_.video && !image.empty() && image.size() == last_.size &&
                             onGpu == last_.labels.toRead().isGpuMat();
        if (onGpu && !last_.size.empty() && stream.handle() != last_.stream.handle())
            wait();
        segment(params_, image, mask, follows ? last_.labels.toRead() : _InputArray(),
                next_.labels.toWrite(onGpu), next_.count.toWrite(onGpu),
                follows ? next_.origins.toWrite(onGpu) : _OutputArray(), stream);
        next_.size = image.size();
        next_.hasOrigins = follows;
        next_.stream = stream;
        std::swap(last_, next_);
    }

    void compute(InputArray image, OutputArray labels, OutputArray count, InputArray mask,
                 StreamRef stream) const override
    {
        segment(params_, image, mask, noArray(), labels, count, noArray(), stream);
    }

    int getNumberOfSuperpixels() const override
    {
        if (last_.size.empty())
            CV_Error(Error::StsError, "there are no superpixels before iterate()");
        wait();
        Mat_<int> count;
        last_.count.copyRows(1, count);
        if (count(1) != XA_OK)
            CV_Error(Error::StsOutOfRange,
                     "image holds a NaN or a value far from the range of floats, 0 to 1");
        return count(0);
    }

    void getLabels(OutputArray labels) const override
    {
        getNumberOfSuperpixels();
        last_.labels.copyRows(last_.size.height, labels);
    }

    void getOrigins(OutputArray origins) const override
    {
        const int count = getNumberOfSuperpixels();
        Kept none;
        if (!last_.hasOrigins)
            Mat(count, 1, CV_32SC1, Scalar(-1)).copyTo(none.toWrite(false));
        (last_.hasOrigins ? last_.origins : none).copyRows(count, origins);
    }

    void getLabelContourMask(OutputArray contours, bool thickLine) const override
    {
        const int count = getNumberOfSuperpixels();
        const View view = View::output(contours, last_.size, CV_8UC1);
        xa_superpixels_measures outputs = {};
        (thickLine ? outputs.thick_contours : outputs.contours) = view.image();
        measure(nullptr, count, outputs);
    }

    void getShapes(OutputArray areas, OutputArray centroids, OutputArray covariances) const override
    {
        const int count = getNumberOfSuperpixels();
        const View views[] = {View::output(areas, {1, count}, CV_32SC1),
                              View::output(centroids, {2, count}, CV_64FC1),
                              View::output(covariances, {3, count}, CV_64FC1)};
        xa_superpixels_measures outputs = {};
        outputs.areas = views[0].image();
        outputs.centroids = views[1].image();
        outputs.covariances = views[2].image();
        measure(nullptr, count, outputs);
    }

    void getMeanColours(InputArray image, OutputArray colours, OutputArray meanImage) const override
    {
        const int count = getNumberOfSuperpixels();
        const View views[] = {View::input(image),
                              View::output(colours, {image.channels(), count}, CV_64FC1),
                              View::output(meanImage, last_.size, image.type())};
        xa_superpixels_measures outputs = {};
        outputs.colors = views[1].image();
        outputs.mean_image = views[2].image();
        measure(&views[0].image(), count, outputs);
    }

    void getAdjacency(OutputArray edges) const override
    {
        const int count = getNumberOfSuperpixels();
        Kept all;
        const View view =
            View::output(all.toWrite(edges.isGpuMat()), {3, edgesPerRegion * count}, CV_32SC1);
        xa_count found = {};
        xa_superpixels_measures outputs = {};
        outputs.edges = view.image();
        outputs.edge_count = xa_on_host(&found);
        measure(nullptr, count, outputs);
        all.copyRows(found.count, edges);
    }

private:
    void wait() const
    {
        if (!last_.labels.toRead().isGpuMat())
            return;
        xa_context* context = contextFor(View::input(last_.labels.toRead()), last_.stream);
        check(context, xa_context_wait(context));
    }

    // The count on the host makes the call wait, and report bad floats.
    void measure(const xa_image* image, int count, xa_superpixels_measures outputs) const
    {
        xa_count unused = {};
        if (!outputs.edge_count.data)
            outputs.edge_count = xa_on_host(&unused);
        const View labels = View::input(last_.labels.toRead());
        xa_context* context = contextFor(labels, last_.stream);
        check(context, xa_superpixels_measure(context, &labels.image(), image, std::max(count, 1),
                                              &outputs));
    }

    Params params_;
    Frame last_, next_;
};

} // namespace

Superpixels::Params::Params() : rgb(false), video(false)
{
    const xa_superpixels_options defaults = xa_superpixels_defaults();
    size = defaults.size;
    count = defaults.count;
    minArea = defaults.min_area;
    iterations = defaults.iterations;
    compactness = defaults.compactness;
    colourDeviation = defaults.color_deviation;
    beta = defaults.beta;
    alpha = defaults.alpha;
    splitAndMerge = defaults.split_and_merge;
}

Ptr<Superpixels> Superpixels::create(const Params& params)
{
    return makePtr<SuperpixelsImpl>(params);
}

} // namespace xaccel
} // namespace cv
