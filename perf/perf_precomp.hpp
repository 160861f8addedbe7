#ifndef OPENCV_XACCEL_PERF_PRECOMP_HPP
#define OPENCV_XACCEL_PERF_PRECOMP_HPP

#include <opencv2/imgproc.hpp>
#include <opencv2/ts.hpp>

#include "../test/opencv/routes.hpp"

#endif
