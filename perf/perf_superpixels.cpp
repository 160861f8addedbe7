#include "perf_precomp.hpp"

#include "../test/superpixels_scene.hpp"

namespace opencv_test {
namespace {

using xaccel::Superpixels;

const auto sizes = testing::Values(Size(481, 321), perf::sz1080p);

Superpixels::Params paramsFor(Size size)
{
    Superpixels::Params params;
    params.size = size == perf::sz1080p ? 32 : 15;
    return params;
}

using Xaccel_Superpixels = perf::TestBaseWithParam<tuple<Route, Size, bool>>;

PERF_TEST_P(Xaccel_Superpixels, iterate,
            testing::Combine(testing::ValuesIn(allRoutes()), sizes, testing::Bool()))
{
    const Route route = get<0>(GetParam());
    const Size size = get<1>(GetParam());
    route.select();
    Superpixels::Params params = paramsFor(size);
    params.video = get<2>(GetParam());
    const auto superpixels = Superpixels::create(params);
    Array image(route, superpixelScene(size));
    superpixels->iterate(image.get());
    TEST_CYCLE()
    {
        superpixels->iterate(image.get());
        route.wait();
    }
    EXPECT_GT(superpixels->getNumberOfSuperpixels(), 100);
    SANITY_CHECK_NOTHING();
}

using Xaccel_SuperpixelsCvArr = perf::TestBaseWithParam<tuple<Route, Size>>;

PERF_TEST_P(Xaccel_SuperpixelsCvArr, segment,
            testing::Combine(testing::ValuesIn(hostRoutes()), sizes))
{
    get<0>(GetParam()).select();
    const Size size = get<1>(GetParam());
    const Mat scene = superpixelScene(size), result(size, CV_32SC1);
    CvMat image = cvMat(scene), labels = cvMat(result);
    xa_superpixels_options options = xa_superpixels_defaults();
    options.size = paramsFor(size).size;
    TEST_CYCLE()
    {
        ASSERT_EQ(XA_OK,
                  xaSuperpixels(&image, &labels, nullptr, &options, nullptr, nullptr, nullptr));
    }
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
