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

// The pixels that must be right: all but those that one camera may not see, which lie within half
// the range of an outline or of the image's side, and those that the descriptors and the median
// mix with another board.
Mat certain(const Mat& truth)
{
    Mat spread;
    const Mat window = Mat::ones(11, range + 1, CV_8U);
    morphologyEx(truth, spread, MORPH_GRADIENT, window);
    spread.colRange(0, range / 2) = 1;
    return spread == 0;
}

Mat reference(const StereoPair& pair, const xa_stereo_options& options, Mat* confidence = nullptr)
{
    const auto view = Reference::view;
    Mat disparity(pair.left.size(), CV_16S), trust(pair.left.size(), CV_8U);
    const xa_image left = view(pair.left, XA_U8), right = view(pair.right, XA_U8);
    xa_stereo_outputs outputs = {};
    outputs.disparity = view(disparity, XA_I16);
    outputs.confidence = view(trust, XA_U8);
    EXPECT_EQ(XA_OK, xa_stereo(Reference().context.get(), &left, &right, &options, &outputs));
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
    xaccel::StereoOptions options = matcher->getOptions();
    options.cost = xaccel::STEREO_COST_ABSOLUTE_DIFFERENCE;
    options.check = xaccel::STEREO_CHECK_MARK;
    options.order = xaccel::ORDER_RGB;
    options.subpixel = false;
    options.bits = 12;
    matcher->setOptions(options);
    return matcher;
}

xa_stereo_options unusualOptions()
{
    xa_stereo_options options = {};
    options.min_disparity = -3;
    options.disparities = range;
    options.iterations = options.levels = 3;
    options.candidates = 2;
    options.bits = 12;
    options.max_data_term = 17.5;
    options.data_weight = 0.07;
    options.max_disc_term = 0.9;
    options.disc_single_jump = 0.3;
    options.cost = XA_STEREO_COST_ABSOLUTE_DIFFERENCE;
    options.check = XA_STEREO_CHECK_MARK;
    options.order = XA_ORDER_RGB;
    return options;
}

using Xaccel_Stereo = RouteTest;

TEST_P(Xaccel_Stereo, has_the_cores_defaults)
{
    for (const int channels : {1, 3, 4}) {
        const StereoPair pair(size, channels, range);
        Array disparity = array(Mat(2, 2, CV_8UC3)), confidence = array();
        xaccel::stereoWithConfidence(array(pair.left).get(), array(pair.right).get(),
                                     disparity.get(), confidence.get());
        Mat expectedConfidence;
        EXPECT_TRUE(sameBits(disparity.download(),
                             reference(pair, xa_stereo_defaults(), &expectedConfidence)));
        EXPECT_TRUE(sameBits(confidence.download(), expectedConfidence));
    }
}

TEST_P(Xaccel_Stereo, passes_on_every_setting)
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

    xaccel::StereoOptions options = matcher->getOptions();
    options.dtype = CV_32F;
    xaccel::stereo(array(left).get(), array(right).get(), disparity.get(), options);
    Mat pixels;
    expected.convertTo(pixels, CV_32F, 1.0 / 16);
    EXPECT_TRUE(sameBits(disparity.download(), pixels));
}

TEST_P(Xaccel_Stereo, stands_in_for_sgbm)
{
    const StereoPair pair(size, 3, range);
    const Ptr<StereoMatcher> ours = xaccel::createStereoConstantSpaceBP(48),
                             sgbm = StereoSGBM::create(0, 48, 5, 600, 2400);
    Array disparity = array();
    Mat theirs;
    ours->compute(array(pair.left).get(), array(pair.right).get(), disparity.get());
    sgbm->compute(pair.left, pair.right, theirs);
    EXPECT_EQ(theirs.type(), disparity.download().type());
    EXPECT_LE(cv::norm(Mat1f(disparity.download()), 16 * pair.truth, NORM_INF, certain(pair.truth)),
              16);
    const Rect bothAnswer(48, 0, size.width - 48, size.height);
    EXPECT_LT(wrongShare(disparity.download()(bothAnswer), pair.truth(bothAnswer)),
              wrongShare(theirs(bothAnswer), pair.truth(bothAnswer)));
}

// Small patches of the left image also appear in the right one, at random disparities.
StereoPair speckledPair()
{
    StereoPair pair(size, 1, range);
    RNG random(1);
    for (int i = 0; i < 60; i++) {
        const Rect patch(random.uniform(range, size.width - 16),
                         random.uniform(0, size.height - 16), random.uniform(6, 16),
                         random.uniform(6, 16));
        pair.left(patch).copyTo(pair.right(patch - Point(random.uniform(0, range), 0)));
    }
    return pair;
}

TEST_P(Xaccel_Stereo, removes_the_speckles_that_filterSpeckles_does)
{
    const StereoPair pair = speckledPair();
    xaccel::StereoOptions options;
    options.minDisparity = -2;
    options.disparities = range + 2;
    options.check = xaccel::STEREO_CHECK_MARK;
    Mat marked;
    xaccel::stereo(pair.left, pair.right, marked, options);
    const Ptr<StereoMatcher> matcher = Matcher::create(options);
    for (const auto& [window, reach] : {std::pair(1, 0), {50, 1}, {400, 2}}) {
        matcher->setSpeckleWindowSize(window);
        matcher->setSpeckleRange(reach);
        Array disparity = array();
        matcher->compute(array(pair.left).get(), array(pair.right).get(), disparity.get());
        Mat expected = marked.clone();
        filterSpeckles(expected, -3 * 16, window, 16 * reach);
        EXPECT_FALSE(sameBits(expected, marked));
        EXPECT_TRUE(sameBits(disparity.download(), expected));
    }
}

TEST_P(Xaccel_Stereo, passes_on_each_mask)
{
    const StereoPair pair(size, 3, range);
    Mat1b mask(size, 255), rightMask(size, 255);
    mask.colRange(0, 30) = 0;
    rightMask.colRange(60, 140) = 0;
    xaccel::StereoOptions options;
    options.disparities = range;
    Array disparity = array(), confidence = array();
    xaccel::stereoMasked(array(pair.left).get(), array(pair.right).get(), array(mask).get(),
                         array(rightMask).get(), disparity.get(), confidence.get(), options);
    EXPECT_TRUE(sameBits(disparity.download() == -16, mask == 0));
    EXPECT_EQ(0, countNonZero(confidence.download().colRange(70 + range, 130)));
    EXPECT_GT(mean(confidence.download().colRange(180, 195))[0], 64);
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Stereo, testing::ValuesIn(allRoutes()));

TEST(Xaccel_StereoMatcher, marked_pixels_are_missing_values_in_3d)
{
    const StereoPair pair(size, 1, range);
    xaccel::StereoOptions options;
    options.disparities = range;
    options.check = xaccel::STEREO_CHECK_MARK;
    Mat1f disparity;
    xaccel::stereo(pair.left, pair.right, disparity, options);
    Mat3f points;
    reprojectImageTo3D(disparity, points, Matx44d(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 100, 0, 0, 1, 0),
                       true);
    Mat1f depth;
    extractChannel(points, depth, 2);
    EXPECT_GT(countNonZero(disparity == -1), size.height);
    EXPECT_TRUE(sameBits(depth == 10000, disparity == -1));
    const Mat measured = certain(pair.truth) & (disparity != -1);
    EXPECT_GT(countNonZero(measured), size.area() / 2);
    EXPECT_LE(cv::norm(100 / depth, pair.truth, NORM_INF, measured), 1);
}

TEST(Xaccel_StereoMatcher, takes_a_batch)
{
    const StereoPair first(size, 1, range), second = speckledPair();
    std::vector<Mat> disparities, confidences;
    xaccel::stereoWithConfidence(std::vector{first.left, second.left},
                                 std::vector{first.right, second.right}, disparities, confidences);
    ASSERT_EQ(2u, disparities.size());
    Mat confidence;
    EXPECT_TRUE(sameBits(disparities[0], reference(first, xa_stereo_defaults())));
    EXPECT_TRUE(sameBits(disparities[1], reference(second, xa_stereo_defaults(), &confidence)));
    EXPECT_TRUE(sameBits(confidences[1], confidence));
}

TEST(Xaccel_StereoMatcher, bears_speckle_settings_that_suit_another_matcher)
{
    const StereoPair pair = speckledPair();
    const int settings[][3] = {{xaccel::STEREO_CHECK_FILL, 400, 32},
                               {xaccel::STEREO_CHECK_MARK, -1, 1},
                               {xaccel::STEREO_CHECK_MARK, 400, -1},
                               {xaccel::STEREO_CHECK_MARK, 0, 5000}};
    for (const auto& [check, window, reach] : settings) {
        xaccel::StereoOptions options;
        options.check = check;
        Mat expected, disparity;
        xaccel::stereo(pair.left, pair.right, expected, options);
        const Ptr<Matcher> matcher = Matcher::create(options);
        matcher->setSpeckleWindowSize(window);
        matcher->setSpeckleRange(reach);
        xaccel::stereo(pair.left, pair.right, disparity, matcher->getOptions());
        EXPECT_TRUE(sameBits(disparity, expected));
    }
}

TEST(Xaccel_StereoMatcher, runs_on_two_streams_at_once)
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

TEST(Xaccel_StereoMatcher, recommends_and_keeps_valid_settings)
{
    int ndisp = 0, iters = 0, levels = 0, planes = 0;
    Matcher::estimateRecommendedParams(1920, 1080, ndisp, iters, levels, planes);
    EXPECT_EQ(Vec4i(320, 6, 5, 4), Vec4i(ndisp, iters, levels, planes));
    EXPECT_EQ(5, xaccel::StereoOptions::forSize({1242, 375}).levels);
    EXPECT_EQ(4, xaccel::StereoOptions::forSize({741, 497}).levels);
    const Ptr<Matcher> matcher = xaccel::createStereoConstantSpaceBP(ndisp, iters, levels, planes);
    Mat disparity;
    matcher->compute(Mat1b::zeros(1, 1), Mat1b::zeros(1, 1), disparity);
    EXPECT_EQ(Vec4i(320, 6, 5, 4), Vec4i(matcher->getNumDisparities(), matcher->getNumIters(),
                                         matcher->getNumLevels(), matcher->getNrPlane()));
}

TEST(Xaccel_StereoMatcher, refuses_bad_arguments)
{
    const Mat image = Mat::zeros(8, 8, CV_8U);
    Mat disparity;
    Mat1b bytes;
    EXPECT_THROW(Matcher::create()->compute(Mat(), Mat(), disparity), cv::Exception);
    EXPECT_THROW(Matcher::create()->compute(image, image.rowRange(0, 7), disparity), cv::Exception);
    EXPECT_THROW(Matcher::create()->compute(image, image, bytes), cv::Exception);
    EXPECT_THROW(
        xaccel::createStereoConstantSpaceBP(16, 6, 4, 4, CV_8U)->compute(image, image, disparity),
        cv::Exception);
    using Options = xaccel::StereoOptions;
    const std::pair<int Options::*, const char*> members[] = {{&Options::iterations, "iterations"},
                                                              {&Options::levels, "levels"},
                                                              {&Options::candidates, "candidates"},
                                                              {&Options::bits, "bits"},
                                                              {&Options::cost, "cost"},
                                                              {&Options::check, "check"},
                                                              {&Options::order, "order"},
                                                              {&Options::dtype, "dtype"}};
    for (const auto& [member, name] : members) {
        Options options;
        options.*member = 2000;
        EXPECT_TRUE(refused([&] { xaccel::stereo(image, image, disparity, options); }, name));
    }
}

using Xaccel_StereoCvArr = RouteTest;

TEST_P(Xaccel_StereoCvArr, honours_roi_and_coi)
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

    EXPECT_EQ(range, state->options.disparities);
    EXPECT_EQ(XA_OK, xaFindStereoCorrespondenceBP(&left, &right, &disparityHeader, state));
    EXPECT_EQ(+GetParam().device, +xaGetLastDevice());
    EXPECT_TRUE(sameBits(disparity, reference(grey, state->options, &expectedConfidence)));
    EXPECT_EQ(XA_OK, xaStereo(&left, &right, &state->options, &disparityHeader, &confidenceHeader));
    EXPECT_TRUE(sameBits(confidence, expectedConfidence));

    Mat1b mask(size, 1);
    mask.row(5) = 0;
    CvMat maskHeader = cvMat(mask);
    EXPECT_EQ(XA_OK, xaStereoMasked(&left, &right, &maskHeader, nullptr, &state->options,
                                    &disparityHeader, nullptr));
    EXPECT_TRUE(sameBits(disparity == -16, mask == 0));

    roi.width--;
    EXPECT_TRUE(refused(xaFindStereoCorrespondenceBP(&left, &right, &disparityHeader, state),
                        "right must be"));
    xaReleaseStereoBPState(&state);
    EXPECT_TRUE(refused(xaFindStereoCorrespondenceBP(&right, &right, &disparityHeader, state),
                        "state must not be null"));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_StereoCvArr, testing::ValuesIn(hostRoutes()));

} // namespace
} // namespace opencv_test
