// Times xaccel beside its peers, and prints the ratios as Markdown tables.
#ifndef XACCEL_BENCHMARK_HPP
#define XACCEL_BENCHMARK_HPP

#include <opencv2/core/cuda.hpp>
#include <opencv2/xaccel.hpp>

#include <nppdefs.h>

#include <functional>
#include <string>
#include <vector>

namespace benchmark {

// Calls take turns among this many inputs, so that they do not just measure the cache.
constexpr int rotation = 4;

// One call, on the input with that index.
using Work = std::function<void(int input)>;

// Median milliseconds from the call until the device is idle again, or until it returns.
double timeGpu(const Work& work);
double timeHost(const Work& work);

// The same for a kernel that only reads and writes that many bytes.
double timeFloor(size_t bytesRead, size_t bytesWritten);

// Runs `work` with xaccel on another device, to get the result to check against.
void onDevice(cv::xaccel::Device device, const std::function<void()>& work);

// Throws unless the two, each a Mat or a GpuMat, hold the same bits.
void requireSame(cv::InputArray ours, cv::InputArray expected, const std::string& what);

// The name in a table of a peer that is not run, and whose times are constants in this program.
std::string recorded(const std::string& peer);

// scripts/chart.py finds a table by its title, and matches rows across tables by their input.
class Table {
public:
    Table(const std::string& title, const std::string& peer);
    void add(const std::string& input, double oursMs, double peerMs, double floorMs = 0);
    // Ends the table with the geometric mean and the least of its ratios.
    ~Table();

private:
    std::vector<double> ratios_;
};

// CV_8UC1: square cells, each 255 with that probability.
cv::Mat noise(cv::Size size, double probability, int cell, int seed);

struct NamedImage {
    std::string name;
    cv::Mat image;
};

// The images that match `pattern` below the folder given as --data, read with imread's `flags`.
std::vector<NamedImage> dataImages(const std::string& pattern, int flags);

std::string nameOf(cv::Size size);
NppStreamContext nppContext();

// Each operation's tables: on the GPU, and on the CPU.
void labelGpu();
void labelCpu();
void distanceGpu();
void distanceCpu();
void superpixelsGpu();
void superpixelsCpu();
void stereoGpu();
void stereoCpu();
void minMaxGpu();
void minMaxCpu();

extern std::string dataFolder;

} // namespace benchmark

#endif
