// CvMat and IplImage: OpenCV's own, or from version 5 on, which dropped them, their likenesses.
#ifndef OPENCV_XACCEL_TEST_LEGACY_ARRAYS_HPP
#define OPENCV_XACCEL_TEST_LEGACY_ARRAYS_HPP

#include <opencv2/core.hpp>

#if CV_VERSION_MAJOR < 5
#include <opencv2/core/core_c.h>
#else
struct CvPoint {
    int x, y;
};

struct CvMat {
    int type, step;
    int* refcount;
    int hdr_refcount;
    struct {
        uchar* ptr;
    } data;
    int rows, cols;
};

struct IplROI {
    int coi, xOffset, yOffset, width, height;
};

struct IplImage {
    int nSize, ID, nChannels, alphaChannel, depth;
    char colorModel[4], channelSeq[4];
    int dataOrder, origin, align, width, height;
    IplROI* roi;
    IplImage* maskROI;
    void* imageId;
    struct _IplTileInfo* tileInfo;
    int imageSize;
    char* imageData;
    int widthStep, BorderMode[4], BorderConst[4];
    char* imageDataOrigin;
};

inline CvMat cvMat(const cv::Mat& mat)
{
    const int type = 0x42420000 | (mat.channels() - 1) << 3 | mat.depth();
    return {type, static_cast<int>(mat.step[0]), nullptr, 0, {mat.data}, mat.rows, mat.cols};
}

inline IplImage cvIplImage(const cv::Mat& mat)
{
    const bool isSigned = mat.depth() == CV_8S || mat.depth() == CV_16S || mat.depth() == CV_32S;
    IplImage image = {};
    image.nSize = sizeof image;
    image.nChannels = mat.channels();
    image.depth = static_cast<int>(8 * mat.elemSize1()) | (isSigned ? INT_MIN : 0);
    image.width = mat.cols;
    image.height = mat.rows;
    image.widthStep = static_cast<int>(mat.step[0]);
    image.imageSize = image.widthStep * image.height;
    image.imageData = reinterpret_cast<char*>(mat.data);
    return image;
}
#endif

#endif
