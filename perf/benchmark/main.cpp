#include "benchmark.hpp"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

struct Operation {
    std::string name;
    void (*gpu)();
    void (*cpu)();
};

int run(int argc, char** argv)
{
    using namespace benchmark;
    const std::vector<Operation> operations = {
        {"label", labelGpu, labelCpu},
        {"distance", distanceGpu, distanceCpu},
        {"superpixels", superpixelsGpu, superpixelsCpu},
        {"stereo", stereoGpu, stereoCpu},
        {"minmax", minMaxGpu, minMaxCpu},
    };
    std::vector<std::string> names, chosen;
    names.reserve(operations.size());
    for (const Operation& operation : operations)
        names.push_back(operation.name);
    std::string only;
    CLI::App app("Times xaccel beside its peers");
    app.add_option("operations", chosen, "By default, all")->check(CLI::IsMember(names));
    app.add_option("--only", only, "One kind of device")->check(CLI::IsMember({"gpu", "cpu"}));
    app.add_option("--data", dataFolder, "Real images: see doc/benchmarks.md")
        ->check(CLI::ExistingDirectory);
    CLI11_PARSE(app, argc, argv);

    const int threads = cv::getNumThreads();
    std::cout << "# Benchmark tables\n\nThe output of `scripts/benchmark`. "
                 "[The benchmarks](benchmarks.md) have the method and a summary.\n\n";
    std::cout << cv::xaccel::describeDevice(cv::xaccel::DEVICE_CUDA) << "; " << threads
              << " CPU threads; OpenCV " CV_VERSION << std::endl;
    for (const Operation& operation : operations) {
        if (!chosen.empty() && std::count(chosen.begin(), chosen.end(), operation.name) == 0)
            continue;
        std::cout << "\n## " << operation.name << std::endl;
        if (only != "cpu" && cv::xaccel::haveDevice(cv::xaccel::DEVICE_CUDA))
            operation.gpu();
        if (only != "gpu")
            onDevice(cv::xaccel::DEVICE_CPU, operation.cpu);
        cv::setNumThreads(threads);
        cv::xaccel::releaseContexts();
    }
    return 0;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
