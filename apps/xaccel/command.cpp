#include "command.hpp"

#include <opencv2/xaccel/xa_core.h>

#include <algorithm>
#include <iostream>
#include <map>

namespace command {
namespace {

const std::map<std::string, int> devices = {{"auto", cv::xaccel::DEVICE_AUTO},
                                            {"cpu", cv::xaccel::DEVICE_CPU},
                                            {"cuda", cv::xaccel::DEVICE_CUDA},
                                            {"opencl", cv::xaccel::DEVICE_OPENCL}};

struct Invocation {
    Run run;
    std::string device = "auto";
    bool json = false;
};

void print(const Run& run, bool json)
{
    nlohmann::ordered_json report = {
        {"device", xa_device_name(static_cast<xa_device>(cv::xaccel::getLastDevice()))},
        {"ms", std::round(run.milliseconds * 1000) / 1000}};
    report.update(run.report);
    if (json) {
        std::cout << report << '\n';
        return;
    }
    for (const auto& [name, value] : report.items())
        std::cout << name << ": " << (value.is_string() ? value.get<std::string>() : value.dump())
                  << '\n';
}

} // namespace

void Run::compute(const std::string& input, const std::function<void()>& operation)
{
    std::vector<double> times;
    try {
        for (int i = 0; i < repeat; i++) {
            cv::TickMeter meter;
            meter.start();
            operation();
            meter.stop();
            times.push_back(meter.getTimeMilli());
        }
    } catch (const cv::Exception& error) {
        throw FileError(input, error.err);
    }
    milliseconds = *std::min_element(times.begin(), times.end());
}

CLI::App& addOperation(CLI::App& app, const std::string& name, const std::string& description,
                       Writes writes, const std::function<void(Run&)>& body)
{
    CLI::App& operation = *app.add_subcommand(name, description);
    const auto invocation = std::make_shared<Invocation>();
    Run& run = invocation->run;
    if (writes == Writes::image) {
        operation.add_option("-o,--output", run.output, "The result: .tif (32 bits) or .png (16)")
            ->required();
        operation.add_option("--preview", run.preview, "A picture of the result, for people");
    }
    operation.add_option("--device", invocation->device, "What computes")
        ->check(CLI::IsMember(devices))
        ->capture_default_str();
    operation.add_flag("--json", invocation->json, "Print one JSON object");
    operation.add_option("--repeat", run.repeat, "Run this often, and report the shortest time")
        ->check(CLI::Range(1, 1000000));
    operation.callback([invocation, body] {
        cv::xaccel::setDevice(devices.at(invocation->device));
        body(invocation->run);
        invocation->run.files.commit();
        print(invocation->run, invocation->json);
    });
    return operation;
}

} // namespace command
