// The layouts that OpenCV 1 to 4 gave CvMat and IplImage. Their first int tells them apart.
#ifndef XA_OPENCV_CVARR_LAYOUT_H
#define XA_OPENCV_CVARR_LAYOUT_H

#include <stdint.h>

enum { XA_CV_MAT_SIGNATURE = 0x42420000 };

typedef struct xa_cv_mat {
    uint32_t type; // the signature | two flags << 14 | (channels - 1) << 3 | depth
    int32_t step;
    void* reference_count;
    int32_t header_reference_count;
    char* data;
    int32_t rows, columns;
} xa_cv_mat;

typedef struct xa_ipl_roi {
    int32_t coi, x, y, width, height;
} xa_ipl_roi;

// OpenCV heeds neither `id`, `alpha_channel`, the colour names, `alignment` nor `border`.
typedef struct xa_ipl_image {
    int32_t size, id, channels, alpha_channel;
    uint32_t depth; // bits, with the top bit set if signed
    char color_model[4], channel_order[4];
    uint32_t is_planar, origin;
    int32_t alignment, width, height;
    const xa_ipl_roi* roi;
    void *mask_roi, *image_id, *tiles;
    int32_t data_size;
    char* data;
    int32_t step, border[8];
    char* allocation;
} xa_ipl_image;

#endif
