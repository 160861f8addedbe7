#include "../benchmark/benchmark.hpp"

#include "../../test/opencv/superpixels_scene.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/ximgproc/slic.hpp>

namespace benchmark {
namespace {

namespace xaccel = cv::xaccel;

struct Case {
    cv::Size size;
    int regionSize, count;
    double bassMs; // the authors' CUDA code on an H100; it is in no package, so not run here

    std::string name() const
    {
        return nameOf(size) +
               (count ? cv::format(", %d regions", count) : cv::format(", size %d", regionSize));
    }

    void segment(cv::InputArray image, cv::OutputArray labels) const
    {
        xaccel::SuperpixelsOptions options;
        options.size = regionSize;
        options.count = count;
        xaccel::superpixelsAsync(image, labels, cv::noArray(), cv::noArray(), options);
    }
};

const Case photograph = {{481, 321}, 15, 650, 15.6}, fullHd = {{1920, 1080}, 32, 0, 168};

cv::Mat turned(const cv::Mat& portrait)
{
    cv::Mat landscape;
    cv::resize(portrait.t(), landscape, photograph.size);
    return landscape;
}

// Mosaics of the photographs, so that a large image has as much detail for each pixel.
std::vector<cv::Mat> inputs(cv::Size size)
{
    const std::vector<NamedImage> photos = dataImages("superpixels/*.jpg", cv::IMREAD_COLOR);
    std::vector<cv::Mat> images(rotation);
    size_t next = 0;
    for (cv::Mat& image : images) {
        image.create(size, CV_8UC3);
        for (int y = 0; y < size.height; y += photograph.size.height)
            for (int x = 0; x < size.width; x += photograph.size.width, next++) {
                cv::Mat tile = photos.empty()
                                   ? superpixelScene(photograph.size, static_cast<int>(next))
                                   : photos[next % photos.size()].image;
                if (tile.size() != photograph.size)
                    tile = turned(tile);
                const cv::Rect place = cv::Rect({x, y}, tile.size()) & cv::Rect({}, size);
                tile(cv::Rect({}, place.size())).copyTo(image(place));
            }
    }
    return images;
}

double timeOnGpu(const Case& test)
{
    const std::vector<cv::Mat> images = inputs(test.size);
    const std::vector<cv::cuda::GpuMat> onGpu(images.begin(), images.end());
    cv::cuda::GpuMat labels;
    cv::Mat expected;
    onDevice(xaccel::DEVICE_CPU, [&] { test.segment(images[0], expected); });
    test.segment(onGpu[0], labels);
    requireSame(labels, expected, "superpixels of " + test.name());
    return timeGpu([&](int i) { test.segment(onGpu[i], labels); });
}

void compareWithSlic(Table& table, const Case& test, int threads)
{
    const std::vector<cv::Mat> images = inputs(test.size);
    cv::Mat labels, expected, lab;
    cv::setNumThreads(threads);
    onDevice(xaccel::DEVICE_REFERENCE, [&] { test.segment(images[0], expected); });
    double ours = 0;
    onDevice(xaccel::DEVICE_CPU, [&] {
        test.segment(images[0], labels);
        requireSame(labels, expected, "superpixels of " + test.name());
        ours = timeHost([&](int i) { test.segment(images[i], labels); });
    });
    const double slic = timeHost([&](int i) {
        cv::cvtColor(images[i], lab, cv::COLOR_BGR2Lab);
        cv::ximgproc::createSuperpixelSLIC(lab, cv::ximgproc::SLIC, test.regionSize)->iterate(10);
    });
    table.add(test.name() + cv::format(", threads: %d", threads), ours, slic);
}

} // namespace

void superpixelsGpu()
{
    double fullHdMs = 0;
    {
        Table table("Superpixels", "BASS (recorded on an H100)");
        table.add(photograph.name(), timeOnGpu(photograph), photograph.bassMs);
        table.add(fullHd.name(), fullHdMs = timeOnGpu(fullHd), fullHd.bassMs);
    }
    Table table("Superpixels of larger images", "our time at 1920×1080, scaled by the pixels");
    for (const cv::Size size : {cv::Size(3840, 2160), cv::Size(8192, 8192)}) {
        const Case test = {size, fullHd.regionSize, 0, 0};
        table.add(test.name(), timeOnGpu(test), fullHdMs * size.area() / fullHd.size.area());
    }
}

void superpixelsCpu()
{
    const int threads = cv::getNumThreads();
    Table table("Superpixels on the CPU", "OpenCV's SLIC (10 iterations)");
    compareWithSlic(table, photograph, 1);
    compareWithSlic(table, photograph, threads);
    compareWithSlic(table, fullHd, threads);
}

} // namespace benchmark
