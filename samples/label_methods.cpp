// Labels an image, such as a PGM, by the methods of Oliveira and Lotufo (2010) and by xaccel's own.
// Prints each count and time, transfers included, and checks each result against `gold`.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/xaccel.hpp>

#include <cstdio>

namespace xaccel = cv::xaccel;

static bool compareMethods(const cv::Mat& image)
{
    const std::pair<const char*, int> methods[] = {{"gold", xaccel::LABEL_GOLD},
                                                   {"uf", xaccel::LABEL_UF},
                                                   {"uf_hybrid", xaccel::LABEL_UF_HYBRID},
                                                   {"lequiv", xaccel::LABEL_LEQUIV},
                                                   {"naive_prop", xaccel::LABEL_NAIVE_PROP},
                                                   {"xaccel", xaccel::LABEL_AUTO}};
    const bool hasGpu = xaccel::haveDevice(xaccel::DEVICE_CUDA);
    xaccel::setDevice(hasGpu ? xaccel::DEVICE_CUDA : xaccel::DEVICE_CPU);
    std::printf("%s%s\n", xaccel::describeDevice(xaccel::getDevice()).c_str(),
                hasGpu ? "" : " (without a GPU, every named method runs gold)");

    cv::Mat gold, labels;
    const int goldCount =
        xaccel::label(image, gold, xaccel::LabelOptions::forMethod(xaccel::LABEL_GOLD));
    bool allAgree = true;
    for (const auto& [name, method] : methods) {
        const xaccel::LabelOptions options = xaccel::LabelOptions::forMethod(method);
        xaccel::label(image, labels, options); // loads the kernels and grows the scratch
        cv::TickMeter meter;
        meter.start();
        const int count = xaccel::label(image, labels, options);
        meter.stop();
        const bool agrees = count == goldCount && cv::countNonZero(labels != gold) == 0;
        std::printf("%-10s %9d components %10.3f ms  %s\n", name, count, meter.getTimeMilli(),
                    agrees ? "equals gold" : "DIFFERS");
        allAgree &= agrees;
    }
    return allAgree;
}

int main(int argc, char** argv)
try {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s IMAGE.pgm\n", argv[0]);
        return 2;
    }
    const cv::Mat image = cv::imread(argv[1], cv::IMREAD_ANYDEPTH);
    if (image.empty()) {
        std::fprintf(stderr, "%s: cannot be read as an image\n", argv[1]);
        return 1;
    }
    return compareMethods(image) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
