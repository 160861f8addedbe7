#include "benchmark.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

void launchFloor(const void* zeros, size_t bytesRead, void* out, size_t bytesWritten);

namespace benchmark {
namespace {

constexpr double budgetMs = 40; // for one figure
constexpr size_t fewestRuns = 5, mostRuns = 400;

cv::Mat onHost(cv::InputArray array)
{
    return array.isGpuMat() ? cv::Mat(array.getGpuMat()) : array.getMat();
}

} // namespace

double timeHost(const Work& work)
{
    using Clock = std::chrono::steady_clock;
    work(rotation - 1);
    std::vector<double> times;
    for (double spent = 0;
         times.size() < fewestRuns || (spent < budgetMs && times.size() < mostRuns);
         spent += times.back()) {
        const Clock::time_point start = Clock::now();
        work(static_cast<int>(times.size() % rotation));
        times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

double timeGpu(const Work& work)
{
    return timeHost([&](int input) {
        work(input);
        const cudaError_t result = cudaDeviceSynchronize();
        if (result != cudaSuccess)
            throw std::runtime_error(cudaGetErrorString(result));
    });
}

double timeFloor(size_t bytesRead, size_t bytesWritten)
{
    constexpr int rowBytes = 1 << 16;
    const auto buffer = [](size_t bytes) {
        return cv::cuda::createContinuous(static_cast<int>(bytes / rowBytes) + 1, rowBytes, CV_8U)
            .setTo(0);
    };
    std::vector<cv::cuda::GpuMat> inputs(rotation);
    std::generate(inputs.begin(), inputs.end(), [&] { return buffer(bytesRead); });
    const cv::cuda::GpuMat output = buffer(bytesWritten);
    return timeGpu(
        [&](int i) { launchFloor(inputs[i].data, bytesRead, output.data, bytesWritten); });
}

void onDevice(cv::xaccel::Device device, const std::function<void()>& work)
{
    const int previous = cv::xaccel::getDevice();
    cv::xaccel::setDevice(device);
    work();
    cv::xaccel::setDevice(previous);
}

void requireSame(cv::InputArray ours, cv::InputArray expected, const std::string& what)
{
    const cv::Mat a = onHost(ours), b = onHost(expected);
    bool same = !a.empty() && a.size() == b.size() && a.type() == b.type();
    for (int y = 0; same && y < a.rows; y++)
        same = std::equal(a.ptr(y), a.ptr(y) + a.cols * a.elemSize(), b.ptr(y));
    if (!same)
        throw std::runtime_error("wrong result: " + what);
}

std::string recorded(const std::string& peer)
{
    return peer + " (recorded on an H100)";
}

Table::Table(const std::string& title, const std::string& peer)
{
    std::printf(
        "\n### %s\n\n| Input | xaccel, ms | %s, ms | Ratio | Floor, ms |\n|---|--:|--:|--:|--:|\n",
        title.c_str(), peer.c_str());
}

void Table::add(const std::string& input, double oursMs, double peerMs, double floorMs)
{
    ratios_.push_back(peerMs / oursMs);
    const std::string floor = floorMs > 0 ? cv::format("%.3g", floorMs) : "";
    std::printf("| %s | %.4g | %.4g | %.2f× | %s |\n", input.c_str(), oursMs, peerMs,
                ratios_.back(), floor.c_str());
    std::fflush(stdout);
}

Table::~Table()
{
    if (ratios_.size() < 3)
        return;
    double logarithms = 0;
    for (const double ratio : ratios_)
        logarithms += std::log(ratio);
    std::printf("| **geometric mean** (least) | | | **%.2f×** (%.2f×) | |\n",
                std::exp(logarithms / static_cast<double>(ratios_.size())),
                *std::min_element(ratios_.begin(), ratios_.end()));
}

NppStreamContext nppContext()
{
    cudaDeviceProp device = {};
    NppStreamContext context = {};
    cudaGetDevice(&context.nCudaDeviceId);
    cudaGetDeviceProperties(&device, context.nCudaDeviceId);
    context.nMultiProcessorCount = device.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context.nSharedMemPerBlock = device.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = device.major;
    context.nCudaDevAttrComputeCapabilityMinor = device.minor;
    return context;
}

} // namespace benchmark
