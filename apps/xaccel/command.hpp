// How a subcommand declares its arguments.
#ifndef XACCEL_COMMAND_HPP
#define XACCEL_COMMAND_HPP

#include "input.hpp"
#include "run.hpp"

#include <opencv2/xaccel.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace command {

namespace xaccel = cv::xaccel;

// The first is the default.
using Choices = std::vector<std::pair<std::string, int>>;

class Subcommand {
public:
    // With --device and --json. Once `body` has returned, the run's files are written.
    Subcommand(CLI::App& app, const std::string& name, const std::string& description,
               const std::function<void(Run&)>& body);

    // The first input, which is named for any failure that has no other file, and --repeat.
    void addInput(const std::string& name, const std::string& description);
    // -o and --preview.
    void addResult(const std::string& description);

    CLI::Option* addFile(const std::string& name, std::string& path,
                         const std::string& description);
    CLI::Option* addOutput(const std::string& name, std::string& path,
                           const std::string& description);
    void addChoice(const std::string& name, const Choices& choices,
                   const std::function<void(int)>& choose, const std::string& description);
    void addChoice(const std::string& name, const Choices& choices, int& value,
                   const std::string& description);

    template <typename T>
    CLI::Option* addNumber(const std::string& name, T& value, T low, T high,
                           const std::string& description)
    {
        return options.add_option(name, value, description)
            ->check(CLI::Range(low, high))
            ->capture_default_str();
    }

    CLI::App& options;

private:
    // NOLINTNEXTLINE(bugprone-exception-escape): as for Run
    struct State {
        Run run;
        std::vector<const std::string*> outputs;
    };
    std::shared_ptr<State> state_ = std::make_shared<State>();
};

void addLabel(CLI::App& app);
void addDistance(CLI::App& app);
void addSuperpixels(CLI::App& app);
void addStereo(CLI::App& app);
void addMinmax(CLI::App& app);
void addInfo(CLI::App& app);

} // namespace command

#endif
