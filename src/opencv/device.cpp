#include <opencv2/xaccel/device.hpp>

#include "opencv/bridge/options.hpp"

#include <opencv2/xaccel/device_c.h>

namespace cv {
namespace xaccel {
namespace {

xa_device coreDevice(int device)
{
    return choice<xa_device>("device", device, XA_DEVICE_REFERENCE);
}

} // namespace

void setDevice(int device)
{
    xaSetDevice(coreDevice(device));
}

int getDevice()
{
    return xaGetDevice();
}

int getLastDevice()
{
    return xaGetLastDevice();
}

bool haveDevice(int device)
{
    return device == DEVICE_AUTO || xa_device_describe(coreDevice(device), 0, nullptr, 0) == XA_OK;
}

String describeDevice(int device, int index)
{
    char text[512];
    xa_device_describe(coreDevice(device), index, text, sizeof text);
    return text;
}

void releaseContexts()
{
    xaReleaseContexts();
}

} // namespace xaccel
} // namespace cv
