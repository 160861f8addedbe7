#include "command.hpp"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/xaccel/xa_core.h>

#include <csignal>
#include <iostream>

namespace {

enum ExitStatus { success = 0, failure = 1, wrongUsage = 2 };

ExitStatus run(int argc, char** argv)
{
    CLI::App app(
        "Labels, distances, regions, superpixels, stereo and extrema, on the GPU or the CPU",
        "xaccel");
    app.require_subcommand(1);
    app.set_version_flag("--version", cv::format("xaccel %d.%d.%d", XA_VERSION_MAJOR,
                                                 XA_VERSION_MINOR, XA_VERSION_PATCH));
    command::addLabel(app);
    command::addDistance(app);
    command::addRegions(app);
    command::addSuperpixels(app);
    command::addStereo(app);
    command::addMinmax(app);
    command::addInfo(app);
    command::readIntegersAsDecimal(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? success : wrongUsage;
    }
    if (!std::cout.flush())
        throw command::FileError("standard output", "cannot be written");
    return success;
}

} // namespace

int main(int argc, char** argv)
{
    // A file past `ulimit -f` must fail as one on a full disk does, and not end the program.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_ERROR);
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "xaccel: " << error.what() << '\n';
    }
    return failure;
}
