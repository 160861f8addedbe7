// Tells from a UMat's internals whether OpenCL can use its buffer.
#include "opencv/bridge/umat.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/xaccel/device.hpp>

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

bool borrowsFromHost(InputArray array)
{
    const UMatData* storage = storageOf(array);
    return storage && storage->tempUMat();
}

} // namespace xaccel
} // namespace cv
