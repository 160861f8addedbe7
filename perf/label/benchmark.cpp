// Labelling beside OpenCV's BKE, NPP and CV-CUDA on the GPU, and beside OpenCV on the CPU.
#include "../benchmark/benchmark.hpp"

#include <opencv2/cudaimgproc.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <nppi_filtering_functions.h>

namespace benchmark {
namespace {

namespace xaccel = cv::xaccel;
using cv::cuda::GpuMat;

const cv::Size uhd(3840, 2160), huge(8192, 8192);

// The images that calls take turns among: `rotation` of noise, or one of anything else.
struct Input {
    std::string name;
    std::vector<cv::Mat> images;
};

Input noiseInput(cv::Size size, double probability, int cell)
{
    Input input = {nameOf(size) + cv::format(", %.3g%% noise, %d px", 100 * probability, cell),
                   std::vector<cv::Mat>(rotation)};
    cv::parallel_for_({0, rotation}, [&](const cv::Range& seeds) {
        for (int seed = seeds.start; seed < seeds.end; seed++)
            input.images[seed] = noise(size, probability, cell, seed);
    });
    return input;
}

std::vector<Input> labelSet(std::initializer_list<cv::Size> sizes)
{
    std::vector<Input> inputs;
    for (const cv::Size size : sizes)
        for (const int cell : {1, 4, 16})
            inputs.push_back(noiseInput(size, 0.5, cell));
    for (const NamedImage& page : dataImages("masks/doc_*.png", cv::IMREAD_GRAYSCALE))
        inputs.push_back({page.name, {page.image}});
    return inputs;
}

// Nested rings, each cut below its top left corner and bridged there to the next.
cv::Mat spiral(cv::Size size)
{
    cv::Mat image(size, CV_8U);
    image.forEach<uchar>([size](uchar& pixel, const int* at) {
        const int y = at[0], x = at[1];
        const int ring = std::min({x, y, size.width - 1 - x, size.height - 1 - y});
        pixel = (ring % 2 == 0) != (x == ring && y == x + 1) ? 255 : 0;
    });
    return image;
}

// Two paths that wind down side by side, and meet only in the last row.
cv::Mat twoSnakes(cv::Size size)
{
    cv::Mat image(size, CV_8U);
    image.forEach<uchar>([size](uchar& pixel, const int* at) {
        const int y = at[0], x = at[1] % (size.width / 2), last = size.width / 2 - 2;
        const bool isOnPath = y % 2 == 0 ? x <= last : x == (y % 4 == 1 ? 0 : last);
        pixel = isOnPath || y == size.height - 1 ? 255 : 0;
    });
    return image;
}

std::vector<Input> hardSet(int connectivity)
{
    const double percolation = connectivity == 4 ? 0.5927 : 0.4073;
    const cv::Mat_<uchar> square({2, 2}, {255, 0, 0, 255});
    return {{"spiral", {spiral(uhd)}},
            {"two snakes", {twoSnakes(uhd)}},
            {"checkerboard", {cv::repeat(square, uhd.height / 2, uhd.width / 2)}},
            {"one full component", {cv::Mat(uhd, CV_8U, cv::Scalar(255))}},
            noiseInput(uhd, percolation, 1)};
}

// An input on the GPU, with room for its labels.
struct DeviceInput {
    explicit DeviceInput(const Input& input)
        : name(input.name), host(input.images[0]), images(input.images.begin(), input.images.end()),
          labels(cv::cuda::createContinuous(host.size(), CV_32S)), // NPP allows no padding
          floorMs(timeFloor(host.total(), host.total() * sizeof(int)))
    {
    }

    const GpuMat& image(int turn) const { return images[turn % images.size()]; }

    std::string name;
    cv::Mat host;
    std::vector<GpuMat> images;
    GpuMat labels;
    double floorMs;
};

struct Task {
    std::string title;
    xaccel::LabelOptions options;
    bool counts, measures;
};

// Checks the task's result against the CPU's, and times it.
double timeOurs(const Task& task, DeviceInput& input)
{
    cv::Mat expectedLabels, expectedStats, expectedCentroids;
    int components = 0;
    onDevice(xaccel::DEVICE_CPU, [&] {
        components = task.measures
                         ? xaccel::labelWithStats(input.host, expectedLabels, expectedStats,
                                                  expectedCentroids, cv::noArray(), cv::noArray(),
                                                  cv::noArray(), task.options)
                         : xaccel::label(input.host, expectedLabels, task.options);
    });
    const int capacity = 2 * components + 1; // enough for the other images of the rotation too
    GpuMat count, stats, centroids;
    const Work ours = [&](int turn) {
        if (task.measures)
            xaccel::labelWithStatsAsync(input.image(turn), input.labels, count, capacity, stats,
                                        centroids, cv::noArray(), cv::noArray(), cv::noArray(),
                                        task.options);
        else
            xaccel::labelAsync(input.image(turn), input.labels,
                               task.counts ? count : cv::_OutputArray(), task.options);
    };
    input.labels.setTo(-1);
    ours(0);
    requireSame(input.labels, expectedLabels, "labels of " + input.name);
    if (task.counts)
        requireSame(count, cv::Mat_<int>({1, 2}, {components, 0}), "count of " + input.name);
    if (task.measures) {
        requireSame(stats.rowRange(0, components + 1), expectedStats, "stats of " + input.name);
        requireSame(centroids.rowRange(0, components + 1), expectedCentroids,
                    "centroids of " + input.name);
    }
    return timeGpu(ours);
}

double timeBke(const DeviceInput& input)
{
    GpuMat labels(input.host.size(), CV_32S);
    return timeGpu([&](int turn) { cv::cuda::connectedComponents(input.image(turn), labels); });
}

double timeNpp(DeviceInput& input)
{
    const NppiSize size = {input.host.cols, input.host.rows};
    const NppStreamContext context = nppContext();
    int bytes = 0;
    nppiLabelMarkersUFGetBufferSize_32u_C1R(size, &bytes);
    const GpuMat buffer(1, bytes, CV_8U);
    return timeGpu([&](int turn) {
        const GpuMat& image = input.image(turn);
        const NppStatus status = nppiLabelMarkersUF_8u32u_C1R_Ctx(
            image.data, static_cast<int>(image.step), input.labels.ptr<Npp32u>(),
            static_cast<int>(input.labels.step), size, nppiNormL1, buffer.data, context);
        CV_Assert(status == NPP_SUCCESS);
    });
}

void compareOnGpu(const Task& task, std::vector<DeviceInput>& inputs)
{
    const bool byValue = task.options.byValue;
    Table table("Labels on the GPU: " + task.title, byValue ? "NPP" : "OpenCV's BKE");
    for (DeviceInput& input : inputs) {
        const double ours = timeOurs(task, input);
        table.add(input.name, ours, byValue ? timeNpp(input) : timeBke(input), input.floorMs);
    }
}

void compareWithFineNoise(const Task& task, DeviceInput& fineNoise)
{
    const double usual = timeOurs(task, fineNoise);
    Table table("Hard patterns at " + nameOf(uhd) + ": " + task.title, "xaccel on 1 px noise");
    for (const Input& pattern : hardSet(task.options.connectivity)) {
        DeviceInput input(pattern);
        table.add(input.name, timeOurs(task, input), usual, input.floorMs);
    }
}

void compareOnCpu(const std::vector<Input>& inputs, bool measures)
{
    Table table(cv::format("Labels%s on the CPU, 8-connected, threads: %d",
                           measures ? " with statistics" : "", cv::getNumThreads()),
                "OpenCV");
    for (const Input& input : inputs) {
        cv::Mat labels, stats, centroids, expectedLabels, expectedStats, expectedCentroids;
        const auto image = [&](int turn) { return input.images[turn % input.images.size()]; };
        const Work ours = [&](int turn) {
            measures ? xaccel::connectedComponentsWithStats(image(turn), labels, stats, centroids)
                     : xaccel::connectedComponents(image(turn), labels);
        };
        const Work peer = [&](int turn) {
            measures ? cv::connectedComponentsWithStats(image(turn), labels, stats, centroids)
                     : cv::connectedComponents(image(turn), labels);
        };
        ours(0);
        if (measures) {
            cv::connectedComponentsWithStats(image(0), expectedLabels, expectedStats,
                                             expectedCentroids, 8, CV_32S, cv::CCL_WU);
            requireSame(stats, expectedStats, "stats of " + input.name);
            requireSame(centroids, expectedCentroids, "centroids of " + input.name);
        } else {
            cv::connectedComponents(image(0), expectedLabels, 8, CV_32S, cv::CCL_WU);
        }
        requireSame(labels, expectedLabels, "labels of " + input.name);
        const double oursMs = timeHost(ours);
        table.add(input.name, oursMs, timeHost(peer));
    }
}

} // namespace

void labelGpu()
{
    xaccel::LabelOptions firstPixel;
    firstPixel.numbering = xaccel::NUMBERING_FIRST_PIXEL;
    const Task byValue = {"by value, 4-connected, first-pixel labels",
                          xaccel::LabelOptions::forMethod(xaccel::LABEL_AUTO), false, false};
    const Task tasks[] = {{"mask, 8-connected, first-pixel labels", firstPixel, false, false},
                          {"mask, 8-connected, consecutive, with the count", {}, true, false},
                          {"mask, 8-connected, consecutive, with statistics", {}, true, true},
                          byValue};
    const std::vector<Input> set = labelSet({uhd, huge});
    std::vector<DeviceInput> inputs(set.begin(), set.end());
    for (const Task& task : tasks)
        compareOnGpu(task, inputs);
    for (const Task& task : tasks)
        compareWithFineNoise(task, inputs.front());
}

void labelCpu()
{
    const std::vector<Input> inputs = labelSet({uhd});
    const int allThreads = cv::getNumThreads();
    for (const int threads : {1, allThreads}) {
        cv::setNumThreads(threads);
        onDevice(xaccel::DEVICE_CPU, [&] {
            compareOnCpu(inputs, false);
            compareOnCpu(inputs, true);
        });
    }
}

} // namespace benchmark
