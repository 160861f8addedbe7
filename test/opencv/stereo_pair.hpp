// A made-up stereo pair, for the accuracy tests, the perf tests and the benchmark.
#ifndef OPENCV_XACCEL_TEST_STEREO_PAIR_HPP
#define OPENCV_XACCEL_TEST_STEREO_PAIR_HPP

#include <opencv2/imgproc.hpp>

namespace opencv_test {

// Textured boards in front of a wall, at disparities below `range`, with a little noise.
struct StereoPair {
    cv::Mat left, right;
    cv::Mat truth; // CV_32FC1

    StereoPair(cv::Size size, int channels, int range, int boards = 3, int seed = 0)
        : left(size, CV_8UC(channels)), right(size, CV_8UC(channels)), truth(size, CV_32F)
    {
        cv::RNG random(seed + 1);
        addBoard({0, 0, size.width + range, size.height}, range / 8, random);
        for (int i = 1; i <= boards; i++) {
            const cv::Point corner = {random.uniform(0, size.width),
                                      random.uniform(0, size.height)};
            addBoard({corner, size / random.uniform(3, 8)}, range / 8 + range * i / (2 * boards),
                     random);
        }
        cv::Mat noise(size, left.type());
        random.fill(noise, cv::RNG::UNIFORM, 0, 4);
        right += noise;
    }

private:
    void addBoard(cv::Rect board, int disparity, cv::RNG& random)
    {
        cv::Mat texture(board.size(), left.type());
        const int darkest = random.uniform(0, 190);
        random.fill(texture, cv::RNG::UNIFORM, darkest, darkest + 60);
        cv::blur(texture, texture, {3, 3});
        paste(texture, left, board);
        paste(texture, right, board - cv::Point(disparity, 0));
        truth(board & cv::Rect({}, truth.size())) = disparity;
    }

    static void paste(const cv::Mat& texture, cv::Mat& image, cv::Rect place)
    {
        const cv::Rect seen = place & cv::Rect({}, image.size());
        if (!seen.empty())
            texture(seen - place.tl()).copyTo(image(seen));
    }
};

} // namespace opencv_test

#endif
