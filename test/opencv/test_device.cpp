// The device and the contexts that each thread keeps.
#include "test_precomp.hpp"

#include <thread>

namespace opencv_test {
namespace {

TEST(Xaccel_Device, is_chosen_for_each_thread)
{
    xaccel::setDevice(xaccel::DEVICE_REFERENCE);
    int elsewhere = -1;
    std::thread([&] { elsewhere = xaccel::getDevice(); }).join();
    EXPECT_EQ(xaccel::DEVICE_AUTO, elsewhere);
    EXPECT_THROW(xaccel::setDevice(9), cv::Exception);
    EXPECT_EQ(xaccel::DEVICE_REFERENCE, xaccel::getDevice());
    xaccel::setDevice(xaccel::DEVICE_AUTO);
}

TEST(Xaccel_Device, that_lacks_an_operation_throws)
{
    Mat labels;
    xaccel::setDevice(xaccel::DEVICE_OPENCL);
    EXPECT_THROW(xaccel::connectedComponents(Mat::eye(4, 4, CV_8U), labels), cv::Exception);
    xaccel::setDevice(xaccel::DEVICE_AUTO);
    xaccel::releaseContexts();
    EXPECT_EQ(2, xaccel::connectedComponents(Mat::eye(4, 4, CV_8U), labels));
}

// test/CMakeLists.txt runs this in a process of its own, where PoCL cannot build the kernels.
TEST(Xaccel_Device, auto_takes_the_cpu_where_opencl_fails)
{
    if (!std::getenv("POCL_EXTRA_BUILD_FLAGS") || !ocl::useOpenCL() ||
        ocl::Device::getDefault().version().find("PoCL") == std::string::npos)
        skip("needs PoCL, with flags that break its compiler");
    Route{Route::umat, xaccel::DEVICE_OPENCL}.select();
    UMat image, results;
    Mat(Matx22f(3, 9, -2, 5)).copyTo(image);
    EXPECT_THROW(xaccel::minmax(image), cv::Exception);

    xaccel::setDevice(xaccel::DEVICE_AUTO);
    double least = 0;
    xaccel::minMaxLoc(image, &least);
    EXPECT_EQ(-2, least);
    EXPECT_EQ(Point(1, 0), xaccel::minmax(image).at(0).maxLoc);
    xaccel::minmaxAsync(image, results);
    EXPECT_EQ(9, results.getMat(ACCESS_READ).ptr<xa_minmax_result>()->max.value);
    EXPECT_EQ(xaccel::DEVICE_CPU, xaccel::getLastDevice());
}

// Each stream has scratch of its own, and there are more streams than contexts are kept.
TEST(Xaccel_Device, streams_do_not_interfere)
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
