// Inputs on which other libraries' labelling has failed.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

class Xaccel_LabelPitfalls : public RouteTest {
protected:
    int count(const Mat& mask, int connectivity = 8)
    {
        return xaccel::connectedComponentsWithStats(array(mask).get(), labels.get(), stats.get(),
                                                    noArray(), connectivity) -
               1;
    }

    std::vector<int> areas() { return stats.download().col(CC_STAT_AREA).clone(); }

    Array labels = array(), stats = array();
};

TEST_P(Xaccel_LabelPitfalls, one_row_or_column)
{
    const Mat row = repeat(Mat1b({1, 3}, {1, 0, 0}), 1, 167).colRange(0, 500);
    EXPECT_EQ(167, count(row));
    EXPECT_EQ(167, count(row.t()));
}

TEST_P(Xaccel_LabelPitfalls, nothing_or_everything_is_set)
{
    EXPECT_EQ(0, count(Mat::zeros(87, 31, CV_8U)));
    EXPECT_EQ(std::vector{2697}, areas());
    EXPECT_EQ(1, count(Mat::ones(15, 15, CV_8U)));
    EXPECT_EQ(std::vector({0, 225}), areas());
}

TEST_P(Xaccel_LabelPitfalls, the_most_labels_possible)
{
    const Mat dots = repeat(Mat1b({2, 2}, {0, 0, 0, 1}), 512, 512);
    EXPECT_EQ(262144, count(dots));
    EXPECT_EQ(262144, countNonZero(stats.download().col(CC_STAT_AREA) == 1));
    EXPECT_TRUE(
        refused([&] { xaccel::connectedComponents(array(dots).get(), labels.get(), 8, CV_16U); },
                "16-bit"));
}

TEST_P(Xaccel_LabelPitfalls, a_mask_is_not_labelled_by_value)
{
    const Mat1b row({1, 4}, {2, 2, 3, 3});
    xaccel::LabelOptions byValue;
    byValue.byValue = true;
    EXPECT_EQ(2, xaccel::label(array(row).get(), labels.get(), byValue));
    EXPECT_EQ(1, count(row));
}

TEST_P(Xaccel_LabelPitfalls, the_first_pixel_is_no_background)
{
    EXPECT_EQ(5, count(Mat1b({3, 5}, {1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1})));
    EXPECT_EQ(1, labels.download().at<int>(0, 0));
}

TEST_P(Xaccel_LabelPitfalls, squares_that_touch_at_a_corner)
{
    Mat squares = Mat::zeros(4, 4, CV_8U);
    squares(Rect(0, 0, 2, 2)) = 1;
    squares(Rect(2, 2, 2, 2)) = 1;
    EXPECT_EQ(1, count(squares, 8));
    EXPECT_EQ(std::vector({8, 8}), areas());
    EXPECT_EQ(2, count(squares, 4));
    EXPECT_EQ(std::vector({8, 4, 4}), areas());
}

TEST_P(Xaccel_LabelPitfalls, a_serpentine)
{
    Mat1b snake = Mat1b::zeros(601, 533);
    for (int y = 0; y < snake.rows; y++)
        (y % 2 ? snake.row(y).col(y % 4 == 1 ? snake.cols - 1 : 0) : snake.row(y)) = 1;
    EXPECT_EQ(1, count(snake, 4));
    EXPECT_EQ(1, count(snake.t(), 4));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_LabelPitfalls, testing::ValuesIn(allRoutes()));

} // namespace
} // namespace opencv_test
