// The functions on regions, through cv::xaccel and the CvArr wrappers.
#include "stacks.hpp"
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using Xaccel_Regions = RouteTest;
INSTANTIATE_TEST_CASE_P(/**/, Xaccel_Regions, testing::ValuesIn(allRoutes()));

// Two discs that overlap, of which the second has a hole, and a speck in a corner.
Mat discs()
{
    Mat mask = Mat::zeros(40, 70, CV_8U);
    circle(mask, {20, 20}, 14, 255, FILLED);
    circle(mask, {44, 20}, 14, 255, FILLED);
    mask.at<uchar>(20, 54) = 0;
    mask.at<uchar>(0, 0) = 255;
    return mask;
}

TEST_P(Xaccel_Regions, measures_as_opencv_does)
{
    Mat labels, stats, centroids;
    const int count =
        cv::connectedComponentsWithStats(noise({400, 300}, 2), labels, stats, centroids, 4) - 1;
    ASSERT_GT(count, 2000); // more than the first guess
    Mat values(labels.size(), CV_8UC3);
    theRNG().fill(values, RNG::UNIFORM, 0, 256);
    Array ids = array(), table = array();
    const std::vector<int> columns = {xaccel::COLUMN_AREA, xaccel::COLUMN_INTENSITY_MEAN,
                                      xaccel::COLUMN_CENTROID_Y};
    ASSERT_EQ(count, xaccel::measure(array(labels * 3).get(), ids.get(), table.get(), columns,
                                     array(values).get()));
    const Mat1i foundIds = ids.download();
    const Mat1d found = table.download();
    ASSERT_EQ(Size(5, count), found.size());
    for (int label = 1; label <= count; label += 97) {
        EXPECT_EQ(3 * label, foundIds(label - 1));
        EXPECT_EQ(stats.at<int>(label, CC_STAT_AREA), found(label - 1, 0));
        EXPECT_NEAR(cv::mean(values, labels == label)[2], found(label - 1, 3), 1e-9);
        EXPECT_DOUBLE_EQ(centroids.at<double>(label, 1), found(label - 1, 4));
    }

    EXPECT_EQ(count, xaccel::measure(array(labels).get(), ids.get(), table.get(), {}));
    EXPECT_TRUE(table.get().empty());
    EXPECT_EQ(0, xaccel::measure(array(labels * 0).get(), ids.get(), table.get(), {columns[0]}));
    EXPECT_TRUE(ids.get().empty() && table.get().empty());
}

TEST_P(Xaccel_Regions, cleans_in_place_and_then_splits)
{
    Array mask = array(discs()), labels = array();
    xaccel::RegionsOptions options;
    options.minArea = 2;
    xaccel::removeSmall(mask.get(), mask.get(), options);
    xaccel::fillHoles(mask.get(), mask.get());
    Mat1b expected = discs();
    std::swap(expected(0, 0), expected(20, 54));
    ASSERT_TRUE(sameBits(mask.download(), expected));

    EXPECT_EQ(2, xaccel::splitTouching(mask.get(), labels.get()));
    const Mat halves = labels.download();
    EXPECT_TRUE(sameBits(halves.colRange(0, 32) == 1, expected.colRange(0, 32)));
    EXPECT_TRUE(sameBits(halves.colRange(33, 70) == 2, expected.colRange(33, 70)));

    Mat depths;
    cv::distanceTransform(expected, depths, DIST_L2, DIST_MASK_PRECISE);
    Array markers = array();
    EXPECT_EQ(2, xaccel::peaks(array(depths).get(), markers.get(), mask.get()));
    options.connectivity = 8;
    xaccel::watershed(array(-depths).get(), markers.get(), labels.get(), mask.get(), options);
    EXPECT_TRUE(sameBits(labels.download(), halves));
}

TEST_P(Xaccel_Regions, takes_batches)
{
    const std::vector<Mat> items = {Mat1w({1, 6}, {0, 9, 0, 0, 4, 4}), Mat1w::zeros(1, 6)};
    for (const Layout layout : {stacked, separate}) {
        Batch labels(GetParam(), items, layout), result(GetParam()), ids(GetParam());
        EXPECT_EQ(2, xaccel::renumber(labels.get(), result.get(), ids.get()));
        EXPECT_TRUE(sameBits(result.download()[0], Mat1i({1, 6}, {0, 2, 0, 0, 1, 1})));
        EXPECT_TRUE(sameBits(ids.download()[0], Mat1w({2, 1}, {4, 9})));
        EXPECT_TRUE(ids.download()[1].empty());

        xaccel::relabel(labels.get(), std::vector{9, 0}, Mat1f({0.5f, 2.f}), result.get());
        EXPECT_TRUE(sameBits(result.download()[1], Mat1f(1, 6, 2.f)));
        xaccel::expand(labels.get(), result.get());
        EXPECT_TRUE(sameBits(result.download()[0], Mat1w({1, 6}, {9, 9, 9, 4, 4, 4})));
    }
}

TEST(Xaccel_RegionsOfMats, takes_volumes)
{
    Mat1b volume = noiseOfShape({5, 5, 5}, 1);
    volume(2, 2, 2) = volume(0, 0, 0) = volume(0, 0, 1) = 1;
    Mat inner, largest, table;
    xaccel::clearBorder(volume, inner);
    xaccel::keepLargest(volume, largest);
    EXPECT_TRUE(sameBits(inner + largest, volume));
    xaccel::measure(inner, noArray(), table, {xaccel::COLUMN_FRONT, xaccel::COLUMN_AREA});
    EXPECT_TRUE(sameBits(table, Mat1d({1, 2}, {2, 1})));
}

TEST(Xaccel_RegionsOfMats, paints_a_column_also_without_regions)
{
    for (const int id : {0, 5}) {
        const Mat1i labels(2, 2, id);
        Mat ids, table, painted;
        xaccel::measure(labels, ids, table, {xaccel::COLUMN_LEFT, xaccel::COLUMN_AREA});
        xaccel::relabel(labels, ids, table.col(1), painted);
        EXPECT_TRUE(sameBits(painted, Mat1d(2, 2, id ? 4.0 : 0.0)));
    }
}

TEST(Xaccel_RegionsOfMats, names_what_it_refuses)
{
    Mat ids, table, result = Mat1i(1, 1, 7);
    const Mat negative = Mat1i({1, -1});
    EXPECT_TRUE(refused([&] { xaccel::renumber(negative, result); }, "negative id"));
    EXPECT_TRUE(refused([&] { xaccel::measure(discs(), ids, table, {99}); }, "a column"));
    EXPECT_TRUE(refused([&] { xaccel::watershed(discs(), negative, result); }, "markers must be"));
    EXPECT_TRUE(refused([&] { xaccel::watershed(discs(), Mat(), result); }, "markers"));
    EXPECT_TRUE(refused([&] { xaccel::relabel(discs(), discs(), discs(), result); }, "old_ids"));
    EXPECT_TRUE(sameBits(result, Mat1i(1, 1, 7)));
}

TEST(Xaccel_RegionsCvArr, equal_the_cpp_functions)
{
    const Mat mask = discs(), cleaned = mask.clone(), labels(mask.size(), CV_32S);
    CvMat in = cvMat(mask), bytes = cvMat(cleaned), words = cvMat(labels);
    xa_regions_options core = xa_regions_defaults();
    xaccel::RegionsOptions options;
    core.min_area = options.minArea = 2;
    Mat expected;
    for (const auto& [wrapper, function] : {std::pair(&xaKeepLargest, &xaccel::keepLargest),
                                            {xaRemoveSmall, xaccel::removeSmall},
                                            {xaClearBorder, xaccel::clearBorder},
                                            {xaFillHoles, xaccel::fillHoles},
                                            {xaExpand, xaccel::expand}}) {
        ASSERT_EQ(XA_OK, wrapper(&in, &core, &bytes));
        function(mask, expected, options, {});
        EXPECT_TRUE(sameBits(cleaned, expected));
        EXPECT_FALSE(sameBits(cleaned, mask));
    }

    int count = 0;
    ASSERT_EQ(XA_OK, xaPeaks(&in, &in, nullptr, &words, &count));
    EXPECT_EQ(2, count);
    ASSERT_EQ(XA_OK, xaWatershed(&in, &in, nullptr, nullptr, &bytes));
    EXPECT_EQ(mask.size().area(), countNonZero(cleaned));
    ASSERT_EQ(XA_OK, xaRenumber(&in, &words, nullptr, &count));
    EXPECT_EQ(1, count);
    ASSERT_EQ(XA_OK, xaSplitTouching(&in, nullptr, &words, &count));
    EXPECT_EQ(xaccel::splitTouching(mask, expected), count);
    EXPECT_TRUE(sameBits(labels, expected));

    const Mat1i ids(count, 1);
    const Mat1d areas(count, 1), painted(mask.size());
    CvMat idList = cvMat(ids), areaList = cvMat(areas), picture = cvMat(painted);
    const xa_column area = XA_COLUMN_AREA;
    ASSERT_EQ(XA_OK,
              xaRegionsMeasure(&words, nullptr, &area, 1, nullptr, &idList, &areaList, nullptr));
    EXPECT_EQ(countNonZero(mask), cv::sum(areas)[0]);
    ASSERT_EQ(XA_OK, xaRelabel(&words, &idList, &areaList, &picture));
    EXPECT_EQ(1, painted(0, 0));
    EXPECT_TRUE(refused(xaSplitTouching(&in, nullptr, &bytes, nullptr), "result must be of type"));
}

} // namespace
} // namespace opencv_test
