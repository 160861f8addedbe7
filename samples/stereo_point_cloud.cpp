// From a rectified pair to a coloured picture of its disparities and a point cloud.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/xaccel.hpp>

#include <fstream>
#include <iostream>

static void writeCloud(const std::string& path, const cv::Mat3f& points, const cv::Mat3b& colours,
                       const cv::Mat1b& wanted)
{
    std::ofstream ply(path);
    ply << "ply\nformat ascii 1.0\nelement vertex " << cv::countNonZero(wanted)
        << "\nproperty float x\nproperty float y\nproperty float z\n"
           "property uchar blue\nproperty uchar green\nproperty uchar red\nend_header\n";
    for (int y = 0; y < points.rows; y++)
        for (int x = 0; x < points.cols; x++) {
            const cv::Vec3f& point = points(y, x);
            const cv::Vec3i colour = colours(y, x);
            if (wanted(y, x))
                ply << point[0] << ' ' << point[1] << ' ' << point[2] << ' ' << colour[0] << ' '
                    << colour[1] << ' ' << colour[2] << '\n';
        }
    if (!ply.flush())
        throw std::runtime_error("cannot write " + path);
}

int main(int argc, char** argv)
try {
    if (argc != 7) {
        std::cerr << "usage: " << argv[0]
                  << " LEFT RIGHT FOCAL_LENGTH_IN_PIXELS BASELINE PICTURE CLOUD.ply\n";
        return 2;
    }
    const cv::Mat left = cv::imread(argv[1]), right = cv::imread(argv[2]);
    const double focalLength = std::stod(argv[3]), baseline = std::stod(argv[4]);

    cv::Mat1f disparity; // a float destination gets pixels
    cv::Mat confidence;
    cv::xaccel::stereoWithConfidence(left, right, disparity, confidence,
                                     cv::xaccel::StereoOptions::forSize(left.size()));

    cv::Mat picture;
    cv::normalize(disparity, picture, 0, 255, cv::NORM_MINMAX, CV_8U);
    cv::applyColorMap(picture, picture, cv::COLORMAP_TURBO);
    if (!cv::imwrite(argv[5], picture))
        throw std::runtime_error(std::string("cannot write ") + argv[5]);

    // What cv::stereoRectify gives for two like cameras that look straight ahead.
    // clang-format off
    const cv::Matx44d Q(1, 0, 0,            -left.cols / 2.0,
                        0, 1, 0,            -left.rows / 2.0,
                        0, 0, 0,            focalLength,
                        0, 0, 1 / baseline, 0);
    // clang-format on
    cv::Mat points;
    cv::reprojectImageTo3D(disparity, points, Q);
    writeCloud(argv[6], points, left, (confidence >= 128) & (disparity >= 1));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
