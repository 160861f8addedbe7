#include "opencv/umat.hpp"

#include <opencv2/core/ocl.hpp>

namespace cv {
namespace xaccel {
namespace {

const UMatData* storageOf(InputArray array)
{
    return array.isUMat() ? static_cast<const UMat*>(array.getObj())->u : nullptr;
}

} // namespace

// A UMat has no buffer to offer if it was made with OpenCL off or in shared virtual memory, or
// while a Mat maps it.
bool liesInOpenCl(InputArray array)
{
    const UMatData* storage = storageOf(array);
    if (!storage || (getDevice() != DEVICE_AUTO && getDevice() != DEVICE_OPENCL) ||
        !ocl::useOpenCL())
        return false;
    static const bool hasBackEnd = haveDevice(DEVICE_OPENCL);
    return hasBackEnd && storage->currAllocator == ocl::getOpenCLAllocator() && storage->handle &&
           storage->refcount == 0 && !ocl::Context::getDefault().useSVM();
}

xa_image openClView(const UMat& array, AccessFlag access)
{
    CV_CheckLE(array.dims, 2, "an image must have two dimensions");
    xa_image image = xa_packed_image(array.handle(access), array.cols, array.rows,
                                     coreType(array.depth()), array.channels(), XA_MEMORY_OPENCL);
    image.offset = array.offset;
    if (array.rows > 1)
        image.stride = static_cast<ptrdiff_t>(array.step[0]);
    return image;
}

bool borrowsFromHost(InputArray array)
{
    const UMatData* storage = storageOf(array);
    return storage && storage->tempUMat();
}

xa_context* openClContext()
{
    return xa_thread_context(nullptr, ocl::Queue::getDefault().ptr(), nullptr);
}

} // namespace xaccel
} // namespace cv
