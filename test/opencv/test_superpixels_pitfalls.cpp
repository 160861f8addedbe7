// Inputs on which other libraries' superpixels have failed.
#include "test_precomp.hpp"

#include "superpixels_scene.hpp"

namespace opencv_test {
namespace {

class Xaccel_SuperpixelsPitfalls : public RouteTest {
protected:
    // Also expects the labels to be 0 … count − 1, each one 4-connected piece.
    Mat1i segment(const Mat& image, int size)
    {
        xaccel::SuperpixelsOptions options;
        options.size = size;
        Array result = array();
        count = xaccel::superpixels(array(image).get(), result.get(), noArray(), options);
        Mat1i labels = result.download();
        const std::set<int> distinct(labels.begin(), labels.end());
        EXPECT_EQ(Vec3i(count, 0, count - 1),
                  Vec3i(distinct.size(), *distinct.begin(), *distinct.rbegin()));
        EXPECT_EQ(count, piecesOf(labels));
        return labels;
    }

    // By OpenCV, on a grid twice as fine in which equal neighbours are joined.
    static int piecesOf(const Mat1i& labels)
    {
        Mat1b grid = Mat1b::zeros(labels.size() * 2);
        for (int y = 0; y < labels.rows; y++)
            for (int x = 0; x < labels.cols; x++) {
                grid(2 * y + 1, 2 * x + 1) = 1;
                grid(2 * y + 1, 2 * x) = x > 0 && labels(y, x - 1) == labels(y, x);
                grid(2 * y, 2 * x + 1) = y > 0 && labels(y - 1, x) == labels(y, x);
            }
        return cv::connectedComponents(grid, Mat1i(grid.size()), 4) - 1;
    }

    int count = 0;
};

TEST_P(Xaccel_SuperpixelsPitfalls, stripes_in_portrait_and_landscape)
{
    const Mat stripes = repeat(Mat1b({1, 6}, {0, 0, 0, 255, 255, 255}), 200, 15);
    for (const Mat& image : {stripes, Mat(stripes.t())}) {
        segment(image, 16);
        EXPECT_GT(count, 20);
    }
}

TEST_P(Xaccel_SuperpixelsPitfalls, more_regions_than_a_fixed_table_holds)
{
    segment(repeat(superpixelScene({256, 256}), 4, 8), 8);
    EXPECT_GT(count, 10000);
}

TEST(Xaccel_SuperpixelsOnStreams, the_result_outlives_its_stream)
{
    Route{Route::gpuMat, xaccel::DEVICE_AUTO}.select();
    const Mat scene = superpixelScene({120, 90});
    const cv::cuda::GpuMat image(scene);
    const auto superpixels = xaccel::Superpixels::create();
    for (int frame = 0; frame < 3; frame++)
        superpixels->iterate(image, noArray(), cv::cuda::Stream());
    Mat expected, actual;
    superpixels->getLabels(actual);
    xaccel::superpixels(scene, expected);
    EXPECT_EQ(0, cv::norm(expected, actual, NORM_INF));
}

TEST_P(Xaccel_SuperpixelsPitfalls, images_smaller_than_a_cell)
{
    for (const int side : {1, 5, 10}) {
        segment(Mat1b(side, side, 90), 16);
        EXPECT_EQ(1, count);
    }
    segment(superpixelScene({1000, 3}), 16);
    EXPECT_GT(count, 5);
}

TEST_P(Xaccel_SuperpixelsPitfalls, the_thread_count_changes_nothing)
{
    const Mat image = superpixelScene({320, 240}), first = segment(image, 12);
    const int threads = getNumThreads();
    for (const int other : {1, 7, threads}) {
        setNumThreads(other);
        EXPECT_TRUE(sameBits(segment(image, 12), first)) << other;
    }
}

TEST_P(Xaccel_SuperpixelsPitfalls, no_region_crosses_an_edge_off_the_grid)
{
    Mat3b image(80, 100, Vec3b(200, 40, 40));
    image.colRange(43, 100) = Vec3b(40, 40, 200);
    const Mat1i labels = segment(image, 10);
    EXPECT_EQ(labels.rows, countNonZero(labels.col(42) != labels.col(43)));
}

TEST_P(Xaccel_SuperpixelsPitfalls, a_nan_is_named)
{
    Mat1f image(40, 40, 0.5f);
    image(39, 17) = NAN;
    EXPECT_TRUE(refused([&] { segment(image, 10); }, "NaN"));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_SuperpixelsPitfalls, testing::ValuesIn(allRoutes()));

} // namespace
} // namespace opencv_test
