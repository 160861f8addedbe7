#include "test_precomp.hpp"

#include <opencv2/imgproc.hpp>

namespace opencv_test {
namespace {

using Xaccel_Label = RouteTest;
using Xaccel_LabelCvArr = RouteTest;

struct Expected {
    Expected(const Mat& mask, int connectivity, int ltype = CV_32S)
        : count(cv::connectedComponentsWithStats(mask, labels, stats, centroids, connectivity,
                                                 ltype, CCL_WU))
    {
    }

    Mat labels, stats, centroids;
    int count;
};

TEST_P(Xaccel_Label, equals_opencv)
{
    for (const Size size : {Size(7, 9), Size(1, 300), Size(300, 1), Size(517, 263)})
        for (const int connectivity : {4, 8})
            for (const int ltype : {CV_32S, CV_16U}) {
                const Mat mask = noise(size, 2);
                const Expected expected(mask, connectivity, ltype);
                Array image = array(mask), plain = array(), labels = array();
                Array stats = array(), centroids = array();
                EXPECT_EQ(expected.count, xaccel::connectedComponents(image.get(), plain.get(),
                                                                      connectivity, ltype, CCL_WU));
                EXPECT_EQ(expected.count, xaccel::connectedComponentsWithStats(
                                              image.get(), labels.get(), stats.get(),
                                              centroids.get(), connectivity, ltype, CCL_DEFAULT));
                EXPECT_TRUE(sameBits(plain.download(), expected.labels));
                EXPECT_TRUE(sameBits(labels.download(), expected.labels));
                EXPECT_TRUE(sameBits(stats.download(), expected.stats));
                EXPECT_TRUE(sameBits(centroids.download(), expected.centroids));
            }
}

TEST_P(Xaccel_Label, tables_follow_a_changing_count)
{
    Array labels = array(), stats = array(), centroids = array();
    for (const int side : {40, 20, 41, 400, 3, 410}) {
        const Mat mask = noise({side, side}, 4) == 0;
        const Expected expected(mask, 4);
        EXPECT_EQ(expected.count,
                  xaccel::connectedComponentsWithStats(array(mask).get(), labels.get(), stats.get(),
                                                       centroids.get(), 4));
        EXPECT_TRUE(sameBits(stats.download(), expected.stats));
        EXPECT_TRUE(sameBits(centroids.download(), expected.centroids));
    }
}

TEST(Xaccel_LabelGpuMat, tables_keep_their_memory_from_frame_to_frame)
{
    const Route route = {Route::gpuMat, xaccel::DEVICE_AUTO};
    route.select();
    Array labels(route, {}), stats(route, {});
    std::set<const void*> places;
    std::set<int> counts;
    for (const int levels : {9, 30, 2, 5}) {
        Array image(route, noise({300, 200}, levels) == 0);
        counts.insert(xaccel::connectedComponentsWithStats(image.get(), labels.get(), stats.get(),
                                                           noArray()));
        places.insert(stats.storage());
    }
    EXPECT_EQ(4u, counts.size());
    EXPECT_EQ(1u, places.size());
}

TEST_P(Xaccel_Label, intensity_is_empty_without_values)
{
    Array labels = array(), intensity = array(Mat::zeros(2, 3, CV_64F));
    EXPECT_EQ(1, xaccel::labelWithStats(array(Mat::eye(3, 3, CV_8U)).get(), labels.get(), noArray(),
                                        noArray(), noArray(), intensity.get()));
    EXPECT_TRUE(intensity.get().empty());
}

TEST_P(Xaccel_Label, options_and_tables)
{
    Array image = array(Mat_<short>({1, 8}, {-1, 5, 5, 0, 7, 7, 7, 7}));
    Array values = array(Mat_<float>({1, 8}, {0, 1, 4, 0, 0, 0, 0, 0}));
    Array labels = array(), covariances = array(), intensity = array();
    xaccel::LabelOptions options;
    options.byValue = true;
    options.background = -1;
    EXPECT_EQ(3, xaccel::label(image.get(), labels.get(), options));
    options.minArea = options.maxArea = 2;
    EXPECT_EQ(1, xaccel::labelWithStats(image.get(), labels.get(), noArray(), noArray(),
                                        covariances.get(), intensity.get(), values.get(), options));
    EXPECT_TRUE(sameBits(labels.download(), Mat_<int>({1, 8}, {0, 1, 1, 0, 0, 0, 0, 0})));
    EXPECT_TRUE(sameBits(covariances.download().row(1), Mat_<double>({1, 3}, {0.25, 0, 0})));
    EXPECT_TRUE(sameBits(intensity.download(), Mat_<double>({2, 3}, {0, 0, 0, 1, 4, 2.5})));
}

TEST_P(Xaccel_Label, named_methods_equal_ours)
{
    Array image = array(noise({150, 90}, 2)), ours = array();
    const int count =
        xaccel::label(image.get(), ours.get(), xaccel::LabelOptions::forMethod(xaccel::LABEL_AUTO));
    for (int method = xaccel::LABEL_GOLD; method <= xaccel::LABEL_NAIVE_PROP; method++) {
        Array labels = array();
        EXPECT_EQ(count, xaccel::label(image.get(), labels.get(),
                                       xaccel::LabelOptions::forMethod(method)));
        EXPECT_TRUE(sameBits(labels.download(), ours.download())) << "method " << method;
    }
}

TEST_P(Xaccel_Label, count_stays_in_an_array)
{
    const Mat mask = noise({200, 150}, 2);
    const Expected expected(mask, 8);
    const Mat record = Mat_<int>({1, 2}, {expected.count - 1, 0});
    const int capacity = expected.count / 2;
    Array image = array(mask), labels = array(), count = array(), stats = array();
    xaccel::labelAsync(image.get(), labels.get(), count.get());
    EXPECT_TRUE(sameBits(labels.download(), expected.labels));
    EXPECT_TRUE(sameBits(count.download(), record));
    count = array();
    xaccel::labelWithStatsAsync(image.get(), labels.get(), count.get(), capacity, stats.get(),
                                noArray());
    EXPECT_TRUE(sameBits(count.download(), record));
    EXPECT_TRUE(sameBits(stats.download(), expected.stats.rowRange(0, capacity)));
}

TEST_P(Xaccel_Label, bad_arguments_throw)
{
    Array image = array(noise({8, 8}, 2)), floats = array(Mat::ones(8, 8, CV_64F));
    Array empty = array(), labels = array(), stats = array();
    EXPECT_THROW(xaccel::connectedComponents(empty.get(), labels.get()), cv::Exception);
    EXPECT_THROW(xaccel::connectedComponents(floats.get(), labels.get()), cv::Exception);
    EXPECT_THROW(xaccel::connectedComponents(image.get(), labels.get(), 6), cv::Exception);
    EXPECT_THROW(xaccel::connectedComponents(image.get(), labels.get(), 8, CV_8U), cv::Exception);
    EXPECT_THROW(xaccel::labelWithStatsAsync(image.get(), labels.get(), noArray(), 0, stats.get(),
                                             noArray()),
                 cv::Exception);
}

TEST_P(Xaccel_LabelCvArr, channel_of_a_region_equals_opencv)
{
    Mat colour = noise({3 * 200, 120}, 2).reshape(3), mask;
    const Rect region(5, 3, 171, 101);
    extractChannel(colour(region), mask, 1);
    const Expected expected(mask, 4);
    IplImage image = cvIplImage(colour);
    IplROI roi = {2, region.x, region.y, region.width, region.height};
    image.roi = &roi;

    Mat labels(mask.size(), CV_32S), stats(expected.count, 5, CV_32S);
    Mat centroids(expected.count, 2, CV_64F);
    CvMat labelsC = cvMat(labels), statsC = cvMat(stats), centroidsC = cvMat(centroids);
    int count = 0;
    ASSERT_EQ(XA_OK,
              xaConnectedComponentsWithStats(&image, &labelsC, &statsC, &centroidsC, 4, &count))
        << xaGetErrorMessage();
    EXPECT_EQ(expected.count, count);
    EXPECT_TRUE(sameBits(labels, expected.labels));
    EXPECT_TRUE(sameBits(stats, expected.stats));
    EXPECT_TRUE(sameBits(centroids, expected.centroids));
    ASSERT_EQ(XA_OK, xaConnectedComponents(&image, &labelsC, 8, nullptr));
    EXPECT_TRUE(sameBits(labels, Expected(mask, 8).labels));
}

TEST_P(Xaccel_LabelCvArr, options_values_and_refusals)
{
    Mat row = Mat_<uchar>({1, 4}, {2, 2, 3, 3}), labels(1, 4, CV_32S), intensity(3, 3, CV_64F);
    CvMat image = cvMat(row), labelsC = cvMat(labels), intensityC = cvMat(intensity);
    xa_label_options options = xa_label_defaults();
    options.by_value = true;
    int count = 0;
    ASSERT_EQ(XA_OK, xaLabel(&image, &image, &options, &labelsC, nullptr, nullptr, nullptr,
                             &intensityC, &count));
    EXPECT_EQ(2, count);
    EXPECT_TRUE(sameBits(intensity.rowRange(1, 3), Mat_<double>({2, 3}, {2, 2, 2, 3, 3, 3})));
    EXPECT_TRUE(refused(xaConnectedComponents(&image, nullptr, 8, &count), "labels"));
    EXPECT_EQ(2, count);
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Label, testing::ValuesIn(allRoutes()));
INSTANTIATE_TEST_CASE_P(, Xaccel_LabelCvArr, testing::ValuesIn(hostRoutes()));

} // namespace
} // namespace opencv_test
