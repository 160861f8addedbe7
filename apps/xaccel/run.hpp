// One run of an operation: what it has to say and to save.
#ifndef XACCEL_RUN_HPP
#define XACCEL_RUN_HPP

#include "files/csv.hpp"
#include "files/input.hpp"
#include "files/output.hpp"

#include <nlohmann/json.hpp>

#include <functional>

namespace command {

using Json = nlohmann::ordered_json;

// NOLINTNEXTLINE(bugprone-exception-escape): a null JSON value is made without throwing
struct Run {
    // Runs the operation `repeat` times, and reports its device and its shortest time.
    void compute(const std::function<void()>& operation);

    // Each does nothing for an empty path, which is an output that was not asked for.
    void save(const std::string& path, const std::function<Bytes()>& make);
    void saveImage(const std::string& path, const std::function<cv::Mat()>& make);
    void saveLabels(const std::string& path, const cv::Mat& labels, const Codes& codes = {});

    // --preview shows the middle page of a stack.
    void savePreview(const cv::Mat& stack, const std::function<cv::Mat(const cv::Mat&)>& draw);

    // A stack as an operation's argument.
    Items items(const cv::Mat& stack) const { return inputs.layout.items(stack); }

    void print() const;

    std::string input, output, preview; // the paths of IN, -o and --preview
    int device = 0, repeat = 1;
    bool json = false;
    bool lacksSpacingZ = false; // --spacing gave only X and Y
    Json report;
    Inputs inputs;
    OutputFiles files;
};

} // namespace command

#endif
