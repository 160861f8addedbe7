// Finds the largest circle that fits within a mask's shapes, ignoring pinholes. Labelling, the
// distance transform and minMaxLoc follow each other on one stream, and only the answer comes back.
// The GpuMats wrap memory from cudaMalloc, so this works with an OpenCV built without CUDA.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/xaccel.hpp>

#include <cuda_runtime_api.h>

#include <cstdio>
#include <memory>

namespace {

constexpr int smallestHole = 10; // pixels
constexpr int skipped = 77;      // the exit status without a GPU

void check(cudaError_t result)
{
    if (result != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(result));
}

struct DeviceImage {
    DeviceImage(cv::Size size, int type)
    {
        void* data = nullptr;
        check(cudaMalloc(&data, static_cast<size_t>(size.area()) * CV_ELEM_SIZE(type)));
        memory.reset(data);
        mat = cv::cuda::GpuMat(size, type, data);
    }

    std::unique_ptr<void, cudaError_t (*)(void*)> memory{nullptr, cudaFree};
    cv::cuda::GpuMat mat;
};

// `outside` is continuous, and not zero outside the shapes.
xa_minmax_result farthestFromOutside(const cv::Mat& outside, cudaStream_t stream)
{
    xa_minmax_result found = {};
    DeviceImage mask(outside.size(), CV_8U), holes(outside.size(), CV_32S);
    DeviceImage distances(outside.size(), CV_32F), extrema({sizeof found, 1}, CV_8U);
    check(cudaMemcpyAsync(mask.mat.data, outside.data, outside.total(), cudaMemcpyDefault, stream));

    cv::xaccel::LabelOptions withoutPinholes;
    withoutPinholes.minArea = smallestHole;
    cv::xaccel::DistanceOptions toHoles;
    toHoles.to = cv::xaccel::SITES_NONZERO;
    cv::xaccel::labelAsync(mask.mat, holes.mat, cv::noArray(), withoutPinholes, stream);
    cv::xaccel::distance(holes.mat, distances.mat, toHoles, stream);
    cv::xaccel::minmaxAsync(distances.mat, extrema.mat, cv::noArray(), {}, stream);

    check(cudaMemcpyAsync(&found, extrema.mat.data, sizeof found, cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
    return found;
}

void printLargestCircle(const std::string& path)
{
    const cv::Mat image = cv::imread(path, cv::IMREAD_GRAYSCALE | cv::IMREAD_ANYDEPTH);
    if (image.empty())
        throw std::runtime_error(path + ": cannot be read as an image");
    // A frame keeps the circle within the image.
    cv::Mat outside;
    cv::copyMakeBorder(image == 0, outside, 1, 1, 1, 1, cv::BORDER_CONSTANT, 255);

    const xa_minmax_result found = farthestFromOutside(outside, cudaStreamPerThread);
    if (found.max.value == 0)
        std::puts("the mask is empty");
    else
        std::printf("centre (%d, %d), radius %.2f\n", found.max.x - 1, found.max.y - 1,
                    found.max.value);
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s MASK\n", argv[0]);
        return 2;
    }
    try {
        if (!cv::xaccel::haveDevice(cv::xaccel::DEVICE_CUDA)) {
            std::puts(cv::xaccel::describeDevice(cv::xaccel::DEVICE_CUDA).c_str());
            return skipped;
        }
        printLargestCircle(argv[1]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}
