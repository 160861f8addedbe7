/** @file
Connected components of a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_LABEL_C_H
#define OPENCV_XACCEL_LABEL_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/xa_label.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** @brief xa_label() for arrays. All but `image` and `labels` may be null.

@param image, values, options as for xa_label().
@param labels, stats, centroids, covariances, intensity as in #xa_label_outputs.
@param count receives the number of components, without the background.
*/
XA_API xa_status xaLabel(const CvArr* image, const CvArr* values, const xa_label_options* options,
                         CvArr* labels, CvArr* stats, CvArr* centroids, CvArr* covariances,
                         CvArr* intensity, int* count);

/** @brief Labels a mask in raster order, with the arguments of cv::connectedComponents.

@param image 8-, 16- or 32-bit integers, or 32-bit floats; zero is the background.
@param labels 32-bit signed or 16-bit unsigned, of the image's size.
@param connectivity 8 or 4.
@param label_count null, or receives the number of labels with the background's.
*/
XA_API xa_status xaConnectedComponents(const CvArr* image, CvArr* labels, int connectivity,
                                       int* label_count);

/** @brief The same with tables, whose row i describes label i as far as there are rows.

@param image, labels, connectivity, label_count as for xaConnectedComponents().
@param stats null, or 5 columns of 32-bit integers: left, top, width, height, area.
@param centroids null, or 2 columns of doubles, with as many rows as `stats`.
*/
XA_API xa_status xaConnectedComponentsWithStats(const CvArr* image, CvArr* labels, CvArr* stats,
                                                CvArr* centroids, int connectivity,
                                                int* label_count);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
