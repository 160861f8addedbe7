#include "opencv/arrays.hpp"

namespace cv {
namespace xaccel {
namespace {

xa_device checkedDevice(int device)
{
    CV_Check(device, device >= DEVICE_AUTO && device <= DEVICE_REFERENCE,
             "device must be a cv::xaccel::Device");
    return static_cast<xa_device>(device);
}

} // namespace

void setDevice(int device)
{
    xaSetDevice(checkedDevice(device));
}

int getLastDevice()
{
    return xaGetLastDevice();
}

bool haveDevice(int device)
{
    return device == DEVICE_AUTO ||
           xa_device_describe(checkedDevice(device), 0, nullptr, 0) == XA_OK;
}

String describeDevice(int device, int index)
{
    char text[512];
    xa_device_describe(checkedDevice(device), index, text, sizeof text);
    return text;
}

void releaseContexts()
{
    xaReleaseContexts();
}

} // namespace xaccel
} // namespace cv
