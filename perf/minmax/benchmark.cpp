#include "../benchmark/benchmark.hpp"

#include <opencv2/core/ocl.hpp>

#include <nppi_statistics_functions.h>

#include <array>
#include <iostream>

cudaError_t cubArgMin(void* scratch, size_t& scratchBytes, const float* values, int count,
                      float* least, int* index);

namespace benchmark {
namespace {

using cv::cuda::GpuMat;

const cv::Size fullHd(1920, 1080), ultraHd(3840, 2160), huge(8192, 8192);

struct Case {
    cv::Size size;
    int depth;
    bool masked;

    std::string name() const
    {
        return nameOf(size) + (depth == CV_8U ? ", 8-bit" : ", float") + (masked ? ", masked" : "");
    }

    size_t bytes() const
    {
        return static_cast<size_t>(size.area()) * (CV_ELEM_SIZE(depth) + masked);
    }
};

std::vector<Case> casesOf(std::initializer_list<cv::Size> sizes, std::initializer_list<int> depths)
{
    std::vector<Case> cases;
    for (const int depth : depths)
        for (const bool masked : {false, true})
            for (const cv::Size size : sizes)
                cases.push_back({size, depth, masked});
    return cases;
}

struct Found {
    double low = 0, high = 0;
    cv::Point lowAt, highAt;

    cv::Mat asRow() const
    {
        return cv::Mat_<double>(
            {1, 6}, {low, high, 1. * lowAt.x, 1. * lowAt.y, 1. * highAt.x, 1. * highAt.y});
    }
};

Found ours(cv::InputArray image, cv::InputArray mask)
{
    Found found;
    cv::xaccel::minMaxLoc(image, &found.low, &found.high, &found.lowAt, &found.highAt, mask);
    return found;
}

Found openCvs(cv::InputArray image, cv::InputArray mask)
{
    Found found;
    cv::minMaxLoc(image, &found.low, &found.high, &found.lowAt, &found.highAt, mask);
    return found;
}

template <typename Matrix>
void place(const cv::Mat& host, Matrix& array)
{
    host.copyTo(array);
}

// Without gaps, as CUB needs.
void place(const cv::Mat& host, GpuMat& array)
{
    array = cv::cuda::createContinuous(host.size(), host.type());
    array.upload(host);
}

// Copies of one random image and mask, on which our result equals that of OpenCV's CPU code.
template <typename Matrix>
struct Inputs {
    std::array<Matrix, rotation> images, masks;

    explicit Inputs(const Case& wanted)
    {
        cv::Mat image(wanted.size, wanted.depth);
        cv::RNG(1).fill(image, cv::RNG::NORMAL, 128, 15);
        const cv::Mat mask = wanted.masked ? noise(wanted.size, 0.5, 4, 0) : cv::Mat();
        for (int i = 0; i < rotation; i++) {
            place(image, images[i]);
            if (wanted.masked)
                place(mask, masks[i]);
        }
        requireSame(ours(images[0], masks[0]).asRow(), openCvs(image, mask).asRow(), wanted.name());
    }
};

// One thread's floor: the C library's search for a byte that is not there.
double timeHostRead(size_t bytes)
{
    const std::vector<std::string> buffers(rotation, std::string(bytes, 'a'));
    return timeHost([&](int i) { CV_Assert(buffers[i].find('b') == std::string::npos); });
}

// With the result on the host, against cv::minMaxLoc on the same kind of array.
template <typename Matrix>
void againstOpenCv(const std::string& title, const std::vector<Case>& cases)
{
    Table table(title, "cv::minMaxLoc");
    for (const Case& wanted : cases) {
        const Inputs<Matrix> in(wanted);
        table.add(wanted.name(), timeHost([&](int i) { ours(in.images[i], in.masks[i]); }),
                  timeHost([&](int i) { openCvs(in.images[i], in.masks[i]); }),
                  std::is_same_v<Matrix, cv::UMat> ? timeFloor(wanted.bytes(), 0)
                                                   : timeHostRead(wanted.bytes()));
    }
}

double timeOursOnCuda(const Inputs<GpuMat>& in)
{
    GpuMat results;
    return timeGpu([&](int i) { cv::xaccel::minmaxAsync(in.images[i], results, in.masks[i]); });
}

double timeNpp(const Inputs<GpuMat>& in)
{
    const NppStreamContext npp = nppContext();
    const NppiSize size = {in.images[0].cols, in.images[0].rows};
    size_t plainBytes = 0, maskedBytes = 0;
    nppiMinMaxIndxGetBufferHostSize_32f_C1R_Ctx(size, &plainBytes, npp);
    nppiMinMaxIndxGetBufferHostSize_32f_C1MR_Ctx(size, &maskedBytes, npp);
    GpuMat scratch(1, static_cast<int>(std::max(plainBytes, maskedBytes)), CV_8U);
    GpuMat values(1, 2, CV_32F), places(1, 2, CV_32SC2);
    float* value = values.ptr<float>();
    NppiPoint* at = places.ptr<NppiPoint>();
    return timeGpu([&](int i) {
        const float* image = in.images[i].ptr<float>();
        const int step = static_cast<int>(in.images[i].step);
        const NppStatus status =
            in.masks[i].empty()
                ? nppiMinMaxIndx_32f_C1R_Ctx(image, step, size, value, value + 1, at, at + 1,
                                             scratch.data, npp)
                : nppiMinMaxIndx_32f_C1MR_Ctx(image, step, in.masks[i].data, size.width, size,
                                              value, value + 1, at, at + 1, scratch.data, npp);
        CV_Assert(status == NPP_SUCCESS);
    });
}

double timeCub(const Inputs<GpuMat>& in)
{
    const int count = in.images[0].size().area();
    size_t bytes = 0;
    cubArgMin(nullptr, bytes, nullptr, count, nullptr, nullptr);
    GpuMat scratch(1, static_cast<int>(bytes), CV_8U), least(1, 1, CV_32F), index(1, 1, CV_32S);
    return timeGpu([&](int i) {
        const cudaError_t result = cubArgMin(scratch.data, bytes, in.images[i].ptr<float>(), count,
                                             least.ptr<float>(), index.ptr<int>());
        CV_Assert(result == cudaSuccess);
    });
}

void againstCudaPeer(const std::string& title, const std::string& peer,
                     double (*timePeer)(const Inputs<GpuMat>&), const std::vector<Case>& cases)
{
    Table table(title, peer);
    for (const Case& wanted : cases) {
        const Inputs<GpuMat> in(wanted);
        table.add(wanted.name(), timeOursOnCuda(in), timePeer(in), timeFloor(wanted.bytes(), 0));
    }
}

} // namespace

void minMaxGpu()
{
    againstCudaPeer("CUDA, against NPP", "MinMaxIndx", timeNpp,
                    casesOf({fullHd, ultraHd, huge}, {CV_32F}));
    againstCudaPeer("CUDA, against CUB finding the minimum alone", "ArgMin", timeCub,
                    {{fullHd, CV_32F, false}, {ultraHd, CV_32F, false}, {huge, CV_32F, false}});
    const cv::ocl::Device& device = cv::ocl::Device::getDefault();
    if (!cv::ocl::useOpenCL() || !(device.type() & cv::ocl::Device::TYPE_GPU)) {
        std::cout << "\nOpenCV finds no GPU through OpenCL.\n";
        return;
    }
    againstOpenCv<cv::UMat>("OpenCL, result on the host",
                            casesOf({fullHd, ultraHd}, {CV_8U, CV_32F}));
    againstOpenCv<cv::UMat>("OpenCL, result on the host, a large image", casesOf({huge}, {CV_32F}));
}

void minMaxCpu()
{
    cv::setNumThreads(1);
    againstOpenCv<cv::Mat>("CPU, one thread", casesOf({fullHd, ultraHd}, {CV_8U, CV_32F}));
}

} // namespace benchmark
