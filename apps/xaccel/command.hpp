// How a subcommand declares its arguments.
#ifndef XACCEL_COMMAND_HPP
#define XACCEL_COMMAND_HPP

#include "run.hpp"

#include "core/options.h"

#include <opencv2/xaccel.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

// A table of options expands by this into flags, in a function that has `command` and `options`.
#define XA_ADD_FLAG(field, member, ...)                                                            \
    command.addOption(XA_DESCRIBE_OPTION(field, member, __VA_ARGS__), options.member);

namespace command {

namespace xaccel = cv::xaccel;

class Subcommand {
public:
    // With --device and --json. Once `body` has returned, the run's files are written.
    Subcommand(CLI::App& parent, const std::string& name, const std::string& description,
               const std::function<void(Run&)>& body);

    // The first input, which is named for any failure that has no other file, and --repeat.
    void addInput(const std::string& name, const std::string& description);
    // The same for an input that may have several pages, with --slices and --palette.
    void addStack(const std::string& description);
    void addSlices(); // --slices alone
    // -o and --preview.
    void addResult(const std::string& description);
    // The same for a result that is a CSV, which may have any name but an image's.
    void addTable(const std::string& description);

    CLI::Option* addFile(const std::string& name, std::string& path,
                         const std::string& description);
    CLI::Option* addOutput(const std::string& name, std::string& path,
                           const std::string& description);

    // The flag of an option's row, which sets `value`: `min_area` is --min-area, and one that is on
    // by default gets --no- before its name.
    void addOption(const xa_option& option, bool& value);
    void addOption(const xa_option& option, int& value);
    void addOption(const xa_option& option, int64& value);
    void addOption(const xa_option& option, double& value);

    // --spacing X,Y,Z in place of the flags of a table's three spacings.
    void addSpacing(double& x, double& y, double& z);
    // --connectivity in place of a table's flag, with its `usual` values in words.
    void addConnectivity(int& neighbours, const std::string& usual);

    // To adjust a flag, or to drop one that the subcommand does without or declares in its own way.
    CLI::Option* flag(const std::string& name) { return app.get_option(name); }
    void drop(const std::string& name) { app.remove_option(flag(name)); }

    CLI::App& app;

private:
    // NOLINTNEXTLINE(bugprone-exception-escape): as for Run
    struct State {
        Run run;
        bool resultIsImage = false;
        std::vector<const std::string*> outputs;
    };
    std::shared_ptr<State> state_ = std::make_shared<State>();
};

// CLI11 would read 010 as eight. Call this once every subcommand has its flags.
void readIntegersAsDecimal(CLI::App& app);

void addLabel(CLI::App& app);
void addDistance(CLI::App& app);
void addRegions(CLI::App& app);
void addSuperpixels(CLI::App& app);
void addStereo(CLI::App& app);
void addMinmax(CLI::App& app);
void addInfo(CLI::App& app);

} // namespace command

#endif
