// Measures the pores of a rock from a segmented scan: a multi-page TIFF in which the rock is zero.
// Lengths are in voxels.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/xaccel.hpp>
#include <opencv2/xaccel/xa_label.h> // names the columns of a volume's statistics

#include <cstdio>
#include <stdexcept>

namespace xaccel = cv::xaccel;

// A mask of the pores, (z, y, x), with a slice for each page.
static cv::Mat readPores(const std::string& path)
{
    std::vector<cv::Mat> pages;
    if (!cv::imreadmulti(path, pages, cv::IMREAD_ANYDEPTH))
        throw std::runtime_error(path + ": cannot be read as a stack of images");
    //! [volume]
    const cv::Size size = pages[0].size();
    cv::Mat pores(std::vector{static_cast<int>(pages.size()), size.height, size.width}, CV_8U);
    for (int z = 0; z < pores.size[0]; z++) {
        if (pages[z].size() != size)
            throw std::runtime_error(path + ": the pages must all have one size");
        cv::compare(pages[z], 0, cv::Mat(size, CV_8U, pores.ptr(z)), cv::CMP_NE);
    }
    //! [volume]
    return pores;
}

// The sphere is centred on the voxel of the pore that is farthest from the rock. What lies beyond
// the scan is unknown, so it counts as rock.
static void printWidestSphere(const cv::Mat& pore)
{
    //! [sphere]
    xaccel::DistanceOptions options;
    options.border = true;
    cv::Mat distances;
    xaccel::distance(pore, distances, options);
    const xaccel::Extrema found = xaccel::minmax(distances)[0];
    //! [sphere]
    std::printf("its widest sphere: radius %.2f at (%d, %d, %d)\n", found.maxVal, found.maxLoc.x,
                found.maxLoc.y, found.maxZ);
}

static void measure(const cv::Mat& pores)
{
    //! [label]
    xaccel::LabelOptions options;
    options.connectivity = 6; // a fluid passes through faces, not through edges or corners
    cv::Mat labels;
    cv::Mat1i stats;
    const int count = xaccel::labelWithStats(pores, labels, stats, cv::noArray(), cv::noArray(),
                                             cv::noArray(), cv::noArray(), options);
    //! [label]
    const double rock = stats(0, XA_STAT_AREA);
    std::printf("porosity: %.2f%%\npores: %d\n", 100 * (1 - rock / pores.total()), count);
    if (count == 0)
        return;
    const cv::Mat ofPores = stats.rowRange(1, count + 1);

    //! [percolate]
    // A pore percolates along an axis if it reaches from one face of the scan to the opposite one.
    const auto percolates = [&](int extent, int side) {
        return cv::countNonZero(ofPores.col(extent) == side) ? "yes" : "no";
    };
    std::printf("percolates: x %s, y %s, z %s\n", percolates(XA_STAT_WIDTH, pores.size[2]),
                percolates(XA_STAT_HEIGHT, pores.size[1]),
                percolates(XA_STAT_DEPTH, pores.size[0]));
    //! [percolate]

    const xaccel::Extrema areas = xaccel::minmax(ofPores.col(XA_STAT_AREA))[0];
    std::printf("largest pore: %.0f voxels\n", areas.maxVal);
    printWidestSphere(labels == areas.maxLoc.y + 1);
}

int main(int argc, char** argv)
try {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s SCAN.tif\n", argv[0]);
        return 2;
    }
    measure(readPores(argv[1]));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
