// A stand-in for a photograph, for the accuracy tests, the perf tests and the benchmark.
#ifndef OPENCV_XACCEL_TEST_SUPERPIXELS_SCENE_HPP
#define OPENCV_XACCEL_TEST_SUPERPIXELS_SCENE_HPP

#include <opencv2/imgproc.hpp>

// CV_8UC3: overlapping discs of many sizes, under noise.
inline cv::Mat superpixelScene(cv::Size size, int seed = 0)
{
    cv::RNG random(seed + 1);
    cv::Mat scene(size, CV_8UC3, cv::Scalar::all(128)), noise(size, CV_8UC3);
    for (int disc = 0; disc < size.area() / 500; disc++) {
        cv::Vec2i centre;
        cv::Vec3b colour;
        random.fill(centre, cv::RNG::UNIFORM, 0, 1 << 16);
        random.fill(colour, cv::RNG::UNIFORM, 0, 230);
        cv::circle(scene, {centre[0] % size.width, centre[1] % size.height},
                   60 / random.uniform(1, 12), colour, cv::FILLED, cv::LINE_AA);
    }
    random.fill(noise, cv::RNG::UNIFORM, 0, 12);
    return scene + noise;
}

#endif
