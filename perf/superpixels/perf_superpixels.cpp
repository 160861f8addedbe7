#include "../perf_precomp.hpp"

#include "../../test/opencv/superpixels_scene.hpp"

namespace opencv_test {
namespace {

using xaccel::Superpixels;

const auto sizes = testing::Values(Size(481, 321), perf::sz1080p);

xaccel::SuperpixelsOptions optionsFor(Size size)
{
    xaccel::SuperpixelsOptions options;
    options.size = size == perf::sz1080p ? 32 : 15;
    return options;
}

using Xaccel_Superpixels = perf::TestBaseWithParam<tuple<Route, Size, bool>>;

PERF_TEST_P(Xaccel_Superpixels, iterate,
            testing::Combine(testing::ValuesIn(allRoutes()), sizes, testing::Bool()))
{
    const Route route = get<0>(GetParam());
    const Size size = get<1>(GetParam());
    route.select();
    const auto superpixels = Superpixels::create(optionsFor(size));
    superpixels->setVideoMode(get<2>(GetParam()));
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

PERF_TEST_P(Xaccel_SuperpixelsCvArr, xaSuperpixels,
            testing::Combine(testing::ValuesIn(hostRoutes()), sizes))
{
    get<0>(GetParam()).select();
    const Size size = get<1>(GetParam());
    const Mat scene = superpixelScene(size), result(size, CV_32SC1);
    CvMat image = cvMat(scene), labels = cvMat(result);
    xa_superpixels_options options = xa_superpixels_defaults();
    options.size = optionsFor(size).size;
    TEST_CYCLE()
    {
        ASSERT_EQ(XA_OK,
                  xaSuperpixels(&image, nullptr, nullptr, &options, &labels, nullptr, nullptr));
    }
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
