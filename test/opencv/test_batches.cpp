// Each item of a batch gets what it would get alone, however the items lie.
#include "stacks.hpp"
#include "test_precomp.hpp"

#include <array>
#include <set>

namespace opencv_test {
namespace {

using Mats = std::vector<Mat>;

constexpr Layout layouts[] = {stacked, sideBySide, reversed, separate};

testing::AssertionResult sameItems(const Mats& actual, const Mats& expected)
{
    if (actual.size() != expected.size())
        return testing::AssertionFailure() << actual.size() << " items, not " << expected.size();
    for (size_t i = 0; i < actual.size(); i++)
        if (testing::AssertionResult same = sameBits(actual[i], expected[i]); !same)
            return same << " in item " << i;
    return testing::AssertionSuccess();
}

// Runs an operation on each item alone, on the core's reference.
Mats eachAlone(const Mats& images, const std::function<void(const Mat&, Mat&)>& operation)
{
    const int device = xaccel::getDevice();
    xaccel::setDevice(xaccel::DEVICE_REFERENCE);
    Mats results(images.size());
    for (size_t i = 0; i < images.size(); i++)
        operation(images[i], results[i]);
    xaccel::setDevice(device);
    return results;
}

void measure(InputArray image, OutputArray distances)
{
    xaccel::distanceTransform(image, distances, DIST_L1, 3, CV_8U);
}

// What OpenCV finds in each mask.
struct Components {
    explicit Components(const Mats& masks)
    {
        for (const Mat& mask : masks)
            labelsInAll +=
                cv::connectedComponentsWithStats(mask, labels.emplace_back(), stats.emplace_back(),
                                                 centroids.emplace_back(), 4, CV_32S, CCL_WU);
    }

    Mats labels, stats, centroids;
    int labelsInAll = 0;
};

class Xaccel_Batch : public RouteTest {
protected:
    Batch batch(const Mats& items = {}, Layout layout = stacked) const
    {
        return Batch(GetParam(), items, layout);
    }

    Mats filled(size_t count, int type) const
    {
        return Mats(count, Mat(masks[0].size(), type, Scalar(77)));
    }

    const Mats masks = noisyItems(5, {23, 41}, 2);
};

TEST_P(Xaccel_Batch, components_equal_opencvs_in_any_layout)
{
    const Components expected(masks);
    for (const Layout from : layouts)
        for (const Layout to : layouts) {
            SCOPED_TRACE(format("from layout %d to %d", from, to));
            Batch labels = batch(filled(5, CV_32S), to), stats = batch(), centroids = batch();
            const auto storage = labels.storage();
            EXPECT_EQ(expected.labelsInAll,
                      xaccel::connectedComponentsWithStats(batch(masks, from).get(), labels.get(),
                                                           stats.get(), centroids.get(), 4));
            EXPECT_EQ(storage, labels.storage());
            EXPECT_TRUE(sameItems(labels.download(), expected.labels));
            EXPECT_TRUE(sameItems(stats.download(), expected.stats));
            EXPECT_TRUE(sameItems(centroids.download(), expected.centroids));
        }
}

// The chessboard has more components than the tables first have room for.
TEST_P(Xaccel_Batch, outputs_follow_a_changing_batch)
{
    Batch labels = batch(), stats = batch();
    for (const auto& [count, rows] :
         {std::pair(3, 40), {6, 40}, {2, 40}, {1, 9}, {4, 1}, {4, 60}}) {
        Mats images = noisyItems(count, {rows, 80}, 2);
        if (rows == 60)
            repeat(Mat::eye(2, 2, CV_8U), 30, 40, images[2]);
        const Components expected(images);
        xaccel::connectedComponentsWithStats(batch(images).get(), labels.get(), stats.get(),
                                             noArray(), 4);
        EXPECT_TRUE(sameItems(labels.download(), expected.labels));
        EXPECT_TRUE(sameItems(stats.download(), expected.stats));
    }
}

// With as many rows for each item as the chessboards need, the stats would take 10 MB.
Mats fewCrowdedItems()
{
    Mats images(200);
    for (int i = 0; i < 200; i++) {
        images[i] = Mat::zeros(64, 64, CV_8U);
        images[i].at<uchar>(i % 64, i / 64) = 1;
    }
    repeat(Mat::eye(2, 2, CV_8U), 32, 32, images[0]);
    images[123] = 1 - images[0];
    return images;
}

TEST_P(Xaccel_Batch, items_may_have_very_unequal_counts)
{
    const Mats images = fewCrowdedItems();
    const Components expected(images);
    Batch labels = batch(), stats = batch(), centroids = batch();
    for (const Layout layout : {stacked, separate}) {
        xaccel::connectedComponentsWithStats(batch(images, layout).get(), labels.get(), stats.get(),
                                             centroids.get(), 4);
        EXPECT_TRUE(sameItems(labels.download(), expected.labels));
        EXPECT_TRUE(sameItems(stats.download(), expected.stats));
        EXPECT_TRUE(sameItems(centroids.download(), expected.centroids));
    }
}

TEST_P(Xaccel_Batch, async_labels_have_a_count_and_a_table_for_each_item)
{
    constexpr int capacity = 4;
    const Mats values = noisyItems(5, {23, 41}, 256);
    xaccel::LabelOptions options;
    options.connectivity = 4;
    for (const Layout layout : layouts) {
        // A count with gaps between its rows is replaced.
        Array counts = array(Mat::zeros(5, 9, CV_32S))({0, 0, 2, 5});
        Batch labels = batch(filled(5, CV_32S), layout), intensity = batch();
        xaccel::labelWithStatsAsync(batch(masks, layout).get(), labels.get(), counts.get(),
                                    capacity, noArray(), noArray(), noArray(), intensity.get(),
                                    batch(values, layout).get(), options);
        for (int i = 0; i < 5; i++) {
            Mat alone, table;
            const int count = xaccel::labelWithStats(masks[i], alone, noArray(), noArray(),
                                                     noArray(), table, values[i], options);
            EXPECT_TRUE(sameBits(counts.download().row(i), Mat1i({1, 2}, {count, XA_OK})));
            EXPECT_TRUE(sameBits(labels.download().at(i), alone));
            EXPECT_TRUE(sameBits(intensity.download().at(i), table.rowRange(0, capacity)));
        }
    }
}

TEST_P(Xaccel_Batch, takes_what_the_core_offers_only_for_one_item)
{
    xaccel::LabelOptions narrow;
    narrow.dtype = CV_16U;
    for (const auto& options : {narrow, xaccel::LabelOptions::forMethod(xaccel::LABEL_UF)}) {
        const auto label = [&](InputArray image, OutputArray labels) {
            xaccel::labelAsync(image, labels, noArray(), options);
        };
        Batch labels = batch();
        label(batch(masks).get(), labels.get());
        EXPECT_TRUE(sameItems(labels.download(), eachAlone(masks, label)));
    }
}

TEST_P(Xaccel_Batch, distances_equal_the_reference_in_any_layout)
{
    Mats images = noisyItems(4, {23, 41}, 50);
    images[1] = 1; // has no site
    const Mats expected =
        eachAlone(images, [](const Mat& image, Mat& result) { xaccel::distance(image, result); });
    const Mats expectedNearest = eachAlone(images, [](const Mat& image, Mat& result) {
        Mat distances;
        xaccel::distanceWithNearest(image, distances, result);
    });
    for (const Layout from : layouts)
        for (const Layout to : layouts) {
            Batch distances = batch(filled(4, CV_32F), to), nearest = batch();
            xaccel::distanceWithNearest(batch(images, from).get(), distances.get(), nearest.get());
            EXPECT_TRUE(sameItems(distances.download(), expected));
            EXPECT_TRUE(sameItems(nearest.download(), expectedNearest));
        }
}

TEST_P(Xaccel_Batch, may_be_its_own_output)
{
    for (const Layout layout : layouts) {
        Batch both = batch(masks, layout);
        const auto storage = both.storage();
        measure(both.get(), both.get());
        EXPECT_EQ(storage, both.storage());
        EXPECT_TRUE(sameItems(both.download(), eachAlone(masks, measure)));
        xaccel::connectedComponents(both.get(), both.get(), 4);
        EXPECT_TRUE(sameItems(both.download(), Components(masks).labels));
    }
}

TEST_P(Xaccel_Batch, mixes_with_mats)
{
    Mats onHost;
    measure(batch(masks).get(), onHost);
    EXPECT_TRUE(sameItems(onHost, eachAlone(masks, measure)));
    Batch distances = batch();
    measure(masks, distances.get());
    EXPECT_TRUE(sameItems(distances.download(), onHost));
}

TEST_P(Xaccel_Batch, a_refusal_leaves_the_outputs_alone)
{
    Mats otherSize = masks, otherType = masks;
    otherSize[4] = noise({41, 22}, 2);
    otherType[4] = Mat1w(masks[4]);
    const Mats before = filled(7, CV_32S);
    Batch labels = batch(before, separate);
    const auto storage = labels.storage();
    const auto refuses = [&](InputArray image, InputArray values, OutputArray table,
                             const char* words, int connectivity = 8) {
        xaccel::LabelOptions options;
        options.connectivity = connectivity;
        const auto call = [&] {
            xaccel::labelWithStats(image, labels.get(), noArray(), noArray(), noArray(), table,
                                   values, options);
        };
        EXPECT_TRUE(refused(call, words));
        EXPECT_EQ(storage, labels.storage());
        EXPECT_TRUE(sameItems(labels.download(), before));
    };
    Batch good = batch(masks), table = batch();
    refuses(batch(otherSize, separate).get(), noArray(), noArray(), "one size and type");
    refuses(batch(otherType, separate).get(), noArray(), noArray(), "one size and type");
    refuses(batch().get(), noArray(), noArray(), "image must not be empty");
    refuses(masks[0], noArray(), noArray(), "labels must be a single array");
    refuses(good.get(), masks[0], table.get(), "values must be a vector");
    refuses(good.get(), Mats(4, masks[0]), table.get(), "each of the 5 items");
    refuses(good.get(), good.get(), array().get(), "intensity must be a vector");
    refuses(good.get(), good.get(), table.get(), "connectivity", 6);
    EXPECT_TRUE(table.download().empty());
    EXPECT_TRUE(
        refused([&] { xaccel::Superpixels::create()->iterate(good.get()); }, "single array"));
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Batch, testing::ValuesIn(allRoutes()));

using Xaccel_BatchExtrema = Xaccel_Batch;

TEST_P(Xaccel_BatchExtrema, come_by_item_and_then_by_channel)
{
    Mats images = noisyItems(5, {23, 41 * 3}, 256);
    for (Mat& image : images)
        image = image.reshape(3);
    for (const Layout layout : layouts) {
        Batch items = batch(images, layout), selected = batch(masks, layout);
        const std::vector<xaccel::Extrema> found = xaccel::minmax(items.get(), selected.get());
        ASSERT_EQ(15u, found.size());
        Array results = array();
        xaccel::minmaxAsync(items.get(), results.get(), selected.get());
        const Mat rows = results.download();
        ASSERT_EQ(Size(3 * sizeof(xa_minmax_result), 5), rows.size());
        for (int i = 0; i < 15; i++) {
            Mat channel;
            extractChannel(images[i / 3], channel, i % 3);
            Point lowAt, highAt;
            cv::minMaxLoc(channel, nullptr, nullptr, &lowAt, &highAt, masks[i / 3]);
            EXPECT_EQ(lowAt, found[i].minLoc);
            EXPECT_EQ(highAt, found[i].maxLoc);
            const xa_extremum& high = rows.ptr<xa_minmax_result>(i / 3)[i % 3].max;
            EXPECT_EQ(highAt, Point(high.x, high.y));
        }
    }
}

INSTANTIATE_TEST_CASE_P(, Xaccel_BatchExtrema, testing::ValuesIn(allRoutes(true)));

TEST(Xaccel_BatchOfMats, new_outputs_lie_evenly_in_one_allocation)
{
    for (const std::vector<int>& shape : {std::vector{7, 9}, {3, 7, 9}, {2, 1, 9}, {600, 500}}) {
        const Mats images = noisyItems(3, shape, 9);
        Mats distances;
        measure(images, distances);
        ASSERT_TRUE(sameItems(distances, eachAlone(images, measure)));
        for (const int i : {1, 2})
            EXPECT_EQ(distances[0].data + i * distances[0].total(), distances[i].data);
        Mats again;
        measure(distances, again);
        EXPECT_TRUE(sameItems(again, distances));
    }
}

TEST(Xaccel_BatchOfMats, opencv_takes_each_new_output_for_a_whole_array)
{
    Mats distances;
    xaccel::distance(noisyItems(3, {20, 30}, 50), distances);
    const Mat last = distances[2].clone();
    for (const Mat& item : distances) {
        Size whole;
        Point corner;
        item.locateROI(whole, corner);
        EXPECT_EQ(Rect(0, 0, 30, 20), Rect(corner, whole));
        EXPECT_FALSE(item.isSubmatrix());
        Mat blurred, blurredCopy;
        GaussianBlur(item, blurred, {5, 5}, 0);
        GaussianBlur(item.clone(), blurredCopy, {5, 5}, 0);
        EXPECT_TRUE(sameBits(blurred, blurredCopy));
    }
    distances[1].resize(21, Scalar(-1));
    EXPECT_TRUE(sameBits(distances[2], last));
}

// While it lives, notes the most bytes that a new Mat takes.
class LargestMat : public MatAllocator {
public:
    LargestMat() { Mat::setDefaultAllocator(this); }
    ~LargestMat() override { Mat::setDefaultAllocator(usual_); }

    UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                       AccessFlag access, UMatUsageFlags usage) const override
    {
        UMatData* memory = usual_->allocate(dims, sizes, type, data, step, access, usage);
        bytes = std::max(bytes, memory->size);
        return memory;
    }
    bool allocate(UMatData* memory, AccessFlag access, UMatUsageFlags usage) const override
    {
        return usual_->allocate(memory, access, usage);
    }
    void deallocate(UMatData* memory) const override { usual_->deallocate(memory); }

    mutable size_t bytes = 0;

private:
    MatAllocator* usual_ = Mat::getDefaultAllocator();
};

TEST(Xaccel_BatchOfMats, crowded_items_do_not_multiply_the_memory)
{
    const Mats images = fewCrowdedItems();
    Mats labels, stats;
    const LargestMat largest;
    xaccel::connectedComponentsWithStats(images, labels, stats, noArray(), 4);
    EXPECT_EQ(images.size() * images[0].total() * sizeof(int), largest.bytes); // the labels
}

TEST(Xaccel_BatchOfMats, only_scattered_inputs_are_copied_together)
{
    const Mats images = noisyItems(3, {20, 30}, 9);
    Mats even, results;
    measure(images, even);
    measure(images, results);
    const LargestMat largest;
    measure(even, results);
    EXPECT_EQ(0u, largest.bytes);
    measure(images, results);
    EXPECT_EQ(images.size() * images[0].total(), largest.bytes);
}

TEST(Xaccel_BatchOfMats, label_returns_the_sum_of_the_counts)
{
    const Mats full(2, Mat::ones(4, 4, CV_8U));
    std::vector<Mat1i> labels;
    EXPECT_EQ(2, xaccel::label(full, labels));
    EXPECT_TRUE(sameItems({labels.begin(), labels.end()}, Mats(2, Mat::ones(4, 4, CV_32S))));
}

TEST(Xaccel_BatchOfMats, fixed_outputs_must_fit)
{
    const Mats images = noisyItems(2, {7, 9}, 9), tooSmall = noisyItems(2, {7, 8}, 9);
    std::array<Mat, 2> two;
    std::array<Mat, 3> three;
    std::vector<Mat1f> floats;
    Mats labels;
    measure(images, two);
    EXPECT_TRUE(sameItems({two.begin(), two.end()}, eachAlone(images, measure)));
    EXPECT_TRUE(refused([&] { measure(images, three); }, "each of the 2 items"));
    EXPECT_TRUE(refused([&] { measure(images, floats); }, "can become CV_8UC1"));
    EXPECT_TRUE(refused([&] { measure(images, tooSmall); }, "can become 9x7"));
    EXPECT_TRUE(refused([&] { xaccel::labelAsync(images, labels, Mat1i(2, 3).colRange(0, 2)); },
                        "count must be continuous"));
}

TEST(Xaccel_BatchOfMats, items_may_be_tiles_of_one_array_but_must_not_overlap)
{
    const Mat atlas = noise({40, 30}, 9);
    const auto tiles = [&](std::initializer_list<Point> corners) {
        Mats parts;
        for (const Point corner : corners)
            parts.push_back(atlas(Rect(corner, Size(10, 10))));
        return parts;
    };
    for (const Mats& images : {tiles({{0, 0}, {0, 20}}), tiles({{0, 0}, {1, 0}})}) {
        Mats distances = tiles({{0, 10}, {11, 13}});
        measure(images, distances);
        EXPECT_TRUE(sameItems(tiles({{0, 10}, {11, 13}}), eachAlone(images, measure)));
    }

    const Mat before = atlas.clone();
    for (Mats distances : {tiles({{20, 0}, {20, 0}}), tiles({{20, 0}, {29, 9}}),
                           tiles({{20, 0}, {9, 9}}), tiles({{0, 20}, {0, 0}})}) {
        EXPECT_TRUE(refused(
            [&] {
                measure(tiles({{0, 0}, {0, 20}}), distances);
            },
            "must not overlap"));
        EXPECT_TRUE(sameBits(atlas, before));
    }
}

// A copy at the time of the call would read pinned inputs before the stream has written them.
TEST(Xaccel_BatchOfGpuMats, inputs_on_the_host_are_left_for_the_stream_to_read)
{
    const Route route = {Route::gpuMat, xaccel::DEVICE_AUTO};
    route.select();
    const Mats images = noisyItems(3, {20, 30}, 9);
    Batch distances(route);
    const LargestMat largest;
    measure(images, distances.get());
    EXPECT_EQ(0u, largest.bytes);
}

TEST(Xaccel_BatchOfGpuMats, outputs_keep_their_memory_from_batch_to_batch)
{
    const Route route = {Route::gpuMat, xaccel::DEVICE_AUTO};
    route.select();
    Batch labels(route), stats(route);
    std::set<std::vector<const void*>> places;
    for (const int levels : {9, 2, 5}) {
        xaccel::labelWithStats(Batch(route, noisyItems(4, {50, 70}, levels)).get(), labels.get(),
                               stats.get(), noArray());
        places.insert(labels.storage());
        places.insert(stats.storage());
    }
    EXPECT_EQ(2u, places.size());
}

} // namespace
} // namespace opencv_test
