#ifndef OPENCV_XACCEL_PERF_PRECOMP_HPP
#define OPENCV_XACCEL_PERF_PRECOMP_HPP

#include <opencv2/imgproc.hpp>
#include <opencv2/ts.hpp>

#include "../test/opencv/stacks.hpp"

namespace opencv_test {

// Cubes of 8 voxels a side, each of a random value below `levels`: a stand-in for a segmentation.
inline Mat blockyVolume(int levels)
{
    constexpr int cube = 8, depth = 64, side = 128;
    const Mat1b cubes = noiseOfShape({depth / cube, side / cube, side / cube}, levels);
    Mat1b volume = Mat(std::vector{depth, side, side}, CV_8U);
    for (int z = 0; z < depth; z++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                volume(z, y, x) = cubes(z / cube, y / cube, x / cube);
    return std::move(volume);
}

// The route, and a Layout.
using BatchTest = perf::TestBaseWithParam<tuple<Route, int>>;

inline auto everyBatch(bool withOpenCl = false)
{
    return testing::Combine(testing::ValuesIn(allRoutes(withOpenCl)),
                            testing::Values(int{stacked}, int{separate}));
}

// Makes the route this thread's, and returns many small images on it.
inline Batch smallImages(const tuple<Route, int>& kind, int levels)
{
    const auto [route, layout] = kind;
    route.select();
    return Batch(route, noisyItems(256, {64, 64}, levels), static_cast<Layout>(layout));
}

} // namespace opencv_test

#endif
