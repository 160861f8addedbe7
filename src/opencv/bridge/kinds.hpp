// What an InputArray holds, where its own methods cannot tell: on the GPU's kinds they throw in an
// OpenCV without CUDA, and only recent releases know a GpuMatND.
#ifndef XA_OPENCV_BRIDGE_KINDS_HPP
#define XA_OPENCV_BRIDGE_KINDS_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>

#include <type_traits>
#include <utility>
#include <vector>

namespace cv {
namespace xaccel {

template <typename Held>
Held& heldBy(InputArray array)
{
    return *static_cast<Held*>(array.getObj());
}

template <typename Array, typename = void>
inline constexpr int gpuMatNDKind = -1;
template <typename Array>
inline constexpr int gpuMatNDKind<Array, std::void_t<decltype(Array::CUDA_GPU_MATND)>> =
    Array::CUDA_GPU_MATND;

inline bool isGpuMatND(InputArray array)
{
    return static_cast<int>(array.kind()) == gpuMatNDKind<_InputArray>;
}

inline bool isGpuMatVector(InputArray array)
{
    return array.kind() == _InputArray::STD_VECTOR_CUDA_GPU_MAT;
}

// A std::vector of Mat, UMat or GpuMat, or a std::array of Mat.
inline bool isBatch(InputArray array)
{
    return array.isMatVector() || array.isUMatVector() || isGpuMatVector(array) ||
           array.kind() == _InputArray::STD_ARRAY_MAT;
}

// Returns `visit(items, count)`, where `items` points to the first matrix of a batch.
template <typename Visit>
auto visitItems(InputArray batch, Visit visit)
{
    const auto inVector = [&](auto& items) {
        return visit(items.data(), static_cast<int>(items.size()));
    };
    if (batch.isMatVector())
        return inVector(heldBy<std::vector<Mat>>(batch));
    if (batch.isUMatVector())
        return inVector(heldBy<std::vector<UMat>>(batch));
    if (isGpuMatVector(batch))
        return inVector(heldBy<std::vector<cuda::GpuMat>>(batch));
    return visit(static_cast<Mat*>(batch.getObj()), batch.getSz().height);
}

// An array that is no batch is its own only item.
inline int itemCount(InputArray array)
{
    return isBatch(array) ? visitItems(array, [](auto*, int count) { return count; }) : 1;
}

// Of an array, or of the first item of a batch that is not empty.
inline int itemType(InputArray array)
{
    return isBatch(array) ? visitItems(array, [](auto* items, int) { return items->type(); })
                          : array.type();
}

inline _OutputArray itemOf(OutputArray array, int index)
{
    if (!isBatch(array))
        return array;
    return visitItems(array, [&](auto* items, int) {
        return array.fixedSize() ? _OutputArray(std::as_const(items[index]))
                                 : _OutputArray(items[index]);
    });
}

// Leaves any array but a std::vector of matrices as it is.
inline void resizeBatch(OutputArray array, int count)
{
    if (array.isMatVector())
        heldBy<std::vector<Mat>>(array).resize(count);
    else if (array.isUMatVector())
        heldBy<std::vector<UMat>>(array).resize(count);
    else if (isGpuMatVector(array))
        heldBy<std::vector<cuda::GpuMat>>(array).resize(count);
}

} // namespace xaccel
} // namespace cv

#endif
