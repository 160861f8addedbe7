// How the wrappers read a CvMat or an IplImage, whatever the operation.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

class Xaccel_CvArr : public RouteTest {
protected:
    void TearDown() override
    {
        EXPECT_EQ(0, countNonZero(labels != 77));
        RouteTest::TearDown();
    }

    xa_status label(const CvArr* image) { return xaConnectedComponents(image, &out, 8, nullptr); }

    const Mat mask{6, 8, CV_8UC1, Scalar(1)}, color{6, 8, CV_8UC3, Scalar::all(1)};
    const Mat labels{6, 8, CV_32S, Scalar(77)};
    CvMat out = cvMat(labels);
};

template <typename Header>
struct Fault {
    int Header::*field;
    std::vector<int> values;
    const char* words;
};

TEST_P(Xaccel_CvArr, refuses_what_is_neither)
{
    alignas(CvMat) const int zeros[64] = {};
    EXPECT_TRUE(refused(label(zeros), "image must be a CvMat or an IplImage"));
    EXPECT_TRUE(refused(label(&mask), "image must be a CvMat or an IplImage"));
    EXPECT_TRUE(refused(label(nullptr), "image must not be null"));
}

TEST_P(Xaccel_CvArr, refuses_each_bad_field_of_a_matrix)
{
    const Fault<CvMat> faults[] = {{&CvMat::type, {0, 0x42430000, 0x42440000}, "must be a CvMat"},
                                   {&CvMat::type, {0x42421000, 0x42422000}, "unknown CvMat type"},
                                   {&CvMat::step, {7, 0, -8, INT_MIN}, "the step of image"},
                                   {&CvMat::cols, {9, INT_MAX}, "the step of image"},
                                   {&CvMat::cols, {0, -8, INT_MIN}, "must have pixels"},
                                   {&CvMat::rows, {0, -6, INT_MIN}, "must have pixels"}};
    for (const Fault<CvMat>& fault : faults)
        for (const int value : fault.values) {
            CvMat image = cvMat(mask);
            image.*fault.field = value;
            EXPECT_TRUE(refused(label(&image), fault.words)) << value;
        }
    CvMat image = cvMat(mask);
    image.data.ptr = nullptr;
    EXPECT_TRUE(refused(label(&image), "without data"));
}

TEST_P(Xaccel_CvArr, refuses_each_bad_field_of_an_image)
{
    const Fault<IplImage> faults[] = {
        {&IplImage::nSize, {0, 112, 143}, "must be a CvMat or an IplImage"},
        {&IplImage::nChannels, {0, 5, -1}, "nChannels"},
        {&IplImage::depth, {0, 1, 7, INT_MIN + 64}, "depth"},
        {&IplImage::dataOrder, {1, 2, -1}, "dataOrder"},
        {&IplImage::origin, {2, -1}, "origin"},
        {&IplImage::width, {0, -8, INT_MIN}, "must have pixels"},
        {&IplImage::width, {9, INT_MAX}, "widthStep"},
        {&IplImage::height, {0, -6}, "must have pixels"},
        {&IplImage::height, {7, INT_MAX}, "imageSize"},
        {&IplImage::imageSize, {0, 143, -144}, "imageSize"},
        {&IplImage::widthStep, {23, 0, -24}, "widthStep"}};
    for (const Fault<IplImage>& fault : faults)
        for (const int value : fault.values) {
            IplImage image = cvIplImage(color);
            image.*fault.field = value;
            EXPECT_TRUE(refused(label(&image), fault.words)) << value;
        }
    IplImage masked = cvIplImage(mask), tiled = masked, empty = masked;
    masked.maskROI = &tiled;
    tiled.tileInfo = reinterpret_cast<decltype(tiled.tileInfo)>(&masked);
    empty.imageData = nullptr;
    EXPECT_TRUE(refused(label(&masked), "maskROI"));
    EXPECT_TRUE(refused(label(&tiled), "tileInfo"));
    EXPECT_TRUE(refused(label(&empty), "without data"));
}

TEST_P(Xaccel_CvArr, refuses_each_bad_field_of_a_roi)
{
    const Fault<IplROI> faults[] = {{&IplROI::coi, {-1, 4}, "the COI of image"},
                                    {&IplROI::xOffset, {-1, 1, INT_MAX}, "the ROI of image"},
                                    {&IplROI::yOffset, {-1, 1, INT_MAX}, "the ROI of image"},
                                    {&IplROI::width, {0, -1, 9, INT_MAX}, "the ROI of image"},
                                    {&IplROI::height, {0, -1, 7, INT_MAX}, "the ROI of image"},
                                    {&IplROI::height, {5}, "labels must be 8x5"}};
    for (const Fault<IplROI>& fault : faults)
        for (const int value : fault.values) {
            IplROI roi = {1, 0, 0, 8, 6};
            IplImage image = cvIplImage(color);
            image.roi = &roi;
            roi.*fault.field = value;
            EXPECT_TRUE(refused(label(&image), fault.words)) << value;
        }
}

TEST_P(Xaccel_CvArr, refuses_an_output_that_overlaps_an_input)
{
    const CvMat within = cvMat(Mat(6, 8, CV_8U, labels.data + 100));
    EXPECT_TRUE(refused(label(&out), "image and labels must not overlap"));
    EXPECT_TRUE(refused(label(&within), "image and labels must not overlap"));
    EXPECT_TRUE(refused(xaDistance(&within, nullptr, &out, nullptr), "must not overlap"));
    EXPECT_TRUE(refused(xaSuperpixels(&within, nullptr, nullptr, nullptr, &out, nullptr, nullptr),
                        "must not overlap"));
    CvMat floats = cvMat(Mat(6, 8, CV_32F, labels.data));
    EXPECT_TRUE(refused(xaStereo(&within, &within, nullptr, &floats, nullptr), "must not overlap"));

    IplROI roi = {2, 0, 0, 8, 6};
    IplImage channel = cvIplImage(Mat(6, 8, CV_8UC4, labels.data));
    channel.roi = &roi;
    EXPECT_TRUE(refused(label(&channel), "image and labels must not overlap"));
    const CvMat image = cvMat(mask);
    EXPECT_TRUE(refused(xaDistance(&image, nullptr, &channel, nullptr), "must have no COI"));
}

// The two ways in which C programs make a header for a part of an image.
TEST_P(Xaccel_CvArr, takes_a_borrowed_step_and_a_row_without_one)
{
    Mat1b parent = Mat1b::zeros(6, 8);
    parent(2, 3) = 9;
    IplImage part = cvIplImage(Mat(3, 4, CV_8U, parent.data));
    part.widthStep = 8;
    CvMat row = cvMat(parent.row(2));
    row.step = 0;
    CvPoint inPart = {}, inRow = {};
    EXPECT_EQ(XA_OK, xaMinMaxLoc(&part, nullptr, nullptr, nullptr, &inPart, nullptr));
    EXPECT_EQ(XA_OK, xaMinMaxLoc(&row, nullptr, nullptr, nullptr, &inRow));
    EXPECT_EQ(Vec4i(3, 2, 3, 0), Vec4i(inPart.x, inPart.y, inRow.x, inRow.y));
    EXPECT_EQ(static_cast<int>(GetParam().device), xaGetLastDevice());
}

INSTANTIATE_TEST_CASE_P(, Xaccel_CvArr, testing::ValuesIn(hostRoutes()));

} // namespace
} // namespace opencv_test
