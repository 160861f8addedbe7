// What the subcommands share.
#ifndef XACCEL_COMMAND_HPP
#define XACCEL_COMMAND_HPP

#include "files.hpp"

#include <opencv2/xaccel.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <nlohmann/json.hpp>

#include <functional>

namespace command {

// One run of an operation: its common options, and what it has to say and to save.
class Run {
public:
    // Runs the operation, timed. A failure's message begins with `input`, the file's name.
    void compute(const std::string& input, const std::function<void()>& operation);

    std::string output, preview; // the paths of -o and --preview; the latter may be empty
    nlohmann::ordered_json report = nlohmann::ordered_json::object(); // after `device` and `ms`
    OutputFiles files; // written once the subcommand has returned
    int repeat = 1;
    double milliseconds = 0;
};

enum class Writes { nothing, image };

// Adds a subcommand with --device, --json, --repeat and, if it writes an image, -o and --preview.
CLI::App& addOperation(CLI::App& app, const std::string& name, const std::string& description,
                       Writes writes, const std::function<void(Run&)>& body);

void addLabel(CLI::App& app);
void addDistance(CLI::App& app);
void addSuperpixels(CLI::App& app);
void addStereo(CLI::App& app);
void addMinMax(CLI::App& app);
void addInfo(CLI::App& app);

} // namespace command

#endif
