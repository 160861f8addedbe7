// A user's C++ program: each operation of cv::xaccel, against OpenCV's answer or a known one.
// With the argument `cuda` it runs on the GPU, or says why there is none.
#include <opencv2/imgproc.hpp>
#include <opencv2/xaccel.hpp>
#include <opencv2/xaccel/xaccel_c.h>

#include <iostream>
#include <string>

namespace {

cv::Mat noise()
{
    cv::Mat image(64, 96, CV_8UC1);
    cv::randu(image, 0, 256);
    return image;
}

void checkLabel()
{
    const cv::Mat mask = noise() > 160;
    cv::Mat labels, expected;
    const int count = cv::xaccel::connectedComponents(mask, labels);
    CV_Assert(count == cv::connectedComponents(mask, expected, 8, CV_32S, cv::CCL_WU));
    CV_Assert(cv::norm(labels, expected, cv::NORM_INF) == 0);
}

void checkDistance()
{
    cv::Mat mask = cv::Mat::ones(64, 96, CV_8UC1), distances;
    mask.at<uchar>(10, 10) = 0;
    cv::xaccel::distance(mask, distances);
    CV_Assert(distances.at<float>(10, 10) == 0 && distances.at<float>(40, 50) == 50);
}

// Channels are among the bits of a type that OpenCV 5 moved.
void checkMinmax()
{
    cv::Mat image(64, 96, CV_32FC3, cv::Scalar(1, 2, 3));
    image.at<cv::Vec3f>(50, 60)[2] = 7;
    const std::vector<cv::xaccel::Extrema> channels = cv::xaccel::minmax(image);
    CV_Assert(channels.size() == 3 && channels[1].maxVal == 2);
    CV_Assert(channels[2].maxVal == 7 && channels[2].maxLoc == cv::Point(60, 50));
#if CV_VERSION_MAJOR >= 5
    cv::Mat halves;
    cv::Mat(cv::Mat_<float>({1, 3}, {0.5F, -0x1p100F, 3})).convertTo(halves, CV_16BF);
    double least = 0, greatest = 0;
    cv::Point at;
    cv::xaccel::minMaxLoc(halves, &least, &greatest, &at);
    CV_Assert(least == -0x1p100 && greatest == 3 && at == cv::Point(1, 0));
#endif
}

void checkSuperpixels()
{
    const int edge = 37;
    cv::Mat image(64, 96, CV_8UC3, cv::Scalar(200, 30, 30)), labels;
    image.colRange(0, edge) = cv::Scalar(30, 30, 200);
    const auto superpixels = cv::xaccel::Superpixels::create();
    superpixels->iterate(image);
    superpixels->getLabels(labels);
    CV_Assert(cv::countNonZero(labels.col(edge - 1) == labels.col(edge)) == 0);
}

// The cast needs the class's type information to be exported.
void checkStereo()
{
    const int shift = 5;
    const cv::Mat scene = noise();
    const cv::Ptr<cv::StereoMatcher> matcher = cv::xaccel::createStereoConstantSpaceBP(16);
    CV_Assert(matcher.dynamicCast<cv::xaccel::StereoConstantSpaceBP>());
    cv::Mat disparity;
    matcher->compute(scene.colRange(0, scene.cols - shift), scene.colRange(shift, scene.cols),
                     disparity);
    CV_Assert(cvRound(disparity.at<short>(32, 48) / 16.0) == shift);
}

void checkRefusal()
{
    try {
        cv::Mat labels;
        cv::xaccel::connectedComponents(noise(), labels, 5);
    } catch (const cv::Exception& error) {
        CV_Assert(error.err.find("connectivity") != std::string::npos);
        return;
    }
    CV_Error(cv::Error::StsError, "a connectivity of 5 was accepted");
}

} // namespace

int main(int argc, char** argv)
{
    const bool cuda = argc > 1 && std::string(argv[1]) == "cuda";
    const int device = cuda ? cv::xaccel::DEVICE_CUDA : cv::xaccel::DEVICE_CPU;
    if (!cv::xaccel::haveDevice(device)) {
        std::cout << "no device: " << cv::xaccel::describeDevice(device) << '\n';
        return 0;
    }
    cv::xaccel::setDevice(device);
    checkRefusal();
    checkLabel();
    checkDistance();
    checkMinmax();
    checkSuperpixels();
    checkStereo();
    std::cout << "correct on " << xa_device_name(xaGetLastDevice()) << '\n';
}
