// A Mat, a UMat, a GpuMat or a GpuMatND as the core sees it.
#ifndef XA_OPENCV_BRIDGE_VIEW_HPP
#define XA_OPENCV_BRIDGE_VIEW_HPP

#include "opencv/bridge/kinds.hpp"

#include <opencv2/xaccel/xa_core.h>

namespace cv {
namespace xaccel {

// Of an image, or of a volume.
struct Shape {
    Size size;
    int depth = 0; // the slices of a volume

    bool operator==(const Shape& other) const { return size == other.size && depth == other.depth; }
};

// Keeps an array's pixels alive, also if the array is reallocated meanwhile.
class View {
public:
    enum class Rows { mayBePadded, continuous };

    View() = default;

    // An empty array gives an absent view. A UMat is mapped to the host meanwhile.
    static View of(InputArray array);
    // For a UMat that liesInOpenCl().
    static View inOpenCl(const UMat& array, AccessFlag access);
    // New pixels on the host or the GPU, which `destination` could take over.
    static View allocateFor(OutputArray destination, Shape shape, int type,
                            Rows rows = Rows::mayBePadded);

    const xa_image& image() const { return image_; }
    const Mat& onHost() const { return host_; }

    // Some rows of an image in a GpuMat, or some rows or slices of a continuous Mat. The new Mat
    // shares the allocation but is no submatrix, past whose edges OpenCV's filters would read.
    View part(Range range) const;

    // Returns when the copy is complete. The caller has waited for whatever writes the view.
    void copyTo(OutputArray destination) const;

    // The same into the pixels that the destination has, which are of this shape and type.
    void overwrite(OutputArray destination) const;

    // Replaces the destination's pixels with these, without a copy where it can.
    void giveTo(OutputArray destination) const;

private:
    static View ofGpuMatND(const cuda::GpuMatND& array);

    UMat umat_; // declared first, so that it outlives its mapping in host_
    Mat host_;
    cuda::GpuMat device_;
    Ptr<cuda::GpuMatND> deviceND_;
    xa_image image_ = {};
};

inline Size sizeOf(const xa_image& view)
{
    return {view.width, view.height};
}

inline Shape shapeOf(const xa_image& view)
{
    return {sizeOf(view), view.depth};
}

// With more than three dimensions, an array has the shape of no view.
Shape shapeOf(InputArray array);

} // namespace xaccel
} // namespace cv

#endif
