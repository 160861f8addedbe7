// How the OpenCV layer reads arrays and reports errors, whatever the operation.
#include "test_precomp.hpp"

#include <thread>

namespace opencv_test {
namespace {

using XAccel_CvArr = RouteTest;

testing::AssertionResult refused(const CvArr* image, CvArr* labels, const std::string& words)
{
    const xa_status status = xaConnectedComponents(image, labels, 8, nullptr);
    const std::string message = xaGetErrorMessage();
    if (status == XA_ERROR_ARGUMENT && message.find(words) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "status " << static_cast<int>(status) << ": " << message;
}

TEST_P(XAccel_CvArr, honours_roi_and_coi)
{
    Mat colour(40, 50, CV_16UC3), plane, expected, labels(20, 30, CV_32S);
    randu(colour, 0, 2);
    extractChannel(colour(Rect(7, 5, 30, 20)), plane, 1);
    xaccel::connectedComponents(plane, expected, 4);

    IplImage image = cvIplImage(colour);
    IplROI roi = {2, 7, 5, 30, 20};
    image.roi = &roi;
    CvMat out = cvMat(labels);
    ASSERT_EQ(XA_OK, xaConnectedComponents(&image, &out, 4, nullptr)) << xaGetErrorMessage();
    EXPECT_TRUE(sameBits(labels, expected));
    EXPECT_EQ(static_cast<int>(GetParam().device), xaGetLastDevice());
}

TEST_P(XAccel_CvArr, refuses_malformed_arrays)
{
    const Mat mask(6, 8, CV_8U, Scalar(1)), labels(6, 8, CV_32S, Scalar(77));
    CvMat out = cvMat(labels);
    const int neither[64] = {};
    EXPECT_TRUE(refused(neither, &out, "image must be a CvMat or an IplImage"));
    EXPECT_TRUE(refused(nullptr, &out, "image must not be null"));

    const auto broken = [&](const std::function<void(IplImage&, IplROI&)>& change,
                            const char* words) {
        IplImage image = cvIplImage(mask);
        IplROI roi = {0, 0, 0, 8, 6};
        image.roi = &roi;
        change(image, roi);
        return refused(&image, &out, words);
    };
    EXPECT_TRUE(broken([](IplImage& image, IplROI&) { image.depth = 7; }, "depth"));
    EXPECT_TRUE(
        broken([](IplImage& image, IplROI&) { image.imageData = nullptr; }, "without data"));
    EXPECT_TRUE(broken([](IplImage& image, IplROI&) { image.widthStep = 7; }, "widthStep"));
    EXPECT_TRUE(broken([](IplImage&, IplROI& roi) { roi.xOffset = INT_MAX; }, "ROI"));
    EXPECT_TRUE(broken([](IplImage&, IplROI& roi) { roi.coi = 2; }, "COI"));
    EXPECT_TRUE(broken([](IplImage&, IplROI& roi) { roi.height = 5; }, "labels must be 8x5"));
    EXPECT_EQ(0, countNonZero(labels != 77));
}

INSTANTIATE_TEST_CASE_P(Routes, XAccel_CvArr, testing::ValuesIn(hostRoutes()));

TEST(XAccel_Device, is_chosen_for_each_thread)
{
    xaccel::setDevice(xaccel::DEVICE_REFERENCE);
    int elsewhere = -1;
    std::thread([&] { elsewhere = xaccel::getDevice(); }).join();
    EXPECT_EQ(xaccel::DEVICE_AUTO, elsewhere);
    EXPECT_THROW(xaccel::setDevice(9), cv::Exception);
    EXPECT_EQ(xaccel::DEVICE_REFERENCE, xaccel::getDevice());
    xaccel::setDevice(xaccel::DEVICE_AUTO);
}

TEST(XAccel_Device, that_lacks_an_operation_throws)
{
    Mat labels;
    xaccel::setDevice(xaccel::DEVICE_OPENCL);
    EXPECT_THROW(xaccel::connectedComponents(Mat::eye(4, 4, CV_8U), labels), cv::Exception);
    xaccel::setDevice(xaccel::DEVICE_AUTO);
    xaccel::releaseContexts();
    EXPECT_EQ(2, xaccel::connectedComponents(Mat::eye(4, 4, CV_8U), labels));
}

// Each stream has scratch of its own, and there are more streams than contexts are kept.
TEST(XAccel_Device, streams_do_not_interfere)
{
    Route{Route::gpuMat, xaccel::DEVICE_AUTO}.select();
    constexpr int count = 20;
    std::vector<cv::cuda::Stream> streams(count);
    std::vector<cv::cuda::GpuMat> masks(count), labels(count);
    std::vector<Mat> expected(count);
    for (int i = 0; i < count; i++) {
        Mat mask(700, 900 + i, CV_8U);
        randu(mask, 0, 2);
        masks[i].upload(mask);
        labels[i].create(mask.size(), CV_32S);
        xaccel::label(mask, expected[i]);
    }
    for (int i = 0; i < count; i++)
        xaccel::labelAsync(masks[i], labels[i], noArray(), {}, streams[i]);
    for (int i = 0; i < count; i++) {
        streams[i].waitForCompletion();
        EXPECT_TRUE(sameBits(Mat(labels[i]), expected[i]));
    }
}

} // namespace
} // namespace opencv_test
