#include "test_precomp.hpp"

#include "stereo_pair.hpp"

namespace opencv_test {
namespace {

using Matcher = xaccel::StereoConstantSpaceBP;

constexpr int range = 40;
const Size size(203, 117);

double wrongShare(const Mat& sixteenths, const Mat& truth)
{
    Mat pixels;
    sixteenths.convertTo(pixels, CV_32F, 1.0 / StereoMatcher::DISP_SCALE);
    return countNonZero(abs(pixels - truth) > 1) / static_cast<double>(truth.total());
}

// What the core's reference gives, with no OpenCV layer in between.
Mat reference(const StereoPair& pair, const xa_stereo_options& options, Mat* confidence = nullptr)
{
    const auto view = [](const Mat& image, xa_type type) {
        return xa_packed_image(image.data, image.cols, image.rows, type, image.channels(),
                               XA_MEMORY_HOST);
    };
    Mat disparity(pair.left.size(), CV_16S), trust(pair.left.size(), CV_8U);
    const xa_image left = view(pair.left, XA_U8), right = view(pair.right, XA_U8);
    xa_stereo_outputs outputs = {};
    outputs.disparity = view(disparity, XA_I16);
    outputs.confidence = view(trust, XA_U8);
    xa_context_options onReference = xa_context_defaults();
    onReference.device = XA_DEVICE_REFERENCE;
    xa_context* context = xa_context_create(&onReference);
    EXPECT_EQ(XA_OK, xa_stereo(context, &left, &right, &options, &outputs));
    xa_context_destroy(context);
    if (confidence)
        *confidence = trust;
    return disparity;
}

// No setting has its default, and each equals its counterpart in unusualOptions().
Ptr<Matcher> unusualMatcher()
{
    Ptr<Matcher> matcher = xaccel::createStereoConstantSpaceBP(range, 3, 3, 2, CV_16S);
    matcher->setMinDisparity(-3);
    matcher->setMaxDataTerm(17.5);
    matcher->setDataWeight(0.07);
    matcher->setMaxDiscTerm(0.9);
    matcher->setDiscSingleJump(0.3);
    matcher->setUseLocalInitDataCost(false);
    matcher->setCostType(xaccel::STEREO_COST_ABSOLUTE_DIFFERENCE);
    matcher->setLeftRightCheck(xaccel::STEREO_CHECK_MARK);
    matcher->setSubpixel(false);
    matcher->setInputBits(12);
    return matcher;
}

xa_stereo_options unusualOptions()
{
    return {-3,
            range,
            3,
            3,
            2,
            12,
            17.5,
            0.07,
            0.9,
            0.3,
            XA_STEREO_COST_ABSOLUTE_DIFFERENCE,
            XA_STEREO_CHECK_MARK,
            false,
            false,
            {}};
}

std::string saved(const Matcher& matcher)
{
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    matcher.write(storage);
    return storage.releaseAndGetString();
}

using Xaccel_Stereo = RouteTest;

TEST_P(Xaccel_Stereo, hasTheCoresDefaults)
{
    for (const int channels : {1, 3, 4}) {
        const StereoPair pair(size, channels, range);
        Array disparity = array(Mat(2, 2, CV_8UC3)), confidence = array();
        Matcher::create()->computeWithConfidence(array(pair.left).get(), array(pair.right).get(),
                                                 disparity.get(), confidence.get());
        Mat expectedConfidence;
        EXPECT_TRUE(sameBits(disparity.download(),
                             reference(pair, xa_stereo_defaults(), &expectedConfidence)));
        EXPECT_TRUE(sameBits(confidence.download(), expectedConfidence));
    }
}

TEST_P(Xaccel_Stereo, passesOnEverySetting)
{
    const StereoPair pair(size, 3, range);
    Mat left, right;
    pair.left.convertTo(left, CV_16U, 16);
    pair.right.convertTo(right, CV_16U, 16);
    const Ptr<Matcher> matcher = unusualMatcher();
    Array disparity = array();
    matcher->compute(array(left).get(), array(right).get(), disparity.get());
    const Mat expected = reference(pair, unusualOptions());
    EXPECT_TRUE(sameBits(disparity.download(), expected));

    matcher->setDisparityType(CV_32F);
    matcher->compute(array(left).get(), array(right).get(), disparity.get());
    Mat pixels;
    expected.convertTo(pixels, CV_32F, 1.0 / 16);
    EXPECT_TRUE(sameBits(disparity.download(), pixels));
}

TEST_P(Xaccel_Stereo, standsInForSgbm)
{
    const StereoPair pair(size, 3, range);
    const Ptr<StereoMatcher> ours = Matcher::create(48),
                             sgbm = StereoSGBM::create(0, 48, 5, 600, 2400);
    Array disparity = array();
    Mat theirs;
    ours->compute(array(pair.left).get(), array(pair.right).get(), disparity.get());
    sgbm->compute(pair.left, pair.right, theirs);
    EXPECT_EQ(theirs.type(), disparity.download().type());
    EXPECT_LT(wrongShare(disparity.download(), pair.truth), 0.02);
    const Rect bothAnswer(48, 0, size.width - 48, size.height);
    EXPECT_LT(wrongShare(disparity.download()(bothAnswer), pair.truth(bothAnswer)),
              wrongShare(theirs(bothAnswer), pair.truth(bothAnswer)));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Stereo, testing::ValuesIn(allRoutes()));

TEST(Xaccel_StereoMatcher, markedPixelsAreMissingValuesIn3D)
{
    const StereoPair pair(size, 1, range);
    const Ptr<Matcher> matcher = Matcher::create(range);
    matcher->setLeftRightCheck(xaccel::STEREO_CHECK_MARK);
    Mat1f disparity;
    matcher->compute(pair.left, pair.right, disparity);
    Mat3f points;
    reprojectImageTo3D(disparity, points, Matx44d(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 100, 0, 0, 1, 0),
                       true);
    Mat1f depth;
    extractChannel(points, depth, 2);
    EXPECT_GT(countNonZero(disparity == -1), size.height);
    EXPECT_TRUE(sameBits(depth == 10000, disparity == -1));
    EXPECT_GT(countNonZero(abs(depth.mul(pair.truth) - 100) < 5), 0.9 * size.area());
}

TEST(Xaccel_StereoMatcher, runsOnTwoStreamsAtOnce)
{
    Route{Route::gpuMat, xaccel::DEVICE_AUTO}.select();
    const StereoPair pair(size, 3, range);
    const cv::cuda::GpuMat left(pair.left), right(pair.right);
    const Ptr<Matcher> matchers[] = {Matcher::create(), unusualMatcher()};
    cv::cuda::Stream streams[2];
    cv::cuda::GpuMat disparities[2];
    for (int i = 0; i < 20; i++)
        matchers[i % 2]->compute(left, right, disparities[i % 2], streams[i % 2]);
    for (cv::cuda::Stream& stream : streams)
        stream.waitForCompletion();
    EXPECT_TRUE(sameBits(Mat(disparities[0]), reference(pair, xa_stereo_defaults())));
    EXPECT_TRUE(sameBits(Mat(disparities[1]), reference(pair, unusualOptions())));
}

TEST(Xaccel_StereoMatcher, savesAndLoads)
{
    const Ptr<Matcher> matcher = unusualMatcher();
    matcher->setDisparityType(CV_32F);
    const StereoPair pair(size, 3, range);
    for (const char* extension : {".yml", ".xml", ".json"}) {
        const std::string path = tempfile(extension);
        matcher->save(path);
        const Ptr<Matcher> loaded = Algorithm::load<Matcher>(path);
        std::remove(path.c_str());
        EXPECT_EQ(CV_16S, loaded->getMsgType());
        EXPECT_EQ(CV_32F, loaded->getDisparityType());
        EXPECT_EQ(12, loaded->getInputBits());
        Mat1s disparity;
        loaded->compute(pair.left, pair.right, disparity);
        EXPECT_TRUE(sameBits(disparity, reference(pair, unusualOptions())));
    }
}

TEST(Xaccel_StereoMatcher, refusesOtherSettingsWhole)
{
    const Ptr<Matcher> matcher = Matcher::create();
    const std::string before = saved(*matcher);
    const char* edits[][2] = {{"formatVersion: 1", "formatVersion: 2"},
                              {"xaccel_", "other_"},
                              {"inputBits", "lost"},
                              {"numIters: 3", "numIters: 2.5"}};
    for (const auto& edit : edits) {
        std::string text = saved(*unusualMatcher());
        text.replace(text.find(edit[0]), strlen(edit[0]), edit[1]);
        const FileStorage storage(text, FileStorage::READ | FileStorage::MEMORY);
        EXPECT_THROW(matcher->read(storage.root()), cv::Exception) << edit[1];
        EXPECT_EQ(before, saved(*matcher));
    }
}

TEST(Xaccel_StereoMatcher, recommendsAndKeepsValidSettings)
{
    int ndisp = 0, iters = 0, levels = 0, planes = 0;
    Matcher::estimateRecommendedParams(1920, 1080, ndisp, iters, levels, planes);
    EXPECT_EQ(Vec4i(320, 6, 5, 4), Vec4i(ndisp, iters, levels, planes));
    const Ptr<Matcher> matcher = Matcher::create(ndisp, iters, levels, planes);
    const std::string before = saved(*matcher);
    Mat disparity;
    matcher->compute(Mat1b::zeros(1, 1), Mat1b::zeros(1, 1), disparity);
    EXPECT_EQ(before, saved(*matcher));
}

TEST(Xaccel_StereoMatcher, refusesBadArguments)
{
    const Mat image = Mat::zeros(8, 8, CV_8U);
    Mat disparity;
    Mat1b bytes;
    EXPECT_THROW(Matcher::create()->compute(Mat(), Mat(), disparity), cv::Exception);
    EXPECT_THROW(Matcher::create()->compute(image, image.rowRange(0, 7), disparity), cv::Exception);
    EXPECT_THROW(Matcher::create()->compute(image, image, bytes), cv::Exception);
    for (const auto setter :
         {&Matcher::setNumIters, &Matcher::setNumLevels, &Matcher::setNrPlane, &Matcher::setMsgType,
          &Matcher::setCostType, &Matcher::setLeftRightCheck, &Matcher::setDisparityType,
          &Matcher::setInputBits}) {
        const Ptr<Matcher> matcher = Matcher::create();
        (*matcher.*setter)(2000);
        EXPECT_THROW(matcher->compute(image, image, disparity), cv::Exception);
    }
}

using Xaccel_StereoCvArr = RouteTest;

TEST_P(Xaccel_StereoCvArr, honoursRoiAndCoi)
{
    const StereoPair grey(size, 1, range);
    Mat framed(size + Size(9, 5), CV_8UC3, Scalar::all(7)), inner = framed(Rect(Point(4, 2), size));
    insertChannel(grey.left, inner, 1);
    IplImage left = cvIplImage(framed);
    IplROI roi = {2, 4, 2, size.width, size.height};
    left.roi = &roi;
    Mat disparity(size, CV_16S), confidence(size, CV_8U), expectedConfidence;
    CvMat right = cvMat(grey.right), disparityHeader = cvMat(disparity),
          confidenceHeader = cvMat(confidence);

    XaStereoBPState* state = xaCreateStereoBPState(range);
    state->confidence = &confidenceHeader;
    EXPECT_EQ(range, state->options.disparities);
    EXPECT_EQ(XA_OK, xaFindStereoCorrespondenceBP(&left, &right, &disparityHeader, state));
    EXPECT_EQ(+GetParam().device, +xaGetLastDevice());
    EXPECT_TRUE(sameBits(disparity, reference(grey, state->options, &expectedConfidence)));
    EXPECT_TRUE(sameBits(confidence, expectedConfidence));

    roi.width--;
    EXPECT_EQ(XA_ERROR_ARGUMENT,
              xaFindStereoCorrespondenceBP(&left, &right, &disparityHeader, state));
    EXPECT_NE(nullptr, strstr(xaGetErrorMessage(), "right must be"));
    xaReleaseStereoBPState(&state);
    EXPECT_EQ(XA_ERROR_ARGUMENT,
              xaFindStereoCorrespondenceBP(&right, &right, &disparityHeader, state));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_StereoCvArr, testing::ValuesIn(hostRoutes()));

} // namespace
} // namespace opencv_test
