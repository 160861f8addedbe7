#include "opencv/arrays.hpp"

namespace cv {
namespace xaccel {
namespace {

template <typename Matrix>
xa_image viewOf(const Matrix& matrix, size_t step, xa_memory memory)
{
    xa_image image = xa_packed_image(matrix.data, matrix.cols, matrix.rows,
                                     coreType(matrix.depth()), matrix.channels(), memory);
    image.stride = static_cast<ptrdiff_t>(step);
    return image;
}

int errorCode(xa_status status)
{
    switch (status) {
    case XA_ERROR_ARGUMENT:
        return Error::StsBadArg;
    case XA_ERROR_LIMIT:
    case XA_ERROR_DATA:
        return Error::StsOutOfRange;
    case XA_ERROR_UNSUPPORTED:
        return Error::StsNotImplemented;
    case XA_ERROR_NO_DEVICE:
        return Error::GpuNotSupported;
    case XA_ERROR_MEMORY:
        return Error::StsNoMem;
    default:
        return Error::GpuApiCallError;
    }
}

} // namespace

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

View::View(const Mat& host) : host_(host)
{
    CV_CheckLE(host.dims, 2, "an image must have two dimensions");
    if (!host.empty())
        image_ = viewOf(host, host.rows > 1 ? host.step[0] : host.cols * host.elemSize(),
                        XA_MEMORY_HOST);
}

View::View(const cuda::GpuMat& device) : device_(device)
{
    if (!device.empty())
        image_ = viewOf(device, device.step, XA_MEMORY_CUDA);
}

// In an OpenCV without CUDA, getGpuMat() throws even for a GpuMat.
View View::input(InputArray array)
{
    if (array.isGpuMat())
        return View(*static_cast<const cuda::GpuMat*>(array.getObj()));
    View view(array.getMat());
    if (array.isUMat())
        view.mapped_ = array.getUMat();
    return view;
}

View View::output(OutputArray array, Size size, int type)
{
    if (!array.needed())
        return {};
    if (!array.isGpuMat()) {
        array.create(size, type);
        return View(array.getMat());
    }
    cuda::GpuMat& device = *static_cast<cuda::GpuMat*>(array.getObj());
    if (device.size() != size || device.type() != type)
        device.create(size, type);
    return View(device);
}

xa_context* contextFor(const View& data, StreamRef stream)
{
    const xa_image& image = data.image();
    return xa_thread_context(stream.handle(), nullptr,
                             image.memory == XA_MEMORY_CUDA ? image.data : nullptr);
}

void check(const xa_context* context, xa_status status)
{
    status = xa_thread_report(context, status);
    if (status != XA_OK)
        CV_Error(errorCode(status), xaGetErrorMessage());
}

} // namespace xaccel
} // namespace cv
