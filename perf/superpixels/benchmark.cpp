// Superpixels beside the CUDA code of BASS's authors, and beside OpenCV's methods on the CPU.
#include "../benchmark/benchmark.hpp"

#include "../../test/opencv/superpixels_scene.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/ximgproc/scansegment.hpp>
#include <opencv2/ximgproc/seeds.hpp>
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

    int regions() const { return count ? count : size.area() / (regionSize * regionSize); }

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

// A peer set up for one case, which then segments any number of Lab images.
using Segmenter = std::function<void(const cv::Mat& lab)>;

Segmenter slic(const Case& test)
{
    return [size = test.regionSize](const cv::Mat& lab) {
        cv::ximgproc::createSuperpixelSLIC(lab, cv::ximgproc::SLIC, size)->iterate(10);
    };
}

Segmenter seeds(const Case& test)
{
    constexpr int channels = 3, levels = 2; // with more levels it falls further short of the count
    const auto peer = cv::ximgproc::createSuperpixelSEEDS(test.size.width, test.size.height,
                                                          channels, test.regions(), levels);
    return [peer](const cv::Mat& lab) { peer->iterate(lab, 4); };
}

Segmenter scanSegment(const Case& test)
{
    const auto peer = cv::ximgproc::createScanSegment(test.size.width, test.size.height,
                                                      test.regions(), cv::getNumThreads());
    return [peer](const cv::Mat& lab) { peer->iterate(lab); };
}

struct CpuRow {
    Case test;
    int threads;
    double oursMs;
};

CpuRow timeOnCpu(const Case& test, int threads)
{
    const std::vector<cv::Mat> images = inputs(test.size);
    cv::Mat labels, expected;
    cv::setNumThreads(threads);
    onDevice(xaccel::DEVICE_REFERENCE, [&] { test.segment(images[0], expected); });
    test.segment(images[0], labels);
    requireSame(labels, expected, "superpixels of " + test.name());
    return {test, threads, timeHost([&](int i) { test.segment(images[i], labels); })};
}

// The peer's time includes the conversion to Lab, as ours does.
void compareOnCpu(const std::string& title, const std::string& peer,
                  Segmenter (*setUp)(const Case&), const std::vector<CpuRow>& rows)
{
    Table table(title, peer);
    for (const CpuRow& row : rows) {
        cv::setNumThreads(row.threads);
        const std::vector<cv::Mat> images = inputs(row.test.size);
        const Segmenter segment = setUp(row.test);
        cv::Mat lab;
        const double peerMs = timeHost([&](int i) {
            cv::cvtColor(images[i], lab, cv::COLOR_BGR2Lab);
            segment(lab);
        });
        table.add(row.test.name() + cv::format(", threads: %d", row.threads), row.oursMs, peerMs);
    }
}

} // namespace

void superpixelsGpu()
{
    double fullHdMs = 0;
    {
        Table table("Superpixels", recorded("BASS"));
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
    const std::vector<CpuRow> rows = {timeOnCpu(photograph, 1), timeOnCpu(photograph, threads),
                                      timeOnCpu(fullHd, 1), timeOnCpu(fullHd, threads)};
    const std::string title = "Superpixels on the CPU";
    compareOnCpu(title, "OpenCV's SLIC (10 iterations)", slic, rows);
    compareOnCpu(title + ", against SEEDS", "OpenCV's SEEDS (4 iterations)", seeds, rows);
    compareOnCpu(title + ", against ScanSegment", "OpenCV's ScanSegment", scanSegment, rows);
}

} // namespace benchmark
