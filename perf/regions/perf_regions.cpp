#include "../perf_precomp.hpp"

namespace opencv_test {
namespace {

// Discs of radius 11 at random places, which cover about two fifths of the image.
Mat discs(Size size)
{
    Mat mask = Mat::zeros(size, CV_8U);
    RNG random(1);
    for (int i = 0; i < size.area() / 700; i++)
        circle(mask, {random.uniform(0, size.width), random.uniform(0, size.height)}, 11, 255,
               FILLED);
    return mask;
}

class Xaccel_Regions : public perf::TestBaseWithParam<Route> {
protected:
    Array array(const Mat& content = {}) const { return {GetParam(), content}; }

    const Mat mask = discs(perf::sz1080p);
};

PERF_TEST_P(Xaccel_Regions, splitTouching, testing::ValuesIn(allRoutes()))
{
    GetParam().select();
    Array image = array(mask), labels = array();
    TEST_CYCLE()
    {
        xaccel::splitTouching(image.get(), labels.get());
        GetParam().wait();
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_Watershed = Xaccel_Regions;

PERF_TEST_P(Xaccel_Watershed, watershed, testing::ValuesIn(allRoutes()))
{
    GetParam().select();
    Mat depths, peaks;
    xaccel::distance(mask, depths);
    xaccel::peaks(depths, peaks, mask);
    Array image = array(-depths), markers = array(peaks), inside = array(mask), labels = array();
    TEST_CYCLE()
    {
        xaccel::watershed(image.get(), markers.get(), labels.get(), inside.get());
        GetParam().wait();
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_Measure = Xaccel_Regions;

PERF_TEST_P(Xaccel_Measure, measure, testing::ValuesIn(allRoutes()))
{
    GetParam().select();
    Mat components;
    xaccel::label(mask, components);
    Array labels = array(components), values = array(mask), ids = array(), table = array();
    const std::vector<int> columns = {xaccel::COLUMN_AREA, xaccel::COLUMN_ECCENTRICITY,
                                      xaccel::COLUMN_PERIMETER, xaccel::COLUMN_EULER_NUMBER,
                                      xaccel::COLUMN_INTENSITY_STD};
    TEST_CYCLE()
    {
        xaccel::measure(labels.get(), ids.get(), table.get(), columns, values.get());
        GetParam().wait();
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_Clean = Xaccel_Regions;

PERF_TEST_P(Xaccel_Clean, fillHoles, testing::ValuesIn(allRoutes()))
{
    GetParam().select();
    Array image = array(mask), result = array();
    TEST_CYCLE()
    {
        xaccel::fillHoles(image.get(), result.get());
        GetParam().wait();
    }
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
