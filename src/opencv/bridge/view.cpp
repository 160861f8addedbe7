// Views of OpenCV's arrays, and allocating and delivering their pixels.
#include "opencv/bridge/view.hpp"

#include <climits>

namespace cv {
namespace xaccel {
namespace {

xa_type coreType(int depth)
{
    // clang-format off
    switch (depth) {
    case CV_8U: return XA_U8;
    case CV_8S: return XA_I8;
    case CV_16U: return XA_U16;
    case CV_16S: return XA_I16;
    case CV_32S: return XA_I32;
    case CV_16F: return XA_F16;
    case CV_32F: return XA_F32;
    case CV_64F: return XA_F64;
#if CV_VERSION_MAJOR >= 5
    case CV_Bool: return XA_U8;
    case CV_32U: return XA_U32;
    case CV_64U: return XA_U64;
    case CV_64S: return XA_I64;
#endif
    default: CV_Error_(Error::StsUnsupportedFormat, ("depth %d is not supported", depth));
    }
    // clang-format on
}

template <typename Matrix>
xa_image imageOf(const Matrix& matrix, void* data, size_t step, xa_memory memory)
{
    if (matrix.empty())
        return {};
    xa_image image = xa_packed_image(data, matrix.cols, matrix.rows, coreType(matrix.depth()),
                                     matrix.channels(), memory);
    image.stride = static_cast<ptrdiff_t>(step);
    return image;
}

void requireImage(int dims)
{
    if (dims > 2)
        CV_Error_(Error::StsBadArg, ("an image must have two dimensions, not %d", dims));
}

cuda::GpuMat allocateOnGpu(const cuda::GpuMat& destination, Size size, int type)
{
    // A BufferPool must be freed in the reverse order of allocation. The destination's old pixels
    // are freed after these are allocated, so its allocator is safe to use only if it has none.
    cuda::GpuMat pixels(destination.empty() ? destination.allocator
                                            : cuda::GpuMat::defaultAllocator());
    // CUDA would pad each row of a table to hundreds of bytes.
    constexpr int widestTable = 5;
    if (size.width <= widestTable && size.height <= INT_MAX / widestTable)
        cuda::createContinuous(size.height, size.width, type, pixels);
    else
        pixels.create(size, type);
    return pixels;
}

} // namespace

View View::of(InputArray array)
{
    View view;
    if (array.isGpuMat()) {
        view.device_ = gpuMatOf(array);
        view.image_ = imageOf(view.device_, view.device_.data, view.device_.step, XA_MEMORY_CUDA);
        return view;
    }
    if (array.isUMat())
        view.umat_ = array.getUMat();
    view.host_ = array.getMat();
    requireImage(view.host_.dims);
    view.image_ = imageOf(view.host_, view.host_.data, view.host_.step[0], XA_MEMORY_HOST);
    return view;
}

View View::inOpenCl(const UMat& array, AccessFlag access)
{
    requireImage(array.dims);
    View view;
    view.umat_ = array;
    view.image_ = imageOf(array, array.handle(access), array.step[0], XA_MEMORY_OPENCL);
    view.image_.offset = array.offset;
    return view;
}

View View::allocateFor(OutputArray destination, Size size, int type)
{
    if (destination.isGpuMat())
        return of(allocateOnGpu(gpuMatOf(destination), size, type));
    Mat pixels;
    if (destination.isMat())
        pixels.allocator = destination.getMatRef().allocator; // under cv2, this makes a NumPy array
    pixels.create(size, type);
    return of(pixels);
}

View View::firstRows(int rows) const
{
    if (rows == 0)
        return {};
    return device_.empty() ? of(host_.rowRange(0, rows)) : of(device_.rowRange(0, rows));
}

void View::copyTo(OutputArray destination) const
{
    if (!image_.data) {
        destination.release();
    } else if (device_.empty() && destination.isGpuMat()) {
        destination.getGpuMatRef().upload(host_);
    } else if (device_.empty()) {
        host_.copyTo(destination);
    } else if (destination.isGpuMat()) {
        device_.copyTo(destination);
    } else {
        device_.download(destination);
    }
    if (image_.data && destination.isGpuMat())
        cuda::Stream::Null().waitForCompletion();
}

void View::giveTo(OutputArray destination) const
{
    if (image_.memory == XA_MEMORY_CUDA && destination.isGpuMat())
        destination.getGpuMatRef() = device_;
    else if (image_.memory == XA_MEMORY_OPENCL)
        destination.assign(umat_);
    else if (!host_.empty() && destination.isMat())
        destination.assign(host_);
    else
        copyTo(destination);
}

} // namespace xaccel
} // namespace cv
