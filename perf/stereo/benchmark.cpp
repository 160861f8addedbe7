#include "../benchmark/benchmark.hpp"

#include "../../test/opencv/stereo_pair.hpp"

#include <opencv2/cudastereo.hpp>
#include <opencv2/imgcodecs.hpp>

namespace benchmark {
namespace {

struct Problem {
    cv::Size size;
    int range;
};

const Problem problems[] = {{{1024, 440}, 128}, {{1920, 1080}, 128}, {{1920, 1080}, 256}};

struct Pair {
    std::string name;
    cv::Mat left, right;
};

// Grey, as cv::cuda::StereoSGM takes nothing else: a photograph resized, or a made-up scene.
Pair pairFor(const Problem& problem)
{
    const std::string name =
        cv::format("%s, %d disparities", nameOf(problem.size).c_str(), problem.range);
    auto left = dataImages("stereo/motorcycle/left.png", cv::IMREAD_GRAYSCALE);
    auto right = dataImages("stereo/motorcycle/right.png", cv::IMREAD_GRAYSCALE);
    if (left.empty() || right.empty()) {
        const opencv_test::StereoPair boards(problem.size, 1, problem.range, 24);
        return {"boards, " + name, boards.left, boards.right};
    }
    Pair pair = {"motorcycle, " + name, {}, {}};
    cv::resize(left[0].image, pair.left, problem.size, 0, 0, cv::INTER_CUBIC);
    cv::resize(right[0].image, pair.right, problem.size, 0, 0, cv::INTER_CUBIC);
    return pair;
}

double timeOnGpu(cv::StereoMatcher& matcher, const Pair& pair, cv::cuda::GpuMat& disparity)
{
    std::vector<cv::cuda::GpuMat> left(rotation), right(rotation);
    for (int i = 0; i < rotation; i++) {
        left[i].upload(pair.left);
        right[i].upload(pair.right);
    }
    return timeGpu([&](int i) { matcher.compute(left[i], right[i], disparity); });
}

void compareOnGpu(const std::string& peerName,
                  const std::function<cv::Ptr<cv::StereoMatcher>(int range)>& createPeer)
{
    Table table("Stereo, against " + peerName, "OpenCV");
    for (const Problem& problem : problems) {
        const Pair pair = pairFor(problem);
        const auto ours = cv::xaccel::createStereoConstantSpaceBP(problem.range);
        cv::Mat expected;
        onDevice(cv::xaccel::DEVICE_CPU, [&] { ours->compute(pair.left, pair.right, expected); });
        cv::cuda::GpuMat disparity, theirs;
        const double oursMs = timeOnGpu(*ours, pair, disparity);
        requireSame(disparity, expected, "stereo, " + pair.name);
        const size_t pixels = pair.left.total();
        table.add(pair.name, oursMs, timeOnGpu(*createPeer(problem.range), pair, theirs),
                  timeFloor(2 * pixels, sizeof(int16_t) * pixels));
    }
}

} // namespace

void stereoGpu()
{
    compareOnGpu("cuda::StereoConstantSpaceBP with 16-bit messages", [](int range) {
        return cv::cuda::createStereoConstantSpaceBP(range, 8, 4, 4, CV_16S);
    });
    compareOnGpu("cuda::StereoSGM", [](int range) { return cv::cuda::createStereoSGM(0, range); });
}

// StereoSGBM's default mode has one thread, and takes seconds: it is timed once.
void stereoCpu()
{
    const Problem problem = {{1920, 1080}, 256};
    const Pair pair = pairFor(problem);
    cv::Mat disparity;
    cv::TickMeter sgbm;
    sgbm.start();
    cv::StereoSGBM::create(0, problem.range, 5, 200, 800)
        ->compute(pair.left, pair.right, disparity);
    sgbm.stop();

    const auto ours = cv::xaccel::createStereoConstantSpaceBP(problem.range);
    const cv::Rect part(0, 0, 640, 120);
    cv::Mat expected;
    onDevice(cv::xaccel::DEVICE_REFERENCE,
             [&] { ours->compute(pair.left(part), pair.right(part), expected); });
    Table table("Stereo on the CPU", "StereoSGBM");
    onDevice(cv::xaccel::DEVICE_CPU, [&] {
        ours->compute(pair.left(part), pair.right(part), disparity);
        requireSame(disparity, expected, "stereo, " + pair.name);
        for (const int threads : {1, cv::getNumThreads()}) {
            cv::setNumThreads(threads);
            table.add(cv::format("%s, threads: %d", pair.name.c_str(), threads),
                      timeHost([&](int) { ours->compute(pair.left, pair.right, disparity); }),
                      sgbm.getTimeMilli());
        }
    });
}

} // namespace benchmark
