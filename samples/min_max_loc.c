// Finds the coldest and the warmest cell of a grid with gaps, on the CPU and through OpenCL.
#include <opencv2/xaccel/xaccel_c.h>

#include <math.h>
#include <stdio.h>

// As in OpenCV's types_c.h, which 4.6 cannot compile as C and 5 no longer has.
typedef struct CvMat {
    int type, step;
    int* refcount;
    int hdr_refcount;
    void* data;
    int rows, cols;
} CvMat;

typedef struct CvPoint {
    int x, y;
} CvPoint;

enum { CV_MAT_MAGIC_VAL = 0x42420000, CV_32FC1 = 5 };

int main(void)
{
    float celsius[2][3] = {{NAN, 4.5f, 21}, {-3, 21, NAN}};
    const CvMat grid = {.type = CV_MAT_MAGIC_VAL | CV_32FC1,
                        .step = sizeof *celsius,
                        .data = celsius,
                        .rows = 2,
                        .cols = 3};

    const xa_device devices[] = {XA_DEVICE_CPU, XA_DEVICE_OPENCL};
    for (int i = 0; i < 2; i++) {
        double low, high;
        CvPoint coldest, warmest;
        xaSetDevice(devices[i]);
        const xa_status status = xaMinMaxLoc(&grid, &low, &high, &coldest, &warmest, NULL);
        if (status == XA_OK)
            printf("%s: %g at (%d, %d), %g at (%d, %d)\n", xa_device_name(devices[i]), low,
                   coldest.x, coldest.y, high, warmest.x, warmest.y);
        else
            puts(xaGetErrorMessage());
        if (status != XA_OK && status != XA_ERROR_NO_DEVICE)
            return 1;
    }
    xaReleaseContexts();
    return 0;
}
