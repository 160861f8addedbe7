// A Mat, a UMat or a GpuMat as the core sees it.
#ifndef XA_OPENCV_BRIDGE_VIEW_HPP
#define XA_OPENCV_BRIDGE_VIEW_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#include <opencv2/xaccel/xa_core.h>

namespace cv {
namespace xaccel {

// In an OpenCV without CUDA, getGpuMat() throws even for a GpuMat.
inline const cuda::GpuMat& gpuMatOf(InputArray array)
{
    return *static_cast<const cuda::GpuMat*>(array.getObj());
}

// Keeps an array's pixels alive, also if the array is reallocated meanwhile.
class View {
public:
    View() = default;

    // An empty array gives an absent view. A UMat is mapped to the host meanwhile.
    static View of(InputArray array);
    // For a UMat that liesInOpenCl().
    static View inOpenCl(const UMat& array, AccessFlag access);
    // New pixels on the host or the GPU, which `destination` could take over.
    static View allocateFor(OutputArray destination, Size size, int type);

    const xa_image& image() const { return image_; }

    // Of a view on the host or the GPU.
    View firstRows(int rows) const;

    // Returns when the copy is complete. The caller has waited for whatever writes the view.
    void copyTo(OutputArray destination) const;

    // Replaces the destination's pixels with these, without a copy where it can.
    void giveTo(OutputArray destination) const;

private:
    UMat umat_; // declared first, so that it outlives its mapping in host_
    Mat host_;
    cuda::GpuMat device_;
    xa_image image_ = {};
};

// For a small result that is held in an array.
inline xa_place placeOf(const xa_image& view)
{
    return {view.data, view.offset, view.memory};
}

inline Size sizeOf(const xa_image& view)
{
    return {view.width, view.height};
}

} // namespace xaccel
} // namespace cv

#endif
