// Views of OpenCV's arrays, and allocating and delivering their pixels.
#include "opencv/bridge/view.hpp"

#include <opencv2/xaccel/xa_label.h>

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

xa_image imageOf(Shape shape, int type, void* data, size_t stride, xa_memory memory)
{
    xa_image image = xa_packed_image(data, shape.size.width, shape.size.height,
                                     coreType(CV_MAT_DEPTH(type)), CV_MAT_CN(type), memory);
    image.depth = shape.depth;
    if (image.height > 1)
        image.stride = static_cast<ptrdiff_t>(stride);
    return image;
}

// Of a Mat, a UMat or a GpuMatND. OpenCV 5 has arrays of fewer than two dimensions, which are rows.
template <typename Matrix>
Shape shapeOfMatrix(const Matrix& matrix)
{
    const int dims = matrix.dims;
    const auto side = [&](int fromLast) {
        return fromLast < dims ? matrix.size[dims - 1 - fromLast] : 1;
    };
    return {{side(0), side(1)}, dims < 3 ? 0 : dims == 3 ? side(2) : -1};
}

template <typename Matrix>
xa_image imageOfMatrix(const Matrix& matrix, void* data, xa_memory memory)
{
    if (matrix.empty())
        return {};
    if (matrix.dims > 3)
        CV_Error_(Error::StsBadArg, ("an array must have two dimensions, or three for a volume, "
                                     "not %d",
                                     matrix.dims));
    const bool isVolume = matrix.dims == 3;
    xa_image image =
        imageOf(shapeOfMatrix(matrix), matrix.type(), data, matrix.step[isVolume ? 1 : 0], memory);
    image.slice_stride = isVolume ? static_cast<ptrdiff_t>(matrix.step[0]) : 0;
    return image;
}

cuda::GpuMat sliceOf(const xa_image& volume, int type, int z)
{
    return {sizeOf(volume), type, static_cast<char*>(volume.data) + z * volume.slice_stride,
            static_cast<size_t>(volume.stride)};
}

cuda::GpuMat allocateOnGpu(const cuda::GpuMat& destination, Size size, int type, View::Rows rows)
{
    // A BufferPool must be freed in the reverse order of allocation. The destination's old pixels
    // are freed after these are allocated, so its allocator is safe to use only if it has none.
    cuda::GpuMat pixels(destination.empty() ? destination.allocator
                                            : cuda::GpuMat::defaultAllocator());
    // CUDA would pad each row of a table to hundreds of bytes.
    constexpr int widestTable = XA_VOLUME_STAT_COLUMNS;
    const bool canBeOneRow = size.height <= INT_MAX / size.width;
    if (rows == View::Rows::continuous && !canBeOneRow)
        CV_Error(Error::StsOutOfRange, "the results are past the limit of 2147483647 values");
    if (rows == View::Rows::continuous || (size.width <= widestTable && canBeOneRow))
        cuda::createContinuous(size.height, size.width, type, pixels);
    else
        pixels.create(size, type);
    return pixels;
}

} // namespace

Shape shapeOf(InputArray array)
{
    if (isGpuMatND(array))
        return shapeOfMatrix(heldBy<cuda::GpuMatND>(array));
    if (array.dims() <= 2)
        return {array.size()};
    return array.isUMat() ? shapeOfMatrix(heldBy<UMat>(array)) : shapeOfMatrix(heldBy<Mat>(array));
}

View View::ofGpuMatND(const cuda::GpuMatND& array)
{
    View view;
    view.deviceND_ = makePtr<cuda::GpuMatND>(array);
    view.image_ = imageOfMatrix(array, array.getDevicePtr(), XA_MEMORY_CUDA);
    return view;
}

View View::of(InputArray array)
{
    if (isGpuMatND(array))
        return ofGpuMatND(heldBy<cuda::GpuMatND>(array));
    View view;
    if (array.isGpuMat()) {
        const cuda::GpuMat& matrix = view.device_ = heldBy<cuda::GpuMat>(array);
        if (!matrix.empty())
            view.image_ =
                imageOf({matrix.size()}, matrix.type(), matrix.data, matrix.step, XA_MEMORY_CUDA);
        return view;
    }
    if (array.isUMat())
        view.umat_ = array.getUMat();
    view.host_ = array.getMat();
    view.image_ = imageOfMatrix(view.host_, view.host_.data, XA_MEMORY_HOST);
    return view;
}

View View::inOpenCl(const UMat& array, AccessFlag access)
{
    View view;
    view.umat_ = array;
    view.image_ = imageOfMatrix(array, array.handle(access), XA_MEMORY_OPENCL);
    view.image_.offset = array.offset;
    return view;
}

View View::allocateFor(OutputArray destination, Shape shape, int type, Rows rows)
{
    if (destination.isGpuMat())
        return of(allocateOnGpu(heldBy<cuda::GpuMat>(destination), shape.size, type, rows));
    const auto [width, height] = shape.size;
    if (isGpuMatND(destination)) {
        using Sides = decltype(cuda::GpuMatND::size);
        const Sides sides = shape.depth ? Sides{shape.depth, height, width} : Sides{height, width};
        return ofGpuMatND(cuda::GpuMatND(sides, type));
    }
    Mat pixels;
    if (destination.isMat())
        pixels.allocator = destination.getMatRef().allocator; // under cv2, this makes a NumPy array
    const int sides[] = {shape.depth, height, width};
    if (shape.depth)
        pixels.create(3, sides, type);
    else
        pixels.create(shape.size, type);
    return of(pixels);
}

View View::part(Range range) const
{
    if (range.empty())
        return {};
    if (!device_.empty())
        return of(device_.rowRange(range)); // a GpuMat frees its `datastart`, which so must stay
    Mat rows = host_.rowRange(range);
    rows.flags &= ~Mat::SUBMATRIX_FLAG;
    rows.datastart = rows.data;
    rows.dataend = rows.datalimit = rows.data + range.size() * rows.step[0];
    return of(rows);
}

void View::copyTo(OutputArray destination) const
{
    if (!image_.data) {
        destination.release();
    } else if (isGpuMatND(destination)) {
        Mat pixels = host_;
        if (!device_.empty())
            device_.download(pixels);
        heldBy<cuda::GpuMatND>(destination).upload(pixels);
    } else if (device_.empty() && destination.isGpuMat()) {
        destination.getGpuMatRef().upload(host_);
    } else if (device_.empty()) {
        host_.copyTo(destination);
    } else if (destination.isGpuMat()) {
        device_.copyTo(destination);
    } else {
        device_.download(destination);
    }
    if (image_.data && (destination.isGpuMat() || isGpuMatND(destination)))
        cuda::Stream::Null().waitForCompletion();
}

void View::overwrite(OutputArray destination) const
{
    if (!deviceND_) {
        // A UMat is still mapped, so copy into the mapping.
        copyTo(destination.isGpuMat() ? destination : _OutputArray(destination.getMat()));
        return;
    }
    const xa_image theirs = of(destination).image();
    for (int z = 0; z < std::max(image_.depth, 1); z++)
        sliceOf(image_, deviceND_->type(), z).copyTo(sliceOf(theirs, deviceND_->type(), z));
    cuda::Stream::Null().waitForCompletion();
}

void View::giveTo(OutputArray destination) const
{
    if (deviceND_)
        heldBy<cuda::GpuMatND>(destination) = *deviceND_;
    else if (image_.memory == XA_MEMORY_CUDA && destination.isGpuMat())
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
