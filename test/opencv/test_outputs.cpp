// What becomes of the outputs of cv::xaccel, whatever the operation.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

// An operation on an image of bytes, with two outputs. `isBad` adds a fault that the core finds.
struct Operation {
    const char* name;
    std::function<void(InputArray image, OutputArray first, OutputArray second, bool isBad)> run;
};

template <typename Options>
Options withFault(int Options::*member, bool isBad)
{
    Options options;
    if (isBad)
        options.*member = -7;
    return options;
}

const Operation operations[] = {
    {"labelWithStats",
     [](InputArray image, OutputArray labels, OutputArray stats, bool isBad) {
         xaccel::connectedComponentsWithStats(image, labels, stats, noArray(), isBad ? 6 : 8);
     }},
    {"labelAsync",
     [](InputArray image, OutputArray labels, OutputArray count, bool isBad) {
         xaccel::labelAsync(image, labels, count, withFault(&xaccel::LabelOptions::minArea, isBad));
     }},
    {"distanceWithNearest",
     [](InputArray image, OutputArray distances, OutputArray nearest, bool isBad) {
         xaccel::DistanceOptions options;
         options.dtype = CV_8U;
         options.maxDistance = isBad ? -1 : 9;
         xaccel::distanceWithNearest(image, distances, nearest, options);
     }},
    {"superpixelsAsync",
     [](InputArray image, OutputArray labels, OutputArray count, bool isBad) {
         xaccel::superpixelsAsync(image, labels, count, noArray(),
                                  withFault(&xaccel::SuperpixelsOptions::size, isBad));
     }},
    {"stereoWithConfidence",
     [](InputArray image, OutputArray disparity, OutputArray confidence, bool isBad) {
         xaccel::stereoWithConfidence(image, image, disparity, confidence,
                                      withFault(&xaccel::StereoOptions::levels, isBad));
     }}};

class Xaccel_Outputs : public RouteTest {
protected:
    // Calls `check` with each operation, and its two results for `image`.
    void forEachOperation(const std::function<void(const Operation&, Mat, Mat)>& check) const
    {
        for (const Operation& operation : operations) {
            SCOPED_TRACE(operation.name);
            Mat first, second;
            operation.run(image, first, second, false);
            check(operation, first, second);
        }
    }

    const Mat image = noise({45, 31}, 3);
};

TEST_P(Xaccel_Outputs, are_untouched_by_a_refusal)
{
    forEachOperation([&](const Operation& operation, const Mat& fitting, const Mat& alsoFitting) {
        const Mat other(3, 4, CV_16SC2, Scalar::all(7));
        for (const bool fit : {false, true}) {
            const Mat before[] = {fit ? Mat(fitting + 1) : other,
                                  fit ? Mat(alsoFitting + 1) : other};
            Array outputs[] = {array(before[0]), array(before[1])};
            const void* storage[] = {outputs[0].storage(), outputs[1].storage()};
            EXPECT_THROW(
                operation.run(array(image).get(), outputs[0].get(), outputs[1].get(), true),
                cv::Exception);
            for (const int i : {0, 1}) {
                EXPECT_EQ(storage[i], outputs[i].storage());
                EXPECT_TRUE(sameBits(outputs[i].download(), before[i]));
            }
        }
    });
}

TEST_P(Xaccel_Outputs, are_reallocated_only_if_they_do_not_fit)
{
    forEachOperation([&](const Operation& operation, const Mat& expected, const Mat& alsoExpected) {
        Array fitting = array(expected + 1), other = array(Mat::zeros(3, 4, CV_16SC2));
        const void* storage = fitting.storage();
        operation.run(array(image).get(), fitting.get(), other.get(), false);
        EXPECT_EQ(storage, fitting.storage());
        EXPECT_TRUE(sameBits(fitting.download(), expected));
        EXPECT_TRUE(sameBits(other.download(), alsoExpected));
    });
}

TEST_P(Xaccel_Outputs, may_be_the_input)
{
    forEachOperation([&](const Operation& operation, const Mat& first, const Mat& second) {
        Array both = array(image), other = array();
        const void* storage = both.storage();
        operation.run(both.get(), both.get(), other.get(), false);
        EXPECT_TRUE(sameBits(both.download(), first));
        EXPECT_EQ(first.type() == image.type(), storage == both.storage());
        both = array(image);
        operation.run(both.get(), other.get(), both.get(), false);
        EXPECT_TRUE(sameBits(both.download(), second));
        EXPECT_TRUE(sameBits(other.download(), first));
    });
}

// So many components that the tables need a second pass, which must still see the image.
TEST_P(Xaccel_Outputs, labels_replace_an_image_of_their_type)
{
    const Mat_<int> values = noise({200, 150}, 9);
    xaccel::LabelOptions options;
    options.byValue = true;
    Mat labels, stats;
    xaccel::labelWithStats(values, labels, stats, noArray(), noArray(), noArray(), noArray(),
                           options);
    Array both = array(values), table = array();
    xaccel::labelWithStats(both.get(), both.get(), table.get(), noArray(), noArray(), noArray(),
                           noArray(), options);
    EXPECT_TRUE(sameBits(both.download(), labels));
    EXPECT_TRUE(sameBits(table.download(), stats));
}

TEST_P(Xaccel_Outputs, must_be_different_arrays)
{
    for (const Operation& operation : operations) {
        Array twice = array();
        EXPECT_TRUE(
            refused([&] { operation.run(array(image).get(), twice.get(), twice.get(), false); },
                    "another output"));
        EXPECT_TRUE(twice.get().empty());
    }
}

TEST_P(Xaccel_Outputs, of_minmax_follow_the_same_rules)
{
    Array both = array(image);
    EXPECT_THROW(xaccel::minmaxAsync(both.get(), both.get(), Mat::ones(2, 2, CV_8U)),
                 cv::Exception);
    EXPECT_TRUE(sameBits(both.download(), image));
    xaccel::minmaxAsync(both.get(), both.get());
    EXPECT_EQ(2, both.download().ptr<xa_minmax_result>()->max.value);
}

INSTANTIATE_TEST_CASE_P(, Xaccel_Outputs, testing::ValuesIn(allRoutes()));

TEST(Xaccel_OutputKinds, that_cannot_hold_the_result_are_refused_first)
{
    const Mat image = noise({45, 31}, 2);
    Mat labels;
    Mat1b bytes;
    std::vector<int> line;
    const Mat small(2, 2, CV_32S);
    EXPECT_TRUE(refused([&] { xaccel::labelWithStats(image, labels, bytes, noArray()); },
                        "stats must be an array that can become CV_32SC1"));
    EXPECT_TRUE(refused([&] { xaccel::distanceWithNearest(image, labels, line); }, "45x31"));
    EXPECT_TRUE(refused([&] { xaccel::distanceWithNearest(image, labels, small); }, "45x31"));
    EXPECT_TRUE(labels.empty());
}

TEST(Xaccel_OutputKinds, include_vectors_and_parts_of_an_image)
{
    std::vector<int> labels;
    EXPECT_EQ(2, xaccel::label(std::vector<uchar>{1, 0, 1, 1}, labels));
    EXPECT_EQ(std::vector<int>({1, 0, 2, 2}), labels);

    Mat1b row({1, 6}, {0, 9, 9, 9, 9, 9});
    xaccel::distanceTransform(row.colRange(0, 3), row.colRange(3, 6), DIST_L1, 3, CV_8U);
    EXPECT_TRUE(sameBits(row, Mat1b({1, 6}, {0, 9, 9, 0, 1, 2})));
    EXPECT_TRUE(refused(
        [&] {
            xaccel::distanceTransform(row.colRange(0, 3), row.colRange(1, 4), DIST_L1, 3, CV_8U);
        },
        "must not overlap"));
}

// No machine has room for the outputs, and the image's pixels are never read.
TEST(Xaccel_OutputKinds, a_size_past_the_limit_is_named_rather_than_the_memory)
{
    uchar pixel = 0;
    const Mat huge(1 << 22, 1 << 22, CV_8U, &pixel);
    Mat result;
    EXPECT_TRUE(refused([&] { xaccel::label(huge, result); }, "past the limit"));
    EXPECT_TRUE(refused([&] { xaccel::distance(huge, result); }, "past the limit"));
    EXPECT_TRUE(refused([&] { xaccel::minmax(huge); }, "past the limit"));
    EXPECT_TRUE(refused([&] { xaccel::superpixels(huge, result); }, "past the limit"));
    EXPECT_TRUE(refused([&] { xaccel::stereo(huge, huge, result); }, "past the limit"));
    EXPECT_TRUE(result.empty());
}

} // namespace
} // namespace opencv_test
