// The exact Euclidean distance to the nearest zero, beside NPP's PBA and OpenCV's precise mask.
#include "../benchmark/benchmark.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <nppi_filtering_functions.h>

namespace benchmark {
namespace {

namespace xaccel = cv::xaccel;
using cv::cuda::GpuMat;

const cv::Size sizes[] = {{1920, 1080}, {3840, 2160}, {8192, 8192}};
const double densities[] = {0.00001, 0.001, 0.5};

NamedImage randomSites(cv::Size size, double density)
{
    return {nameOf(size) + cv::format(", %g%% sites", 100 * density), ~noise(size, density, 1, 0)};
}

std::vector<NamedImage> hardShapes(cv::Size size)
{
    const auto blank = [&](const char* shape) {
        return NamedImage{nameOf(size) + ", " + shape, cv::Mat(size, CV_8U, cv::Scalar(255))};
    };
    std::vector<NamedImage> shapes = {blank("one far site"), blank("a circle"),
                                      blank("a diagonal")};
    shapes[0].image.at<uchar>(0, 0) = 0;
    cv::circle(shapes[1].image, size / 2, size.height / 2 - 1, 0);
    cv::line(shapes[2].image, {}, {size.width - 1, size.height - 1}, 0);
    return shapes;
}

std::vector<NamedImage> bothPolarities(const std::string& pattern)
{
    std::vector<NamedImage> masks;
    for (const NamedImage& mask : dataImages(pattern, cv::IMREAD_GRAYSCALE)) {
        masks.push_back(mask);
        masks.push_back({mask.name + ", inverted", ~mask.image});
    }
    return masks;
}

void addGpuRow(Table& table, const NamedImage& input)
{
    const cv::Mat& mask = input.image;
    std::vector<GpuMat> copies(rotation);
    for (GpuMat& copy : copies) {
        cv::cuda::createContinuous(mask.size(), CV_8U, copy);
        copy.upload(mask);
    }
    GpuMat distances = cv::cuda::createContinuous(mask.size(), CV_32F);
    const Work ours = [&](int i) {
        xaccel::distanceTransform(copies[i], distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    };
    cv::Mat expected;
    onDevice(xaccel::DEVICE_CPU, [&] { xaccel::distance(mask, expected); });
    ours(0);
    requireSame(distances, expected, input.name);

    const NppiSize size = {mask.cols, mask.rows};
    const NppStreamContext context = nppContext();
    constexpr int rowBytes = 1 << 16;
    size_t bytes = 0;
    nppiDistanceTransformPBAGetBufferSize(size, &bytes);
    const GpuMat scratch =
        cv::cuda::createContinuous(static_cast<int>(bytes / rowBytes) + 1, rowBytes, CV_8U);
    const Work npp = [&](int i) {
        const NppStatus status = nppiDistanceTransformPBA_8u32f_C1R_Ctx(
            copies[i].data, mask.cols, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
            distances.ptr<float>(), static_cast<int>(distances.step), size, scratch.data, context);
        CV_CheckEQ(static_cast<int>(status), 0, "NPP failed");
    };
    table.add(input.name, timeGpu(ours), timeGpu(npp),
              timeFloor(mask.total(), mask.total() * sizeof(float)));
}

void addCpuRow(Table& table, const NamedImage& input)
{
    cv::Mat ours, theirs;
    const double oursMs = timeHost([&](int) {
        xaccel::distanceTransform(input.image, ours, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    });
    const double theirsMs = timeHost([&](int) {
        cv::distanceTransform(input.image, theirs, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    });
    // OpenCV compares in floats, so it can be slightly off.
    CV_CheckLE(cv::norm(ours, theirs, cv::NORM_INF), 0.01, "the distances differ");
    table.add(input.name, oursMs, theirsMs);
}

} // namespace

void distanceGpu()
{
    {
        Table table("Random sites", "NPP PBA");
        for (const cv::Size size : sizes)
            for (const double density : densities)
                addGpuRow(table, randomSites(size, density));
    }
    Table table("Hard shapes and real masks", "NPP PBA");
    for (const cv::Size size : sizes)
        for (const NamedImage& shape : hardShapes(size))
            addGpuRow(table, shape);
    for (const NamedImage& mask : bothPolarities("masks/*.png"))
        addGpuRow(table, mask);
}

void distanceCpu()
{
    std::vector<NamedImage> inputs = bothPolarities("masks/doc_*.png");
    for (const double density : densities)
        inputs.push_back(randomSites(sizes[1], density));
    for (const int threads : {cv::getNumThreads(), 1}) {
        cv::setNumThreads(threads);
        Table table(threads == 1 ? "CPU, one thread" : cv::format("CPU, %d threads", threads),
                    "OpenCV");
        for (const NamedImage& input : inputs)
            addCpuRow(table, input);
    }
}

} // namespace benchmark
