#include "test_precomp.hpp"

#include "stacks.hpp"
#include "superpixels_scene.hpp"

#include <opencv2/xaccel/xa_superpixels.h>

namespace opencv_test {
namespace {

using xaccel::Superpixels;

const Size sceneSize(163, 121);

xaccel::SuperpixelsOptions withCount(int count)
{
    xaccel::SuperpixelsOptions given;
    given.count = count;
    return given;
}

Mat discMask()
{
    Mat mask = Mat::zeros(sceneSize, CV_8UC1);
    circle(mask, {80, 60}, 50, 255, FILLED);
    return mask;
}

Mat referenceLabels(const Mat& image, const xa_superpixels_options& options, const Mat& mask = {})
{
    Mat labels(image.size(), CV_32SC1);
    const xa_image pixels = Reference::view(image, XA_U8), selected = Reference::view(mask, XA_U8);
    xa_superpixels_outputs outputs = {};
    outputs.labels = Reference::view(labels, XA_I32);
    EXPECT_EQ(XA_OK, xa_superpixels(Reference().context.get(), &pixels, &selected, nullptr,
                                    &options, &outputs));
    return labels;
}

Mat labelsOf(const Superpixels& superpixels)
{
    Mat labels;
    superpixels.getLabels(labels);
    return labels;
}

using Xaccel_Superpixels = RouteTest;

TEST_P(Xaccel_Superpixels, every_parameter_reaches_the_core)
{
    xaccel::SuperpixelsOptions given;
    xa_superpixels_options options = xa_superpixels_defaults();
    options.size = given.size = 11;
    options.min_area = given.minArea = 30;
    options.iterations = given.iterations = 2;
    options.compactness = given.compactness = 7;
    options.color_deviation = given.colorDeviation = 3;
    options.beta = given.beta = 0.25;
    options.alpha = given.alpha = 20;
    given.order = xaccel::ORDER_RGB;
    options.order = XA_ORDER_RGB;
    const Mat image = superpixelScene(sceneSize), mask = discMask();
    for (const bool splitAndMerge : {true, false}) {
        options.split_and_merge = given.splitAndMerge = splitAndMerge;
        Array labels = array(Mat::zeros(3, 3, CV_8UC3)), count = array();
        xaccel::superpixelsAsync(array(image).get(), labels.get(), count.get(), array(mask).get(),
                                 given);
        const Mat expected = referenceLabels(image, options, mask);
        EXPECT_TRUE(sameBits(labels.download(), expected));
        EXPECT_EQ(cv::norm(expected, NORM_INF) + 1, count.download().at<int>(0));
        EXPECT_EQ(cv::norm(expected, NORM_INF) + 1,
                  xaccel::superpixels(array(image).get(), labels.get(), array(mask).get(), given));
    }
}

TEST_P(Xaccel_Superpixels, measurements_agree_with_opencv)
{
    const Mat image = superpixelScene(sceneSize);
    const auto superpixels = Superpixels::create(withCount(60));
    Array input = array(image), labels = array(), areas = array(), centroids = array();
    Array covariances = array(), colors = array(), means = array(), edges = array();
    superpixels->iterate(input.get());
    ASSERT_EQ(60, superpixels->getNumberOfSuperpixels());
    superpixels->getLabels(labels.get());
    superpixels->getShapes(areas.get(), centroids.get(), covariances.get());
    superpixels->getMeanColors(input.get(), colors.get(), means.get());
    superpixels->getAdjacency(edges.get());

    const Mat all = labels.download();
    for (int label = 0; label < 60; label++) {
        const Mat region = all == label;
        Mat pieces;
        EXPECT_EQ(2, cv::connectedComponents(region, pieces, 4));
        const Moments m = moments(region, true);
        const Scalar colour = cv::mean(image, region);
        EXPECT_EQ(m.m00, areas.download().at<int>(label));
        EXPECT_NEAR(m.m01 / m.m00, centroids.download().at<double>(label, 1), 1e-9);
        EXPECT_NEAR(m.mu11 / m.m00, covariances.download().at<double>(label, 1), 1e-6);
        EXPECT_NEAR(colour[2], colors.download().at<double>(label, 2), 1e-9);
        EXPECT_NEAR(colour[2], cv::mean(means.download(), region)[2], 0.5001);
    }
    const int sides = countNonZero(all.colRange(1, all.cols) != all.colRange(0, all.cols - 1)) +
                      countNonZero(all.rowRange(1, all.rows) != all.rowRange(0, all.rows - 1));
    EXPECT_EQ(sides, cv::sum(edges.download().col(2))[0]);

    Array thick = array(), thin = array();
    superpixels->getLabelContourMask(thick.get());
    superpixels->getLabelContourMask(thin.get(), false);
    Mat gradient;
    morphologyEx(Mat_<float>(all), gradient, MORPH_GRADIENT,
                 getStructuringElement(MORPH_CROSS, {3, 3}));
    EXPECT_TRUE(sameBits(thick.download(), gradient > 0));
    EXPECT_GT(countNonZero(thick.download()), countNonZero(thin.download()));
}

TEST_P(Xaccel_Superpixels, an_empty_mask_gives_empty_tables)
{
    const auto superpixels = Superpixels::create();
    Array image = array(superpixelScene(sceneSize)), mask = array(Mat::zeros(sceneSize, CV_8UC1));
    superpixels->iterate(image.get(), mask.get());
    EXPECT_EQ(0, superpixels->getNumberOfSuperpixels());
    Array areas = array(Mat::ones(2, 1, CV_32SC1)), edges = array(), origins = array();
    superpixels->getShapes(areas.get());
    superpixels->getAdjacency(edges.get());
    superpixels->getOrigins(origins.get());
    EXPECT_TRUE(areas.get().empty() && edges.get().empty() && origins.get().empty());
}

TEST_P(Xaccel_Superpixels, one_object_serves_many_frames)
{
    const auto superpixels = Superpixels::create(withCount(50));
    superpixels->setVideoMode(true);
    Array frame = array(superpixelScene(sceneSize)), other = array(superpixelScene({70, 90}));
    Mat_<int> origins;
    superpixels->iterate(frame.get());
    const Mat_<int> first = labelsOf(*superpixels);
    superpixels->iterate(frame.get());
    const Mat_<int> second = labelsOf(*superpixels);
    superpixels->getOrigins(origins);
    ASSERT_EQ(superpixels->getNumberOfSuperpixels(), origins.rows);
    int kept = 0;
    for (int pixel = 0; pixel < sceneSize.area(); pixel++)
        kept += origins(second(pixel)) == first(pixel);
    EXPECT_GT(kept, 0.75 * sceneSize.area());

    superpixels->iterate(other.get());
    superpixels->getOrigins(origins);
    EXPECT_EQ(origins.rows, countNonZero(origins == -1));
    superpixels->iterate(frame.get());
    EXPECT_TRUE(sameBits(labelsOf(*superpixels), first));
    superpixels->clear();
    EXPECT_THROW(superpixels->getNumberOfSuperpixels(), cv::Exception);
    superpixels->iterate(frame.get());
    EXPECT_TRUE(sameBits(labelsOf(*superpixels), first));
}

TEST_P(Xaccel_Superpixels, bass_and_raw_colour_reach_the_core)
{
    const Mat image = superpixelScene(sceneSize);
    xaccel::SuperpixelsOptions given[] = {
        xaccel::SuperpixelsOptions::forMethod(xaccel::SUPERPIXELS_BASS), {}};
    xa_superpixels_options options[] = {xa_superpixels_bass_defaults(), xa_superpixels_defaults()};
    given[1].color = options[1].color = XA_SUPERPIXELS_RAW;
    options[1].sigma = given[1].sigma = 20;
    for (int i = 0; i < 2; i++) {
        Array labels = array();
        xaccel::superpixels(array(image).get(), labels.get(), noArray(), given[i]);
        EXPECT_TRUE(sameBits(labels.download(), referenceLabels(image, options[i])));
    }
}

TEST_P(Xaccel_Superpixels, raw_colour_may_have_many_bands)
{
    Mat bands;
    cv::merge(std::vector<Mat>{superpixelScene(sceneSize, 1), superpixelScene(sceneSize, 2)},
              bands);
    ASSERT_GT(bands.channels(), 4);
    xaccel::SuperpixelsOptions given;
    xa_superpixels_options options = xa_superpixels_defaults();
    given.color = options.color = XA_SUPERPIXELS_RAW;
    Array labels = array();
    xaccel::superpixels(array(bands).get(), labels.get(), noArray(), given);
    EXPECT_TRUE(sameBits(labels.download(), referenceLabels(bands, options)));
}

TEST_P(Xaccel_Superpixels, each_item_of_a_batch_is_as_alone)
{
    const std::vector<Mat> images = {superpixelScene(sceneSize, 1), superpixelScene(sceneSize, 2)};
    const std::vector<Mat> masks = {discMask(), ~discMask()};
    for (const Layout layout : {stacked, separate}) {
        Batch labels(GetParam());
        int count = xaccel::superpixels(Batch(GetParam(), images, layout).get(), labels.get(),
                                        Batch(GetParam(), masks, layout).get());
        for (size_t i = 0; i < images.size(); i++) {
            const Mat expected = referenceLabels(images[i], xa_superpixels_defaults(), masks[i]);
            EXPECT_TRUE(sameBits(labels.download().at(i), expected));
            count -= static_cast<int>(cv::norm(expected, NORM_INF)) + 1;
        }
        EXPECT_EQ(0, count);
    }
}

TEST_P(Xaccel_Superpixels, ids_last_and_are_not_given_twice)
{
    const auto superpixels = Superpixels::create(withCount(50));
    const auto idsOfPixels = [&](Size size) {
        superpixels->iterate(array(superpixelScene(size)).get());
        Mat_<double> ids, pixels(size);
        superpixels->getIds(ids);
        const Mat_<int> labels = labelsOf(*superpixels);
        for (int pixel = 0; pixel < size.area(); pixel++)
            pixels(pixel) = ids(labels(pixel));
        return pixels;
    };
    EXPECT_TRUE(refused([&] { idsOfPixels(sceneSize); }, "video mode"));
    superpixels->setVideoMode(true);
    const Mat first = idsOfPixels(sceneSize), second = idsOfPixels(sceneSize);
    EXPECT_GT(countNonZero(first == second), 0.95 * sceneSize.area());
    EXPECT_EQ(0, countNonZero(idsOfPixels({70, 90}) <= cv::norm(second, NORM_INF)));
}

TEST_P(Xaccel_Superpixels, a_refusal_keeps_the_last_result)
{
    const auto superpixels = Superpixels::create();
    Array image = array(superpixelScene(sceneSize));
    superpixels->iterate(image.get());
    const Mat before = labelsOf(*superpixels);
    EXPECT_THROW(superpixels->iterate(array().get()), cv::Exception);
    EXPECT_THROW(superpixels->iterate(array(Mat::zeros(9, 9, CV_64FC1)).get()), cv::Exception);
    superpixels->setOptions(withCount(-1));
    EXPECT_THROW(superpixels->iterate(image.get()), cv::Exception);
    EXPECT_TRUE(sameBits(labelsOf(*superpixels), before));

    superpixels->setOptions({});
    Array nans = array(Mat(9, 9, CV_32FC1, Scalar(NAN)));
    EXPECT_THROW((superpixels->iterate(nans.get()), labelsOf(*superpixels)), cv::Exception);
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Superpixels, testing::ValuesIn(allRoutes()));

using Xaccel_SuperpixelsCvArr = RouteTest;

TEST_P(Xaccel_SuperpixelsCvArr, honours_roi_and_coi)
{
    const Mat scene = superpixelScene(sceneSize), labels(80, 100, CV_32SC1);
    IplROI roi = {2, 13, 7, 100, 80};
    IplImage image = cvIplImage(scene);
    image.roi = &roi;
    CvMat output = cvMat(labels);
    ASSERT_EQ(XA_OK, xaSuperpixels(&image, nullptr, nullptr, nullptr, &output, nullptr, nullptr));
    Mat green;
    extractChannel(scene(Rect(13, 7, 100, 80)), green, 1);
    EXPECT_TRUE(sameBits(labels, referenceLabels(green, xa_superpixels_defaults())));

    image.roi = nullptr;
    EXPECT_TRUE(refused(xaSuperpixels(&image, nullptr, nullptr, nullptr, &output, nullptr, nullptr),
                        "labels must be 163x121"));
}

TEST_P(Xaccel_SuperpixelsCvArr, equals_the_class)
{
    const Mat scene = superpixelScene(sceneSize), disc = discMask();
    const auto superpixels = Superpixels::create();
    superpixels->setVideoMode(true);
    superpixels->iterate(scene);
    const Mat last = labelsOf(*superpixels);
    superpixels->iterate(scene, disc);

    enum { labels, origins, areas, centroids, covariances, colors, means, edges, contours, all };
    std::vector<Mat> expected(all), actual(all);
    superpixels->getLabels(expected[labels]);
    superpixels->getOrigins(expected[origins]);
    superpixels->getShapes(expected[areas], expected[centroids], expected[covariances]);
    superpixels->getMeanColors(scene, expected[colors], expected[means]);
    superpixels->getAdjacency(expected[edges]);
    superpixels->getLabelContourMask(expected[contours], false);
    CvMat out[all];
    for (int i = 0; i < all; i++)
        out[i] = cvMat(actual[i] = Mat::zeros(expected[i].size(), expected[i].type()));

    const CvMat image = cvMat(scene), mask = cvMat(disc), previous = cvMat(last);
    int count = 0, edgeCount = 0;
    ASSERT_EQ(XA_OK, xaSuperpixels(&image, &mask, &previous, nullptr, &out[labels], &out[origins],
                                   &count));
    EXPECT_EQ(XA_OK, xaSuperpixelsShapes(&out[labels], count, &out[areas], &out[centroids],
                                         &out[covariances]));
    EXPECT_EQ(XA_OK,
              xaSuperpixelsMeanColors(&out[labels], count, &image, &out[colors], &out[means]));
    EXPECT_EQ(XA_OK, xaSuperpixelsAdjacency(&out[labels], count, &out[edges], &edgeCount));
    EXPECT_EQ(XA_OK, xaSuperpixelsContours(&out[labels], count, 0, &out[contours]));
    EXPECT_EQ(expected[edges].rows, edgeCount);
    for (int i = 0; i < all; i++)
        EXPECT_TRUE(sameBits(actual[i], expected[i])) << "output " << i;
}

INSTANTIATE_TEST_CASE_P(, Xaccel_SuperpixelsCvArr, testing::ValuesIn(hostRoutes()));

} // namespace
} // namespace opencv_test
