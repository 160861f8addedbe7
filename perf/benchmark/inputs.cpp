#include "benchmark.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <filesystem>

namespace benchmark {

std::string dataFolder;

cv::Mat noise(cv::Size size, double probability, int cell, int seed)
{
    cv::Mat draws((size.height + cell - 1) / cell, (size.width + cell - 1) / cell, CV_32F), cells;
    cv::RNG(seed + 1).fill(draws, cv::RNG::UNIFORM, 0, 1);
    cv::resize(draws < probability, cells, draws.size() * cell, 0, 0, cv::INTER_NEAREST);
    return cells(cv::Rect({}, size)).clone();
}

std::vector<NamedImage> dataImages(const std::string& pattern, int flags)
{
    const std::filesystem::path wanted = std::filesystem::path(dataFolder) / pattern;
    std::vector<std::string> paths;
    if (!dataFolder.empty() && std::filesystem::is_directory(wanted.parent_path()))
        cv::glob(wanted, paths);
    std::vector<NamedImage> images;
    images.reserve(paths.size());
    for (const std::string& path : paths)
        images.push_back({std::filesystem::path(path).stem(), cv::imread(path, flags)});
    return images;
}

std::string nameOf(cv::Size size)
{
    return cv::format("%d×%d", size.width, size.height);
}

} // namespace benchmark
