/** @file
Connected components of a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_LABEL_C_H
#define OPENCV_XACCEL_LABEL_C_H
#ifndef OPENCV_BINDING_PARSER

#include "device_c.h"
#include "xa_label.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** Labels the connected components of a mask, in raster order.

@param image 8-, 16- or 32-bit integers, in one channel or a COI; zero is the background.
@param labels 32-bit signed or 16-bit unsigned, of the image's size.
@param connectivity 8 or 4.
@param label_count null, or where to put the number of labels with the background's, which is what
cv::connectedComponents returns.
*/
XA_API xa_status xaConnectedComponents(const CvArr* image, CvArr* labels, int connectivity,
                                       int* label_count);

/** The same with statistics. Row i of a table describes label i, as far as there are rows.

@param image, labels, connectivity, label_count as for xaConnectedComponents().
@param stats null, or 5 columns of 32-bit integers: left, top, width, height, area.
@param centroids null, or 2 columns of doubles, with as many rows as `stats`.
*/
XA_API xa_status xaConnectedComponentsWithStats(const CvArr* image, CvArr* labels, CvArr* stats,
                                                CvArr* centroids, int connectivity,
                                                int* label_count);

/** xa_label(), with all its options and outputs. All but `image` and `labels` may be null.
`count` receives the number of components, without the background. */
XA_API xa_status xaLabel(const CvArr* image, const CvArr* values, const xa_label_options* options,
                         CvArr* labels, CvArr* stats, CvArr* centroids, CvArr* moments,
                         CvArr* intensity, int* count);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
