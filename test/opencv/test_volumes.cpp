// Labels, distances and extrema of volumes.
#include "stacks.hpp"
#include "test_precomp.hpp"

#include <opencv2/xaccel/xa.h>

namespace opencv_test {
namespace {

class Xaccel_Volume : public RouteTest {
protected:
    Volume volume(const Mat& content = Mat()) const { return Volume(GetParam(), content); }

    const std::vector<int> shape = {9, 14, 37};
    const std::vector<Range> whole = {Range::all(), Range::all(), Range::all()};
    const std::vector<Range> inner = {{2, 7}, {1, 12}, {3, 36}};
    const std::vector<Range> oneSlice = {{4, 5}, Range::all(), Range::all()};
    const std::vector<Range> oneRowEach = {Range::all(), {6, 7}, {1, 30}};
};

struct ReferenceLabels {
    ReferenceLabels(const Mat& image, const Mat& values, int connectivity)
        : labels(3, image.size.p, CV_32S)
    {
        xa_label_options options = xa_label_defaults();
        options.connectivity = connectivity;
        options.by_value = true;
        const int rows = static_cast<int>(image.total()) + 1;
        tables = {Mat(rows, 7, CV_32S), Mat(rows, 3, CV_64F), Mat(rows, 6, CV_64F),
                  Mat(rows, 3, CV_64F)};
        xa_label_outputs outputs = {};
        outputs.labels = Reference::view(labels, XA_I32);
        outputs.count = xa_on_host(&found);
        outputs.stats = Reference::view(tables[0], XA_I32);
        outputs.centroids = Reference::view(tables[1], XA_F64);
        outputs.covariances = Reference::view(tables[2], XA_F64);
        outputs.intensity = Reference::view(tables[3], XA_F64);
        const xa_image pixels = Reference::view(image, XA_U8);
        const xa_image measured = Reference::view(values, XA_U8);
        EXPECT_EQ(XA_OK,
                  xa_label(Reference().context.get(), &pixels, &measured, &options, &outputs));
        for (Mat& table : tables)
            table.resize(found.count + 1);
    }

    Mat labels;
    std::vector<Mat> tables;
    xa_count found = {};
};

// There are so many 6-connected components that the tables need a second pass.
TEST_P(Xaccel_Volume, labels_and_tables_equal_the_reference)
{
    const Mat image = noiseOfShape(shape, 6), values = noiseOfShape(shape, 256);
    xaccel::LabelOptions options;
    options.byValue = true;
    for (const auto& part : {whole, inner, oneSlice, oneRowEach})
        for (const int connectivity : {6, 18, 26}) {
            options.connectivity = connectivity;
            const ReferenceLabels expected(image(part).clone(), values(part).clone(), connectivity);
            Volume labels = volume();
            Array tables[] = {array(), array(), array(), array()};
            EXPECT_EQ(expected.found.count,
                      xaccel::labelWithStats(volume(image)(part).get(), labels.get(),
                                             tables[0].get(), tables[1].get(), tables[2].get(),
                                             tables[3].get(), volume(values)(part).get(), options));
            EXPECT_TRUE(sameBits(labels.download(), expected.labels));
            for (const int i : {0, 1, 2, 3})
                EXPECT_TRUE(sameBits(tables[i].download(), expected.tables[i])) << i;
        }
}

TEST_P(Xaccel_Volume, a_corner_joins_only_at_26)
{
    Mat1b corners = Mat(std::vector{2, 2, 2}, CV_8U, Scalar(0));
    corners(0, 0, 0) = corners(1, 1, 1) = 1;
    Volume image = volume(corners), labels = volume();
    EXPECT_EQ(3, xaccel::connectedComponents(image.get(), labels.get(), 6));
    EXPECT_EQ(3, xaccel::connectedComponents(image.get(), labels.get(), 18, CV_16U));
    EXPECT_EQ(2, xaccel::connectedComponents(image.get(), labels.get(), 26));
    EXPECT_TRUE(refused([&] { xaccel::connectedComponents(image.get(), labels.get(), 4); }, "6"));

    Array count = array(), stats = array();
    xaccel::labelWithStatsAsync(image.get(), labels.get(), count.get(), 2, stats.get(), noArray());
    EXPECT_TRUE(sameBits(count.download(), Mat1i({1, 2}, {1, XA_OK})));
    EXPECT_TRUE(
        sameBits(stats.download(), Mat1i({2, 7}, {0, 0, 2, 2, 6, 0, 2, 0, 0, 2, 2, 2, 0, 2})));
}

TEST_P(Xaccel_Volume, distances_equal_the_reference)
{
    const Mat image = noiseOfShape(shape, 60) / 20;
    for (const auto& part : {whole, inner, oneSlice, oneRowEach})
        for (const xa_sites to : {XA_SITES_ZERO, XA_SITES_OTHER}) {
            xaccel::DistanceOptions options;
            xa_distance_options core = xa_distance_defaults();
            options.to = core.to = to;
            options.border = core.border = to == XA_SITES_OTHER;
            options.spacingY = core.spacing_y = 0.75;
            options.spacingZ = core.spacing_z = 2;
            const Mat packed = image(part).clone();
            const Mat expected(3, packed.size.p, CV_32F), expectedNearest(3, packed.size.p, CV_32S);
            const xa_image pixels = Reference::view(packed, XA_U8);
            xa_distance_outputs outputs = {};
            outputs.distance = Reference::view(expected, XA_F32);
            outputs.nearest = Reference::view(expectedNearest, XA_I32);
            ASSERT_EQ(XA_OK, xa_distance(Reference().context.get(), &pixels, &core, &outputs));

            Volume distances = volume(), nearest = volume();
            xaccel::distanceWithNearest(volume(image)(part).get(), distances.get(), nearest.get(),
                                        options);
            EXPECT_TRUE(sameBits(distances.download(), expected));
            EXPECT_TRUE(sameBits(nearest.download(), expectedNearest));
        }
}

TEST_P(Xaccel_Volume, a_part_is_written_where_it_lies_even_if_it_is_the_input)
{
    const Mat image = noiseOfShape(shape, 40);
    Mat expected = image.clone(), distances;
    xaccel::distanceTransform(image(inner).clone(), distances, DIST_L1, 3, CV_8U);
    distances.copyTo(expected(inner));
    for (const bool inPlace : {false, true}) {
        Volume around = volume(image), part = around(inner);
        Volume source = inPlace ? part : volume(image)(inner);
        xaccel::distanceTransform(source.get(), part.get(), DIST_L1, 3, CV_8U);
        EXPECT_TRUE(sameBits(around.download(), expected));
    }
}

TEST_P(Xaccel_Volume, is_refused_where_it_does_not_belong)
{
    Volume image = volume(noiseOfShape(shape, 2)), result = volume();
    cuda::GpuMat flat;
    EXPECT_TRUE(refused([&] { xaccel::label(image.get(), flat); }, "can become 37x14x9"));
    EXPECT_TRUE(refused([&] { xaccel::superpixels(image.get(), result.get()); }, "not 37x14x9"));
    EXPECT_TRUE(refused([&] { xaccel::minMaxLoc(image.get(), nullptr); }, "two dimensions"));
    EXPECT_TRUE(refused(
        [&] {
            xaccel::distance(volume(noiseOfShape({2, 3, 4, 5}, 2)).get(), result.get());
        },
        "not 4"));
    EXPECT_TRUE(refused([&] { xaccel::label(Mat(9, 14, CV_8UC(37)), result.get()); },
                        "wrap_channels=False"));
    EXPECT_TRUE(result.get().empty());
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Volume, testing::ValuesIn(allRoutes()));

using Xaccel_VolumeExtrema = Xaccel_Volume;

TEST_P(Xaccel_VolumeExtrema, equal_opencvs)
{
    Mat image(shape, CV_32F);
    randu(image, -1, 1);
    const Mat mask = noiseOfShape(shape, 2);
    for (const auto& part : {whole, inner, oneSlice, oneRowEach}) {
        double low = 0, high = 0;
        Vec3i lowAt, highAt;
        cv::minMaxIdx(image(part), &low, &high, lowAt.val, highAt.val, mask(part));
        const auto found = xaccel::minmax(volume(image)(part).get(), volume(mask)(part).get());
        ASSERT_EQ(1u, found.size());
        EXPECT_EQ(low, found[0].minVal);
        EXPECT_EQ(high, found[0].maxVal);
        EXPECT_EQ(lowAt, Vec3i(found[0].minZ, found[0].minLoc.y, found[0].minLoc.x));
        EXPECT_EQ(highAt, Vec3i(found[0].maxZ, found[0].maxLoc.y, found[0].maxLoc.x));
    }
}

INSTANTIATE_TEST_CASE_P(, Xaccel_VolumeExtrema, testing::ValuesIn(allRoutes(true)));

} // namespace
} // namespace opencv_test
