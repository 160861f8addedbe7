/** @file
Superpixels for a CvMat or an IplImage. xa_superpixels.h has the types and rules of each array.
*/
#ifndef OPENCV_XACCEL_SUPERPIXELS_C_H
#define OPENCV_XACCEL_SUPERPIXELS_C_H
#ifndef OPENCV_BINDING_PARSER

#include "device_c.h"
#include "xa_superpixels.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** Divides an image into superpixels, as xa_superpixels() does.

@param image 1, 3 or 4 channels of 8 or 16 bits, or of floats from 0 to 1.
@param labels 32-bit integers, of the image's size.
@param count null, or receives the number of superpixels.
@param options null for xa_superpixels_defaults().
@param mask null, or 8 bits: where it is 0 the label is −1.
@param previous null, or the labels of the previous frame to start from.
@param origins null, or a column that receives each region's label in `previous`, or −1.
*/
XA_API xa_status xaSuperpixels(const CvArr* image, CvArr* labels, int* count,
                               const xa_superpixels_options* options, const CvArr* mask,
                               const CvArr* previous, CvArr* origins);

/** Fills the tables that are not null. Each has `count` rows. */
XA_API xa_status xaSuperpixelShapes(const CvArr* labels, int count, CvArr* areas, CvArr* centroids,
                                    CvArr* covariances);

/** Averages `image` over each region, into a table of `count` rows, an image, or both. */
XA_API xa_status xaSuperpixelColours(const CvArr* labels, int count, const CvArr* image,
                                     CvArr* colours, CvArr* mean_image);

/** Lists the labels that touch in the first `*edge_count` rows of `edges`. 3 × `count` are enough.
 */
XA_API xa_status xaSuperpixelAdjacency(const CvArr* labels, int count, CvArr* edges,
                                       int* edge_count);

/** Marks the borders between labels with 255: on both sides if `thick`, else on one. */
XA_API xa_status xaSuperpixelContours(const CvArr* labels, int count, CvArr* contours, int thick);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
