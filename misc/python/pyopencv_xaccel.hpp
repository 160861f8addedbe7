// What the code that OpenCV generates for cv2.xaccel expects to find.
#ifdef HAVE_OPENCV_XACCEL

#include <opencv2/xaccel.hpp>

using vector_Extrema = std::vector<cv::xaccel::Extrema>;

static cv::xaccel::StreamRef cv_xaccel_StreamRef_fromAddress(size_t cudaStream)
{
    return reinterpret_cast<CUstream_st*>(cudaStream);
}

// CV_WRAP_MAPPABLE would write this, but it works only for classes directly in `cv`.
template <>
bool pyopencv_to(PyObject* object, cv::xaccel::StreamRef& stream, const ArgInfo& info)
{
    cv::Ptr<cv::cuda::Stream>* opencvStream = nullptr;
    cv::xaccel::StreamRef* address = nullptr;
    if (!object || object == Py_None)
        return true;
    if (pyopencv_cuda_Stream_getp(object, opencvStream))
        stream = **opencvStream;
    else if (pyopencv_xaccel_StreamRef_getp(object, address))
        stream = *address;
    else
        return failmsg("Expected cuda.Stream or xaccel.StreamRef for argument '%s'", info.name);
    return true;
}

#endif
