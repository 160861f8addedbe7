#include <opencv2/xaccel/stereo.hpp>

#include "opencv/arrays.hpp"

#include <opencv2/xaccel/xa_stereo.h>

namespace cv {
namespace xaccel {
namespace {

static_assert(+STEREO_COST_ABSOLUTE_DIFFERENCE == +XA_STEREO_COST_ABSOLUTE_DIFFERENCE &&
                  +STEREO_CHECK_MARK == +XA_STEREO_CHECK_MARK &&
                  +STEREO_CHECK_NONE == +XA_STEREO_CHECK_NONE,
              "the enumerations have the core's values");

constexpr int formatVersion = 1;

// The choices are kept as integers, as a caller or a file may hold any.
struct Settings {
    xa_stereo_options options = xa_stereo_defaults();
    int cost = options.cost, check = options.check;
    int messageType = CV_32F, disparityType = CV_16S;
};

// Calls `visit` with the saved name and the value of each setting.
template <typename AnySettings, typename Visit>
void forEachSetting(AnySettings& settings, Visit visit)
{
    visit("minDisparity", settings.options.min_disparity);
    visit("numDisparities", settings.options.disparities);
    visit("numIters", settings.options.iterations);
    visit("numLevels", settings.options.levels);
    visit("nrPlane", settings.options.candidates);
    visit("msgType", settings.messageType);
    visit("maxDataTerm", settings.options.max_data_term);
    visit("dataWeight", settings.options.data_weight);
    visit("maxDiscTerm", settings.options.max_disc_term);
    visit("discSingleJump", settings.options.disc_single_jump);
    visit("useLocalInitDataCost", settings.options.local_minima);
    visit("costType", settings.cost);
    visit("leftRightCheck", settings.check);
    visit("subpixel", settings.options.subpixel);
    visit("disparityType", settings.disparityType);
    visit("inputBits", settings.options.bits);
}

struct Writer {
    FileStorage& storage;

    template <typename T>
    void operator()(const char* name, T value) const
    {
        storage << name << +value;
    }
};

struct Reader {
    const FileNode& settings;

    template <typename T>
    void operator()(const char* name, T& value) const
    {
        const FileNode node = settings[name];
        if (!node.isInt() && !(node.isReal() && std::is_floating_point<T>::value))
            CV_Error_(Error::StsParseError, ("the saved %s is missing or of the wrong type", name));
        node >> value;
    }
};

xa_stereo_options coreOptions(const Settings& settings)
{
    const int msg_type = settings.messageType, costType = settings.cost,
              leftRightCheck = settings.check;
    CV_CheckType(msg_type, msg_type == CV_32F || msg_type == CV_16S,
                 "MsgType must be CV_32F or CV_16S");
    CV_Check(costType,
             costType == STEREO_COST_GRADIENT || costType == STEREO_COST_ABSOLUTE_DIFFERENCE,
             "CostType must be a StereoCost");
    CV_Check(leftRightCheck,
             leftRightCheck >= STEREO_CHECK_FILL && leftRightCheck <= STEREO_CHECK_NONE,
             "LeftRightCheck must be a StereoCheck");
    xa_stereo_options options = settings.options;
    options.cost = static_cast<xa_stereo_cost>(costType);
    options.check = static_cast<xa_stereo_check>(leftRightCheck);
    return options;
}

class Matcher final : public StereoConstantSpaceBP {
public:
    void compute(InputArray left, InputArray right, OutputArray disparity) override
    {
        computeWithConfidence(left, right, disparity, noArray(), {});
    }

    void compute(InputArray left, InputArray right, OutputArray disparity,
                 StreamRef stream) override
    {
        computeWithConfidence(left, right, disparity, noArray(), stream);
    }

    void computeWithConfidence(InputArray left, InputArray right, OutputArray disparity,
                               OutputArray confidence, StreamRef stream) override;

    String getDefaultName() const override { return "xaccel_StereoConstantSpaceBP"; }
    void write(FileStorage& storage) const override;
    void read(const FileNode& node) override;

#define XA_PROPERTY(Type, Name, member)                                                            \
    Type get##Name() const override                                                                \
    {                                                                                              \
        return settings_.member;                                                                   \
    }                                                                                              \
    void set##Name(Type value) override                                                            \
    {                                                                                              \
        settings_.member = value;                                                                  \
    }

    XA_PROPERTY(int, MinDisparity, options.min_disparity)
    XA_PROPERTY(int, NumDisparities, options.disparities)
    XA_PROPERTY(int, NumIters, options.iterations)
    XA_PROPERTY(int, NumLevels, options.levels)
    XA_PROPERTY(int, NrPlane, options.candidates)
    XA_PROPERTY(int, MsgType, messageType)
    XA_PROPERTY(double, MaxDataTerm, options.max_data_term)
    XA_PROPERTY(double, DataWeight, options.data_weight)
    XA_PROPERTY(double, MaxDiscTerm, options.max_disc_term)
    XA_PROPERTY(double, DiscSingleJump, options.disc_single_jump)
    XA_PROPERTY(bool, UseLocalInitDataCost, options.local_minima)
    XA_PROPERTY(int, CostType, cost)
    XA_PROPERTY(int, LeftRightCheck, check)
    XA_PROPERTY(bool, Subpixel, options.subpixel)
    XA_PROPERTY(int, DisparityType, disparityType)
    XA_PROPERTY(int, InputBits, options.bits)
#undef XA_PROPERTY

    int getBlockSize() const override
    {
        return 0;
    }
    void setBlockSize(int) override {}
    int getSpeckleWindowSize() const override
    {
        return 0;
    }
    void setSpeckleWindowSize(int) override {}
    int getSpeckleRange() const override
    {
        return 0;
    }
    void setSpeckleRange(int) override {}
    int getDisp12MaxDiff() const override
    {
        return 0;
    }
    void setDisp12MaxDiff(int) override {}

private:
    Settings settings_;
};

void Matcher::computeWithConfidence(InputArray left, InputArray right, OutputArray disparity,
                                    OutputArray confidence, StreamRef stream)
{
    const xa_stereo_options options = coreOptions(settings_);
    const int type = disparity.fixedType() ? disparity.type() : settings_.disparityType;
    CV_CheckType(type, type == CV_16SC1 || type == CV_32FC1,
                 "disparity must be CV_16SC1 or CV_32FC1");
    if (left.empty())
        CV_Error(Error::StsBadArg, "left must not be empty");
    const View leftView = View::input(left), rightView = View::input(right);
    const Size size = left.size();
    const View disparityView = View::output(disparity, size, type);
    const View confidenceView = View::output(confidence, size, CV_8UC1);
    xa_stereo_outputs outputs = {};
    outputs.disparity = disparityView.image();
    outputs.confidence = confidenceView.image();
    xa_context* context = contextFor(leftView, stream);
    check(context, xa_stereo(context, &leftView.image(), &rightView.image(), &options, &outputs));
}

void Matcher::write(FileStorage& storage) const
{
    storage << "name" << getDefaultName() << "formatVersion" << formatVersion;
    forEachSetting(settings_, Writer{storage});
}

void Matcher::read(const FileNode& node)
{
    if (!node.isMap() || node["name"].string() != getDefaultName())
        CV_Error(Error::StsParseError, "these are not the settings of " + getDefaultName());
    const Reader reader = {node};
    int version = 0;
    reader("formatVersion", version);
    if (version != formatVersion)
        CV_Error_(Error::StsParseError,
                  ("the settings have formatVersion %d, and this xaccel reads %d", version,
                   formatVersion));
    Settings loaded;
    forEachSetting(loaded, reader);
    settings_ = loaded;
}

} // namespace

Ptr<StereoConstantSpaceBP> StereoConstantSpaceBP::create(int ndisp, int iters, int levels,
                                                         int nr_plane, int msg_type)
{
    Ptr<StereoConstantSpaceBP> matcher = makePtr<Matcher>();
    matcher->setNumDisparities(ndisp);
    matcher->setNumIters(iters);
    matcher->setNumLevels(levels);
    matcher->setNrPlane(nr_plane);
    matcher->setMsgType(msg_type);
    return matcher;
}

void StereoConstantSpaceBP::estimateRecommendedParams(int width, int height, int& ndisp, int& iters,
                                                      int& levels, int& nr_plane)
{
    const xa_stereo_options options = xa_stereo_recommended(width, height);
    ndisp = options.disparities;
    iters = options.iterations;
    levels = options.levels;
    nr_plane = options.candidates;
}

Ptr<StereoConstantSpaceBP> createStereoConstantSpaceBP(int ndisp, int iters, int levels,
                                                       int nr_plane, int msg_type)
{
    return StereoConstantSpaceBP::create(ndisp, iters, levels, nr_plane, msg_type);
}

} // namespace xaccel
} // namespace cv
