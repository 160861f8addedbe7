#include "test_precomp.hpp"

#include <thread>

namespace opencv_test {
namespace {

using Answer = std::tuple<double, double, Point, Point>;

Answer ours(InputArray src, InputArray mask = noArray())
{
    auto [low, high, lowAt, highAt] = Answer();
    xaccel::minMaxLoc(src, &low, &high, &lowAt, &highAt, mask);
    return {low, high, lowAt, highAt};
}

Answer openCvs(const Mat& src, const Mat& mask = Mat())
{
    auto [low, high, lowAt, highAt] = Answer();
    cv::minMaxLoc(src, &low, &high, &lowAt, &highAt, mask);
    return {low, high, lowAt, highAt};
}

Answer answerOf(const xaccel::Extrema& found)
{
    return {found.minVal, found.maxVal, found.minLoc, found.maxLoc};
}

Answer answerOf(const xa_minmax_result& found)
{
    return {
        found.min.value, found.max.value, {found.min.x, found.min.y}, {found.max.x, found.max.y}};
}

// Whole numbers, which every depth holds and which tie often.
Mat randomValues(const std::vector<int>& shape, int type)
{
    Mat whole(shape, CV_32SC(CV_MAT_CN(type))), values;
    randu(whole.reshape(1), -100, 120);
    whole.convertTo(values, type);
    return values;
}

Mat sparseMask(const std::vector<int>& shape)
{
    return randomValues(shape, CV_8S) > 100;
}

xaccel::MinmaxOptions onlyChannel(int channel)
{
    xaccel::MinmaxOptions options;
    options.channel = channel;
    return options;
}

Mat channelOf(const Mat& image, int channel)
{
    Mat one;
    extractChannel(image, one, channel);
    return one;
}

using Xaccel_Minmax = RouteTest;

TEST_P(Xaccel_Minmax, equals_opencv_at_every_depth)
{
    for (const int depth : {CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_16F, CV_32F, CV_64F}) {
        SCOPED_TRACE(depthToString(depth));
        const Mat image = randomValues({97, 131}, depth), mask = sparseMask({97, 131});
        Mat wide;
        image.convertTo(wide, CV_64F);
        EXPECT_EQ(ours(array(image).get()), openCvs(wide));
        EXPECT_EQ(ours(array(image).get(), array(mask).get()), openCvs(wide, mask));
    }
}

TEST_P(Xaccel_Minmax, limits_are_values_and_nothing_is_nowhere)
{
    Array white = array(Mat(300, 300, CV_8U, Scalar(255)));
    EXPECT_EQ(ours(white.get()), Answer(255, 255, {0, 0}, {0, 0}));
    EXPECT_EQ(ours(array(Mat1i(1, 2, INT_MAX)).get(), array(Mat1b({1, 2}, {0, 1})).get()),
              Answer(INT_MAX, INT_MAX, {1, 0}, {1, 0}));
    EXPECT_EQ(ours(array(Mat1f({1, 3}, {NAN, NAN, INFINITY})).get()),
              Answer(INFINITY, INFINITY, {2, 0}, {2, 0}));
    const Answer nowhere(0, 0, {-1, -1}, {-1, -1});
    EXPECT_EQ(ours(white.get(), array(Mat::zeros(300, 300, CV_8U)).get()), nowhere);
    EXPECT_EQ(ours(array(Mat(9, 9, CV_32F, Scalar(NAN))).get()), nowhere);
    EXPECT_EQ(ours(array().get()), nowhere);
}

TEST_P(Xaccel_Minmax, a_part_equals_its_copy)
{
    const Mat image = randomValues({97, 131}, CV_16S);
    for (const Rect part : {Rect(0, 40, 131, 1), Rect(77, 0, 1, 97), Rect(3, 5, 101, 77)})
        EXPECT_EQ(ours(array(image)(part).get()), openCvs(image(part).clone())) << part;
}

TEST_P(Xaccel_Minmax, channels_together_apart_and_alone)
{
    const Mat image = randomValues({40, 50}, CV_8UC3), mask = sparseMask({40, 50});
    const auto apart = xaccel::minmax(array(image).get(), array(mask).get());
    ASSERT_EQ(apart.size(), 3u);
    for (int c = 0; c < 3; c++)
        EXPECT_EQ(answerOf(apart[c]), openCvs(channelOf(image, c), mask));
    const auto alone = xaccel::minmax(array(image).get(), noArray(), onlyChannel(2));
    ASSERT_EQ(alone.size(), 1u);
    EXPECT_TRUE(alone[0].found);
    EXPECT_EQ(answerOf(alone[0]), openCvs(channelOf(image, 2)));

    Mat many(5, 6, CV_32FC(7), Scalar::all(0));
    many.ptr<float>(4, 5)[6] = 8;
    many.ptr<float>(1, 2)[3] = -2;
    double low = 0, high = 0;
    xaccel::minMaxLoc(array(many).get(), &low, &high);
    EXPECT_EQ(std::pair(low, high), std::pair(-2., 8.));
}

TEST_P(Xaccel_Minmax, indices_put_rows_first)
{
    Mat image = Mat::ones(7, 11, CV_32F);
    image.at<float>(5, 9) = 0;
    image.at<float>(0, 3) = 2;
    Vec2i lowAt, highAt;
    xaccel::minMaxIdx(array(image).get(), nullptr, nullptr, lowAt.val, highAt.val);
    EXPECT_EQ(lowAt, Vec2i(5, 9));
    EXPECT_EQ(highAt, Vec2i(0, 3));
}

TEST_P(Xaccel_Minmax, results_can_stay_in_an_array)
{
    const Mat image = randomValues({40, 50}, CV_8UC3), mask = sparseMask({40, 50});
    Array src = array(image), selected = array(mask), results = array();
    xaccel::minmaxAsync(src.get(), results.get(), selected.get());
    const Mat bytes = results.download();
    ASSERT_EQ(bytes.total(), 3 * sizeof(xa_minmax_result));
    for (int c = 0; c < 3; c++)
        EXPECT_EQ(answerOf(bytes.ptr<xa_minmax_result>()[c]), openCvs(channelOf(image, c), mask));
}

TEST_P(Xaccel_Minmax, bad_arguments_throw)
{
    Array grey = array(Mat::ones(4, 4, CV_8U)), colour = array(Mat::ones(4, 4, CV_8UC3));
    EXPECT_THROW(ours(colour.get()), cv::Exception);
    EXPECT_THROW(xaccel::minMaxLoc(colour.get(), nullptr, nullptr, nullptr, nullptr, grey.get()),
                 cv::Exception);
    EXPECT_THROW(ours(grey.get(), colour.get()), cv::Exception);
    EXPECT_THROW(ours(grey.get(), array(Mat::ones(4, 5, CV_8U)).get()), cv::Exception);
    EXPECT_THROW(xaccel::minmax(colour.get(), noArray(), onlyChannel(3)), cv::Exception);
    EXPECT_THROW(xaccel::minmax(array(Mat::zeros(4, 4, CV_8UC(5))).get()), cv::Exception);
    EXPECT_THROW(xaccel::minmaxAsync(grey.get(), noArray()), cv::Exception);
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Minmax, testing::ValuesIn(allRoutes(true)));

template <typename Matrix>
void expectVolumesEqualOpenCvs()
{
    using Indexed = std::tuple<double, double, Vec3i, Vec3i>;
    const Mat volume = randomValues({9, 8, 7}, CV_32F), mask = sparseMask({9, 8, 7});
    Matrix src, selected;
    volume.copyTo(src);
    mask.copyTo(selected);
    const std::vector<Range> parts[] = {{Range::all(), Range::all(), Range::all()},
                                        {{2, 6}, Range::all(), Range::all()},
                                        {{1, 8}, {2, 7}, {1, 5}}};
    for (const std::vector<Range>& part : parts)
        for (const bool masked : {false, true}) {
            Indexed actual, expected;
            auto& [low, high, lowAt, highAt] = actual;
            cv::minMaxIdx(volume(part), &low, &high, lowAt.val, highAt.val,
                          masked ? mask(part) : Mat());
            expected = std::exchange(actual, {});
            xaccel::minMaxIdx(src(part), &low, &high, lowAt.val, highAt.val,
                              masked ? selected(part) : Matrix());
            EXPECT_EQ(actual, expected);
        }
    Vec3i nowhere;
    xaccel::minMaxIdx(src, nullptr, nullptr, nowhere.val, nullptr,
                      Mat(3, volume.size.p, CV_8U, Scalar(0)));
    EXPECT_EQ(nowhere, Vec3i::all(-1));
    EXPECT_THROW(xaccel::minMaxIdx(src, nullptr, nullptr, nullptr, nullptr, sparseMask({7, 8, 9})),
                 cv::Exception);
    EXPECT_THROW(ours(src), cv::Exception);
}

TEST(Xaccel_MinmaxIdx, volumes_equal_opencv)
{
    expectVolumesEqualOpenCvs<Mat>();
    expectVolumesEqualOpenCvs<UMat>();
}

class Xaccel_MinmaxUMat : public testing::Test {
protected:
    void SetUp() override
    {
        if (!cv::ocl::useOpenCL())
            noGpu("OpenCV has no OpenCL device");
        image.copyTo(src);
        mask.copyTo(selected);
    }

    const Mat image = randomValues({120, 150}, CV_32F), mask = sparseMask({120, 150});
    UMat src, selected;
};

TEST_F(Xaccel_MinmaxUMat, is_reduced_where_it_lies)
{
    const Rect part(3, 5, 101, 77);
    EXPECT_EQ(ours(src(part), selected(part)), openCvs(image(part), mask(part)));
    EXPECT_EQ(xaccel::getLastDevice(), xaccel::DEVICE_OPENCL);
    EXPECT_EQ(ours(src, mask), openCvs(image, mask));
    EXPECT_EQ(xaccel::getLastDevice(), xaccel::DEVICE_OPENCL);
    EXPECT_EQ(ours(image.getUMat(ACCESS_READ)), openCvs(image));
    EXPECT_EQ(ours(image, selected), openCvs(image, mask));
}

TEST_F(Xaccel_MinmaxUMat, follows_opencvs_work_and_host_writes)
{
    src(Rect(20, 10, 1, 1)).setTo(1000);
    src.getMat(ACCESS_RW).at<float>(30, 40) = -1000;
    EXPECT_EQ(ours(src), Answer(-1000, 1000, {40, 30}, {20, 10}));
}

TEST_F(Xaccel_MinmaxUMat, is_read_on_the_host_while_mapped_or_if_asked)
{
    xaccel::setDevice(xaccel::DEVICE_CPU);
    EXPECT_EQ(ours(src, selected), openCvs(image, mask));
    EXPECT_EQ(xaccel::getLastDevice(), xaccel::DEVICE_CPU);
    xaccel::setDevice(xaccel::DEVICE_AUTO);
    const Mat mapped = src.getMat(ACCESS_READ);
    EXPECT_EQ(ours(src, selected), openCvs(image, mask));
    EXPECT_EQ(xaccel::getLastDevice(), xaccel::DEVICE_CPU);
}

TEST_F(Xaccel_MinmaxUMat, threads_do_not_interfere)
{
    const auto work = [&](const Mat& own) {
        UMat copy;
        own.copyTo(copy);
        for (int i = 0; i < 50; i++)
            ASSERT_EQ(ours(copy), openCvs(own));
    };
    std::thread other(work, image.rowRange(50, 120));
    work(image);
    other.join();
}

using Xaccel_MinmaxCvArr = RouteTest;

Answer throughC(const CvArr* image, const CvArr* mask)
{
    double low = 0, high = 0;
    CvPoint lowAt = {}, highAt = {};
    EXPECT_EQ(xaMinMaxLoc(image, &low, &high, &lowAt, &highAt, mask), XA_OK) << xaGetErrorMessage();
    return {low, high, {lowAt.x, lowAt.y}, {highAt.x, highAt.y}};
}

TEST_P(Xaccel_MinmaxCvArr, honours_mask_roi_and_coi)
{
    const Mat image = randomValues({40, 50}, CV_8UC3), green = channelOf(image, 1),
              mask = sparseMask({30, 21});
    const CvMat plain = cvMat(green), selected = cvMat(mask);
    EXPECT_EQ(throughC(&plain, nullptr), openCvs(green));
    EXPECT_EQ(xaGetLastDevice(), static_cast<xa_device>(GetParam().device));
    EXPECT_EQ(xaMinMaxLoc(&plain, nullptr, nullptr, nullptr, nullptr, nullptr), XA_OK);

    IplImage colour = cvIplImage(image);
    IplROI roi = {2, 5, 3, 21, 30};
    colour.roi = &roi;
    EXPECT_EQ(throughC(&colour, &selected), openCvs(green(Rect(5, 3, 21, 30)), mask));
}

TEST_P(Xaccel_MinmaxCvArr, searches_each_channel_or_the_coi)
{
    const Mat image = randomValues({40, 50}, CV_16SC3);
    IplImage header = cvIplImage(image);
    xa_minmax_result results[3] = {};
    ASSERT_EQ(xaMinmax(&header, nullptr, nullptr, results), XA_OK);
    for (int c = 0; c < 3; c++)
        EXPECT_EQ(answerOf(results[c]), openCvs(channelOf(image, c)));

    IplROI roi = {3, 0, 0, image.cols, image.rows};
    header.roi = &roi;
    xa_minmax_options options = xa_minmax_defaults();
    ASSERT_EQ(xaMinmax(&header, nullptr, &options, results), XA_OK);
    EXPECT_EQ(answerOf(results[0]), openCvs(channelOf(image, 2)));
    options.channel = 1;
    EXPECT_TRUE(refused(xaMinmax(&header, nullptr, &options, results), "with a COI"));
}

TEST_P(Xaccel_MinmaxCvArr, bad_arguments_leave_the_outputs_alone)
{
    const Mat image = randomValues({4, 5}, CV_8UC3), grey = channelOf(image, 0);
    const CvMat colour = cvMat(image), plain = cvMat(grey);
    const std::tuple<const CvArr*, const CvArr*, const char*> cases[] = {
        {nullptr, nullptr, "image must not be null"},
        {&colour, nullptr, "one channel or a COI"},
        {&plain, &colour, "mask must have 1 channel"}};
    for (const auto& [src, mask, words] : cases) {
        double value = 7;
        EXPECT_TRUE(refused(xaMinMaxLoc(src, &value, &value, nullptr, nullptr, mask), words));
        EXPECT_EQ(value, 7);
    }
}

INSTANTIATE_TEST_CASE_P(, Xaccel_MinmaxCvArr, testing::ValuesIn(hostRoutes(true)));

} // namespace
} // namespace opencv_test
