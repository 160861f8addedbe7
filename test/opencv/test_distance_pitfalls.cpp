// Inputs on which other libraries' distance transforms have failed.
#include "test_precomp.hpp"

#include <numeric>

namespace opencv_test {
namespace {

class Xaccel_DistancePitfalls : public RouteTest {
protected:
    Mat distances(const Mat& mask, const xaccel::DistanceOptions& options = {})
    {
        Array result = array();
        xaccel::distanceWithNearest(array(mask).get(), result.get(), nearest.get(), options);
        return result.download();
    }

    Array nearest = array();
};

TEST_P(Xaccel_DistancePitfalls, a_site_on_every_even_column_of_a_wide_image)
{
    const Mat mask = repeat(Mat1b({1, 2}, {0, 1}), 5000, 2500);
    Array result = array();
    xaccel::distanceTransform(array(mask).get(), result.get(), DIST_L2, DIST_MASK_PRECISE);
    EXPECT_TRUE(sameBits(result.download(), Mat1f(mask)));
}

TEST_P(Xaccel_DistancePitfalls, sites_only_in_the_first_row)
{
    Mat mask = Mat::ones(300, 70, CV_8U);
    mask.row(0) = 0;
    Mat1f ys(mask.rows, 1);
    std::iota(ys.begin(), ys.end(), 0.f);
    EXPECT_TRUE(sameBits(distances(mask), repeat(ys, 1, mask.cols)));
}

TEST_P(Xaccel_DistancePitfalls, no_site)
{
    EXPECT_TRUE(sameBits(distances(Mat::ones(9, 40, CV_8U)), Mat1f(9, 40, INFINITY)));
    EXPECT_TRUE(sameBits(nearest.download(), Mat1i(9, 40, -1)));
}

TEST_P(Xaccel_DistancePitfalls, a_few_sites_equal_brute_force_with_either_spacing)
{
    const Point sites[] = {{1199, 0}, {33, 31}, {640, 700}, {642, 700}, {5, 1199}}; // raster order
    Mat1b mask = Mat1b::ones(1200, 1200);
    for (const Point site : sites)
        mask(site) = 0;
    xaccel::DistanceOptions options;
    for (const double width : {1.0, 0.5}) {
        Mat1f expected(mask.size());
        Mat1i indices(mask.size());
        expected.forEach([&](float& distance, const int* at) {
            double least = INFINITY;
            for (const Point site : sites) {
                const double dx = width * (site.x - at[1]), dy = site.y - at[0];
                if (dx * dx + dy * dy < least)
                    indices(at[0], at[1]) = site.y * mask.cols + site.x;
                least = std::min(least, dx * dx + dy * dy);
            }
            distance = static_cast<float>(std::sqrt(least));
        });
        options.spacingX = width;
        EXPECT_TRUE(sameBits(distances(mask, options), expected));
        EXPECT_TRUE(sameBits(nearest.download(), indices));
    }
}

INSTANTIATE_TEST_CASE_P(, Xaccel_DistancePitfalls, testing::ValuesIn(allRoutes()));

} // namespace
} // namespace opencv_test
