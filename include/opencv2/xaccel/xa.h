/** @file
The whole core API. It needs no OpenCV.
*/
#ifndef OPENCV_XACCEL_XA_H
#define OPENCV_XACCEL_XA_H

#include "xa_distance.h"
#include "xa_label.h"
#include "xa_minmax.h"
#include "xa_regions.h"
#include "xa_stereo.h"
#include "xa_superpixels.h"

#endif
