#include "run.hpp"

#include "files/progress.hpp"

#include <opencv2/xaccel/device_c.h>

#include <cmath>
#include <iostream>

namespace command {

void Run::compute(const std::function<void()>& operation)
{
    if (lacksSpacingZ && inputs.layout.isVolume())
        throw FileError(input, "is a volume, so --spacing needs X,Y,Z");
    const Progress progress("Computing");
    double shortest = INFINITY;
    for (int i = 0; i < repeat; i++) {
        cv::TickMeter meter;
        meter.start();
        operation();
        meter.stop();
        shortest = std::min(shortest, meter.getTimeMicro());
    }
    report["device"] = xa_device_name(xaGetLastDevice());
    report["ms"] = std::round(shortest) / 1000;
}

void Run::save(const std::string& path, const std::function<Bytes()>& make)
{
    if (!path.empty())
        files.set(path, blaming(path, make));
}

void Run::saveImage(const std::string& path, const std::function<cv::Mat()>& make)
{
    save(path, [&] { return encodeImage(path, make(), inputs.layout); });
}

void Run::saveLabels(const std::string& path, const cv::Mat& labels, const Codes& codes)
{
    save(path, [&] { return encodeLabels(path, labels, inputs.layout, codes); });
}

void Run::savePreview(const cv::Mat& stack, const std::function<cv::Mat(const cv::Mat&)>& draw)
{
    Layout picture = inputs.layout;
    picture.pages = 1;
    save(preview,
         [&] { return encodeImage(preview, draw(inputs.layout.middleOf(stack)), picture); });
}

void Run::print() const
{
    if (json) {
        std::cout << report << '\n';
        return;
    }
    for (const auto& [name, value] : report.items())
        std::cout << name << ": " << (value.is_string() ? value.get<std::string>() : value.dump())
                  << '\n';
}

} // namespace command
