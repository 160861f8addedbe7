#include "test_precomp.hpp"

namespace opencv_test {
namespace {

// Zero at scattered pixels and on a few lines. The sides are no multiples of a tile.
Mat sampleMask()
{
    RNG random(7);
    Mat draws(157, 331, CV_32F);
    random.fill(draws, RNG::UNIFORM, 0, 1);
    Mat mask = draws > 0.001;
    cv::circle(mask, {90, 80}, 60, 0);
    cv::line(mask, {200, 10}, {320, 100}, 0);
    return mask;
}

Mat byOpenCv(const Mat& mask, int distanceType, int dstType = CV_32F)
{
    Mat distances;
    cv::distanceTransform(mask, distances, distanceType,
                          distanceType == DIST_L2 ? DIST_MASK_PRECISE : DIST_MASK_3, dstType);
    return distances;
}

// Each pixel must be as far from the sites of its label as from all the sites.
void expectNearestLabels(const Mat& labels, const Mat& siteLabels, const Mat& mask)
{
    const Mat distances = byOpenCv(mask, DIST_L2);
    double count = 0;
    cv::minMaxLoc(siteLabels, nullptr, &count);
    int checked = 0;
    for (int label = 1; label <= count; label++) {
        const Mat cell = labels == label;
        ASSERT_EQ(cv::norm(byOpenCv(siteLabels != label, DIST_L2), distances, NORM_INF, cell), 0);
        checked += countNonZero(cell);
    }
    EXPECT_EQ(checked, static_cast<int>(mask.total()));
}

using Xaccel_Distance = RouteTest;

TEST_P(Xaccel_Distance, equals_opencv_whatever_the_mask_size)
{
    const Mat mask = sampleMask();
    Array src = array(mask), dst = array(Mat::zeros(3, 3, CV_16S));
    for (const int type : {DIST_L2, DIST_L1, DIST_C})
        for (const int maskSize : {DIST_MASK_3, DIST_MASK_5, DIST_MASK_PRECISE}) {
            xaccel::distanceTransform(src.get(), dst.get(), type, maskSize);
            EXPECT_TRUE(sameBits(dst.download(), byOpenCv(mask, type))) << type;
        }
}

TEST_P(Xaccel_Distance, bytes_saturate_and_are_only_for_l1)
{
    Mat mask(40, 400, CV_8U, Scalar(1));
    mask.at<uchar>(7, 9) = 0;
    Array src = array(mask), dst = array();
    for (const int type : {DIST_L1, DIST_L2})
        for (const int dstType : {CV_8U, CV_32S, CV_64F, -1}) {
            xaccel::distanceTransform(src.get(), dst.get(), type, DIST_MASK_3, dstType);
            EXPECT_TRUE(sameBits(dst.download(), byOpenCv(mask, type, dstType)));
        }
}

TEST_P(Xaccel_Distance, an_empty_image_has_empty_results)
{
    Array empty = array(), dst = array(sampleMask()), labels = array(sampleMask());
    xaccel::distanceTransform(empty.get(), dst.get(), DIST_L2, DIST_MASK_PRECISE);
    EXPECT_TRUE(byOpenCv(Mat(), DIST_L2).empty() && dst.get().empty());
    Mat fresh;
    xaccel::distanceTransform(Mat(), fresh, DIST_L2, DIST_MASK_PRECISE);
    EXPECT_EQ(byOpenCv(Mat(), DIST_L2).type(), fresh.type());
    xaccel::distanceTransform(empty.get(), dst.get(), labels.get(), DIST_L2, DIST_MASK_5);
    EXPECT_TRUE(labels.get().empty());
}

TEST_P(Xaccel_Distance, labels_name_the_nearest_site)
{
    const Mat mask = sampleMask()(Rect(0, 0, 120, 70)).clone();
    Mat components, ranks, unused;
    cv::connectedComponents(mask == 0, components, 8, CV_32S, CCL_WU);
    cv::distanceTransform(mask, unused, ranks, DIST_L2, DIST_MASK_5, DIST_LABEL_PIXEL);
    ranks.setTo(0, mask);

    Array src = array(mask), dst = array(), labels = array();
    xaccel::distanceTransform(src.get(), dst.get(), labels.get(), DIST_L2, DIST_MASK_5);
    EXPECT_TRUE(sameBits(dst.download(), byOpenCv(mask, DIST_L2)));
    expectNearestLabels(labels.download(), components, mask);
    xaccel::distanceTransform(src.get(), dst.get(), labels.get(), DIST_L2, DIST_MASK_5,
                              DIST_LABEL_PIXEL);
    expectNearestLabels(labels.download(), ranks, mask);
}

TEST_P(Xaccel_Distance, options_reach_the_core)
{
    Mat mask = Mat::zeros(20, 30, CV_16U);
    mask.at<ushort>(1, 2) = 256;
    Array src = array(mask), dst = array(), nearest = array();
    xaccel::DistanceOptions options;
    options.to = xaccel::SITES_NONZERO;
    options.spacingX = 0.5;
    options.spacingY = 2;
    options.maxDistance = 5;
    options.isSigned = true;
    xaccel::distanceWithNearest(src.get(), dst.get(), nearest.get(), options);
    EXPECT_EQ(dst.download().at<float>(3, 8), 5);
    EXPECT_EQ(dst.download().at<float>(3, 9), INFINITY);
    EXPECT_EQ(dst.download().at<float>(1, 2), -0.5);
    EXPECT_EQ(nearest.download().at<int>(3, 8), 32);
    EXPECT_EQ(nearest.download().at<int>(3, 9), -1);

    options = {};
    options.to = xaccel::SITES_NONZERO;
    options.metric = xaccel::METRIC_CHESSBOARD;
    options.dtype = CV_32S;
    options.naming = xaccel::SITE_RANK;
    options.method = xaccel::DISTANCE_BRUTE_FORCE;
    xaccel::distanceWithNearest(src.get(), dst.get(), nearest.get(), options);
    EXPECT_EQ(dst.download().at<int>(19, 29), 27);
    EXPECT_EQ(nearest.download().at<int>(19, 29), 1);
}

TEST_P(Xaccel_Distance, bad_arguments_throw)
{
    Array src = array(sampleMask()), floats = array(Mat::zeros(4, 4, CV_32F));
    Array empty = array(), dst = array(), labels = array();
    EXPECT_THROW(xaccel::distance(empty.get(), dst.get()), cv::Exception);
    EXPECT_THROW(xaccel::distanceTransform(floats.get(), dst.get(), DIST_L2, 3), cv::Exception);
    EXPECT_THROW(xaccel::distanceTransform(src.get(), dst.get(), DIST_HUBER, 3), cv::Exception);
    EXPECT_THROW(xaccel::distanceTransform(src.get(), dst.get(), DIST_L2, 4), cv::Exception);
    EXPECT_THROW(xaccel::distanceTransform(src.get(), dst.get(), labels.get(), DIST_L2, 3, 2),
                 cv::Exception);
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Distance, testing::ValuesIn(allRoutes()));

using Xaccel_DistanceCvArr = RouteTest;

TEST_P(Xaccel_DistanceCvArr, honours_roi_and_coi)
{
    const Mat mask = sampleMask();
    const Rect roi(5, 3, 200, 100);
    Mat colour, distances(roi.size(), CV_32F), labels(roi.size(), CV_32S);
    cv::merge(std::vector<Mat>{~mask, mask, ~mask}, colour);
    IplImage src = cvIplImage(colour);
    IplROI part = {2, roi.x, roi.y, roi.width, roi.height};
    src.roi = &part;
    CvMat dst = cvMat(distances), cells = cvMat(labels);
    ASSERT_EQ(xaDistTransform(&src, &dst), XA_OK);
    EXPECT_TRUE(sameBits(distances, byOpenCv(mask(roi), DIST_L2)));
    distances = 0;
    ASSERT_EQ(xaDistTransform(&src, &dst, DIST_L2, 3, nullptr, &cells, DIST_LABEL_CCOMP), XA_OK);
    EXPECT_EQ(static_cast<int>(xaGetLastDevice()), static_cast<int>(GetParam().device));
    EXPECT_TRUE(sameBits(distances, byOpenCv(mask(roi), DIST_L2)));

    Mat components;
    cv::connectedComponents(mask(roi) == 0, components, 8, CV_32S, CCL_WU);
    expectNearestLabels(labels, components, mask(roi));
}

TEST_P(Xaccel_DistanceCvArr, takes_the_options_of_the_core)
{
    const Mat mask(Matx<uchar, 2, 3>(0, 0, 0, 0, 0, 9));
    const Mat squares(2, 3, CV_32S), expected(Matx<int, 2, 3>(5, 2, 1, 4, 1, 0));
    CvMat src = cvMat(mask), dst = cvMat(squares);
    xa_distance_options options = xa_distance_defaults();
    options.to = XA_SITES_NONZERO;
    ASSERT_EQ(xaDistance(&src, &options, &dst, nullptr), XA_OK);
    EXPECT_TRUE(sameBits(squares, expected));
}

TEST_P(Xaccel_DistanceCvArr, bad_arguments_get_a_message)
{
    const Mat mask = sampleMask(), floats(mask.size(), CV_32F), bytes(mask.size(), CV_8U);
    CvMat src = cvMat(mask), dst = cvMat(floats), narrow = cvMat(bytes),
          small = cvMat(floats.row(0));
    const float weights[] = {1, 2};
    EXPECT_TRUE(refused(xaDistTransform(nullptr, &dst, DIST_L2, 3, nullptr, nullptr, 0), "null"));
    EXPECT_TRUE(refused(xaDistTransform(&src, nullptr, DIST_L2, 3, nullptr, nullptr, 0), "null"));
    EXPECT_TRUE(refused(xaDistTransform(&src, &small, DIST_L2, 3, nullptr, nullptr, 0), "331x157"));
    EXPECT_TRUE(refused(xaDistTransform(&src, &narrow, DIST_L2, 3, nullptr, nullptr, 0), "floats"));
    EXPECT_TRUE(
        refused(xaDistTransform(&src, &dst, DIST_USER, 3, weights, nullptr, 0), "distance type"));
    EXPECT_TRUE(
        refused(xaDistTransform(&src, &dst, DIST_L2, 3, weights, nullptr, 0), "mask must be null"));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_DistanceCvArr, testing::ValuesIn(hostRoutes()));

} // namespace
} // namespace opencv_test
