// superpixels() as a cv::Algorithm, which keeps the last result and measures it.
#include "opencv/superpixels.hpp"

#include "opencv/bridge/call.hpp"
#include "opencv/bridge/settings.hpp"
#include "opencv/bridge/table.hpp"
#include "superpixels/options.h"

namespace cv {
namespace xaccel {
namespace {

constexpr int edgesPerRegion = 3; // the graph of connected regions is planar

struct Settings {
    SuperpixelsOptions options;
    bool videoMode = false;

    SavedSettings saved()
    {
        SavedSettings all = {{XA_SUPERPIXELS_OPTIONS(XA_OPTION_SETTING)},
                             {XA_SUPERPIXELS_SAVED_CHANGES}};
        all.settings.push_back({"videoMode", &videoMode});
        return all;
    }
};

// A result that is kept on the host or on the GPU.
class Kept {
public:
    _OutputArray toWrite(bool onGpu)
    {
        onGpu_ = onGpu;
        return onGpu ? _OutputArray(gpu_) : _OutputArray(host_);
    }

    _InputArray toRead() const { return onGpu_ ? _InputArray(gpu_) : _InputArray(host_); }
    View view() const { return View::of(toRead()); }

private:
    bool onGpu_ = false;
    Mat host_;
    cuda::GpuMat gpu_;
};

struct Frame {
    Kept labels, count;
    Kept origins; // empty without a previous frame
    Kept ids;     // empty outside video mode; its CV_64F holds the bits of the core's XA_I64
    StreamRef stream;

    bool isOnGpu() const { return labels.toRead().isGpuMat(); }

    void wait() const
    {
        if (isOnGpu())
            Call("labels", labels.toRead(), stream).wait();
    }

    int regions() const
    {
        if (labels.toRead().empty())
            CV_Error(Error::StsError, "there are no superpixels before iterate()");
        wait();
        Matx<int, 1, 2> record;
        count.view().copyTo(record);
        if (record(1) != XA_OK)
            CV_Error(Error::StsOutOfRange,
                     "image holds a NaN, an infinity, or in sRGB a float far from 0 to 1");
        return record(0);
    }
};

xa_image asIds(xa_image view)
{
    view.type = XA_I64;
    return view;
}

// A call that measures a frame's regions.
struct Survey {
    explicit Survey(const Frame& frame, InputArray measured = noArray())
        : regions(frame.regions()), call("labels", frame.labels.toRead(), frame.stream),
          image(call.input("image", measured))
    {
    }

    // The count on the host makes the call wait, and report bad floats. An empty mask leaves no
    // region, but still contours and a mean image to draw.
    int runAndCountEdges()
    {
        wanted.edge_count = xa_on_host(&edges);
        call.finish(xa_superpixels_measure(call.context(), &call.image(), &image,
                                           std::max(regions, 1), &wanted));
        return edges.count;
    }

    void run() { runAndCountEdges(); }

    int regions;
    Call call;
    xa_image image;
    xa_superpixels_measures wanted = {};
    xa_count edges = {};
};

class SuperpixelsAlgorithm final : public WithSettings<Superpixels, Settings> {
public:
    using WithSettings::WithSettings;

    bool getVideoMode() const override { return settings_.videoMode; }
    void setVideoMode(bool videoMode) override { settings_.videoMode = videoMode; }
    String getDefaultName() const override { return "xaccel_Superpixels"; }
    void clear() override { last_ = next_ = {}; }

    // Works in the other frame, so that a failure leaves the last result as it was.
    void iterate(InputArray image, InputArray mask, const StreamRef& stream) override
    {
        const xa_superpixels_options core = coreOptions(settings_.options);
        const bool onGpu = image.isGpuMat();
        const bool goesOn = settings_.videoMode && onGpu == last_.isOnGpu();
        if (stream.handle() != last_.stream.handle())
            last_.wait();
        Call call("image", image, stream);
        const bool follows = goesOn && image.sameSize(last_.labels.toRead());
        const xa_image maskView = call.input("mask", mask);
        const xa_image previous =
            call.input("previous", follows ? last_.labels.toRead() : _InputArray());
        xa_image previousIds =
            asIds(call.input("ids", goesOn ? last_.ids.toRead() : _InputArray()));
        if (previousIds.data && !onGpu) // spares a device the upload of the unused rows
            previousIds.height = 1 + last_.regions();

        // The tables get a row for each pixel, as the count may not be known yet.
        const int rows = call.size().area();
        xa_superpixels_outputs outputs = {};
        outputs.labels = call.output("labels", next_.labels.toWrite(onGpu), call.size(), CV_32S);
        outputs.count = placeOf(call.records("count", next_.count.toWrite(onGpu), 2, CV_32S));
        outputs.origins =
            call.output("origins", next_.origins.toWrite(onGpu), {1, follows ? rows : 0}, CV_32S);
        outputs.ids = asIds(call.output("ids", next_.ids.toWrite(onGpu),
                                        {1, settings_.videoMode ? 1 + rows : 0}, CV_64F));
        call.finish(xa_superpixels_follow(call.context(), &call.image(), &maskView, &previous,
                                          &previousIds, &core, &outputs));
        next_.stream = stream;
        std::swap(last_, next_);
    }

    int getNumberOfSuperpixels() const override { return last_.regions(); }

    void getLabels(OutputArray labels) const override
    {
        last_.regions();
        last_.labels.view().copyTo(labels);
    }

    void getOrigins(OutputArray origins) const override
    {
        const int regions = last_.regions();
        if (last_.origins.toRead().empty())
            View::of(Mat(regions, 1, CV_32S, Scalar(-1))).copyTo(origins);
        else
            last_.origins.view().part({0, regions}).copyTo(origins);
    }

    void copyIds(OutputArray ids) const
    {
        const int regions = last_.regions();
        if (last_.ids.toRead().empty())
            CV_Error(Error::StsError, "only an image segmented in video mode has ids");
        Mat_<double> column;
        last_.ids.view().part({1, 1 + regions}).copyTo(column);
        for (double& id : column) {
            Cv64suf bits;
            bits.f = id;
            id = static_cast<double>(bits.i);
        }
        View::of(column).copyTo(ids);
    }

    void getLabelContourMask(OutputArray image, bool thick_line) const override
    {
        Survey survey(last_);
        (thick_line ? survey.wanted.thick_contours : survey.wanted.contours) =
            survey.call.output("image", image, survey.call.size(), CV_8U);
        survey.run();
    }

    void getShapes(OutputArray areas, OutputArray centroids, OutputArray covariances) const override
    {
        Survey survey(last_);
        const int rows = survey.regions;
        survey.wanted.areas = survey.call.output("areas", areas, {1, rows}, CV_32S);
        survey.wanted.centroids = survey.call.output("centroids", centroids, {2, rows}, CV_64F);
        survey.wanted.covariances =
            survey.call.output("covariances", covariances, {3, rows}, CV_64F);
        survey.run();
    }

    void getMeanColors(InputArray image, OutputArray colors, OutputArray meanImage) const override
    {
        if (image.empty())
            CV_Error(Error::StsBadArg, "image must not be empty");
        Survey survey(last_, image);
        survey.wanted.colors =
            survey.call.output("colors", colors, {image.channels(), survey.regions}, CV_64F);
        survey.wanted.mean_image =
            survey.call.output("meanImage", meanImage, survey.call.size(), image.type());
        survey.run();
    }

    void getAdjacency(OutputArray edges) const override
    {
        Survey survey(last_);
        survey.call.claim("edges", edges, CV_32S);
        Table table(edges, 3, CV_32S);
        survey.wanted.edges =
            table.reserve(saturate_cast<int>(int64{edgesPerRegion} * survey.regions)).image();
        table.deliver(survey.runAndCountEdges());
    }

private:
    Frame last_, next_;
};

} // namespace

// It is not virtual, so that classes derived from release 1.0's keep their layout.
void Superpixels::getIds(OutputArray ids) const
{
    const auto* own = dynamic_cast<const SuperpixelsAlgorithm*>(this);
    if (!own)
        CV_Error(Error::StsNotImplemented, "only objects from Superpixels::create() have ids");
    own->copyIds(ids);
}

Ptr<Superpixels> Superpixels::create(const SuperpixelsOptions& options)
{
    return makePtr<SuperpixelsAlgorithm>(options);
}

} // namespace xaccel
} // namespace cv
