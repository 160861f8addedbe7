#ifndef OPENCV_XACCEL_DEVICE_HPP
#define OPENCV_XACCEL_DEVICE_HPP

#include "opencv2/core.hpp"
#include "opencv2/core/cuda.hpp"

#ifndef OPENCV_BINDING_PARSER
struct CUstream_st; // what a cudaStream_t points to
#endif

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** What computes. Every device gives the same bits. */
enum Device {
    DEVICE_AUTO = 0,     //!< where the data is; for a Mat, the faster one, transfers included
    DEVICE_CPU = 1,      //!< on OpenCV's threads, as cv::setNumThreads allows
    DEVICE_CUDA = 2,     //!< the GPU that holds the data, or else the current one
    DEVICE_OPENCL = 3,   //!< offers minmax() and minMaxLoc() only
    DEVICE_REFERENCE = 4 //!< the slow, plain C that defines each result
};

/** @brief Chooses the #Device for this thread's later calls. If it is missing, they throw. */
CV_EXPORTS_W void setDevice(int device);

/** @brief The choice made by setDevice() on this thread; #DEVICE_AUTO at first. */
CV_EXPORTS_W int getDevice();

/** @brief The #Device that ran this thread's last operation. */
CV_EXPORTS_W int getLastDevice();

/** @brief Whether this build and this machine have a #Device of that kind. */
CV_EXPORTS_W bool haveDevice(int device);

/** @brief The model of the `index`-th #Device of a kind, or why there is none. */
CV_EXPORTS_W String describeDevice(int device, int index = 0);

/** @brief Frees the contexts, and so the scratch, that this thread keeps for its streams. */
CV_EXPORTS_W void releaseContexts();

// The bindings declare this class in misc/python.
#ifndef OPENCV_BINDING_PARSER
/** @brief The CUDA stream that a call on a cuda::GpuMat is enqueued on.

The call waits only for results that are wanted on the host.
*/
class CV_EXPORTS StreamRef {
public:
    /** @brief A raw `cudaStream_t`, which an OpenCV without CUDA needs; null is the default. */
    StreamRef(CUstream_st* cudaStream = nullptr) : handle_(cudaStream) {}

    /** @brief One of OpenCV's streams, which this keeps alive. */
    StreamRef(const cuda::Stream& stream)
        : handle_(stream.cudaPtr()), owner_(makePtr<cuda::Stream>(stream))
    {
    }

    /** @brief The `cudaStream_t`. */
    void* handle() const { return handle_; }

private:
    void* handle_;
    Ptr<cuda::Stream> owner_;
};
#endif

//! @}

} // namespace xaccel
} // namespace cv

#endif
