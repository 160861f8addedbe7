/** @file
The functions of xa_regions.h for a CvMat or an IplImage.

Each takes the arguments of the core's function, in its order, and then its outputs. A `count` may
be null.
*/
#ifndef OPENCV_XACCEL_REGIONS_C_H
#define OPENCV_XACCEL_REGIONS_C_H
#ifndef OPENCV_BINDING_PARSER

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/xa_regions.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @addtogroup xaccel_c
@{ */

/** @brief xa_regions_measure() for arrays. */
XA_API xa_status xaRegionsMeasure(const CvArr* labels, const CvArr* values,
                                  const xa_column* columns, int column_count,
                                  const xa_regions_options* options, CvArr* ids, CvArr* table,
                                  int* count);

/** @brief xa_relabel() for arrays. */
XA_API xa_status xaRelabel(const CvArr* labels, const CvArr* old_ids, const CvArr* new_ids,
                           CvArr* result);

/** @brief xa_renumber() for arrays. `ids` may be null. */
XA_API xa_status xaRenumber(const CvArr* labels, CvArr* result, CvArr* ids, int* count);

/** @brief xa_keep_largest() for arrays. */
XA_API xa_status xaKeepLargest(const CvArr* image, const xa_regions_options* options,
                               CvArr* result);

/** @brief xa_remove_small() for arrays. */
XA_API xa_status xaRemoveSmall(const CvArr* image, const xa_regions_options* options,
                               CvArr* result);

/** @brief xa_clear_border() for arrays. */
XA_API xa_status xaClearBorder(const CvArr* image, const xa_regions_options* options,
                               CvArr* result);

/** @brief xa_fill_holes() for arrays. */
XA_API xa_status xaFillHoles(const CvArr* image, const xa_regions_options* options, CvArr* result);

/** @brief xa_expand() for arrays. */
XA_API xa_status xaExpand(const CvArr* labels, const xa_regions_options* options, CvArr* result);

/** @brief xa_watershed() for arrays. */
XA_API xa_status xaWatershed(const CvArr* image, const CvArr* markers, const CvArr* mask,
                             const xa_regions_options* options, CvArr* result);

/** @brief xa_peaks() for arrays. */
XA_API xa_status xaPeaks(const CvArr* image, const CvArr* mask, const xa_regions_options* options,
                         CvArr* result, int* count);

/** @brief xa_split() for arrays. */
XA_API xa_status xaSplitTouching(const CvArr* mask, const xa_regions_options* options,
                                 CvArr* result, int* count);

/** @} */

#ifdef __cplusplus
}
#endif
#endif
#endif
