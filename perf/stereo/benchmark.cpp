// Stereo beside belief propagation and semi-global matching, on the GPU and on the CPU.
#include "../benchmark/benchmark.hpp"

#include "../../test/opencv/stereo_pair.hpp"

#include <opencv2/calib3d.hpp>
#include <opencv2/cudastereo.hpp>
#include <opencv2/imgcodecs.hpp>

namespace benchmark {
namespace {

struct Problem {
    cv::Size size;
    int range;
    double libSgmMs; // with 4 paths and subpixel, on an H100; it is in no package, so not run here
};

const Problem problems[] = {{{1024, 440}, 128, 1.13},
                            {{1024, 440}, 256, 1.45},
                            {{1920, 1080}, 128, 2.67},
                            {{1920, 1080}, 256, 3.87}};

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

using PeerTime = std::function<double(const Problem&, const Pair&)>;

void compareOnGpu(const std::string& title, const std::string& peer, const PeerTime& timePeer)
{
    Table table("Stereo, against " + title, peer);
    for (const Problem& problem : problems) {
        const Pair pair = pairFor(problem);
        const auto ours = cv::xaccel::createStereoConstantSpaceBP(problem.range);
        cv::Mat expected;
        onDevice(cv::xaccel::DEVICE_CPU, [&] { ours->compute(pair.left, pair.right, expected); });
        cv::cuda::GpuMat disparity;
        const double oursMs = timeOnGpu(*ours, pair, disparity);
        requireSame(disparity, expected, "stereo, " + pair.name);
        const size_t pixels = pair.left.total();
        table.add(pair.name, oursMs, timePeer(problem, pair),
                  timeFloor(2 * pixels, sizeof(int16_t) * pixels));
    }
}

double timeCudaBp(const Problem& problem, const Pair& pair)
{
    cv::cuda::GpuMat disparity;
    const auto matcher = cv::cuda::createStereoConstantSpaceBP(problem.range, 8, 4, 4, CV_16S);
    return timeOnGpu(*matcher, pair, disparity);
}

double timeCudaSgm(const Problem& problem, const Pair& pair)
{
    cv::cuda::GpuMat disparity;
    return timeOnGpu(*cv::cuda::createStereoSGM(0, problem.range), pair, disparity);
}

// The fastest mode, with the settings for road scenes of perf/python/stereo_quality.py.
double timeSgbm(const Problem& problem, const Pair& pair)
{
    constexpr int block = 7;
    const auto sgbm = cv::StereoSGBM::create(0, problem.range, block);
    sgbm->setMode(cv::StereoSGBM::MODE_SGBM_3WAY);
    sgbm->setP1(12 * block * block);
    sgbm->setP2(64 * block * block);
    sgbm->setPreFilterCap(31);
    sgbm->setUniquenessRatio(0);
    sgbm->setDisp12MaxDiff(1);
    sgbm->setSpeckleWindowSize(400);
    sgbm->setSpeckleRange(1);
    // SGBM leaves out the first `range` columns. Padded, it answers for the same pixels as we do.
    cv::Mat left, right, disparity;
    cv::copyMakeBorder(pair.left, left, 0, 0, problem.range, 0, cv::BORDER_REPLICATE);
    cv::copyMakeBorder(pair.right, right, 0, 0, problem.range, 0, cv::BORDER_REPLICATE);
    return timeHost([&](int) { sgbm->compute(left, right, disparity); });
}

// The reference is slow, so the result is checked on a part of the pair.
double timeOursOnCpu(const Problem& problem, const Pair& pair)
{
    const auto ours = cv::xaccel::createStereoConstantSpaceBP(problem.range);
    const cv::Rect part(0, 0, 640, 120);
    cv::Mat disparity, expected;
    onDevice(cv::xaccel::DEVICE_REFERENCE,
             [&] { ours->compute(pair.left(part), pair.right(part), expected); });
    ours->compute(pair.left(part), pair.right(part), disparity);
    requireSame(disparity, expected, "stereo, " + pair.name);
    return timeHost([&](int) { ours->compute(pair.left, pair.right, disparity); });
}

} // namespace

void stereoGpu()
{
    compareOnGpu("cuda::StereoConstantSpaceBP with 16-bit messages", "OpenCV", timeCudaBp);
    compareOnGpu("cuda::StereoSGM", "OpenCV", timeCudaSgm);
    compareOnGpu("libSGM", recorded("libSGM"),
                 [](const Problem& problem, const Pair&) { return problem.libSgmMs; });
}

void stereoCpu()
{
    Table table("Stereo on the CPU", "StereoSGBM (3-way)");
    for (const int threads : {1, cv::getNumThreads()}) {
        cv::setNumThreads(threads);
        for (const Problem& problem : problems) {
            const Pair pair = pairFor(problem);
            const double oursMs = timeOursOnCpu(problem, pair);
            table.add(cv::format("%s, threads: %d", pair.name.c_str(), threads), oursMs,
                      timeSgbm(problem, pair));
        }
    }
}

} // namespace benchmark
