// The CSV of a label image's regions, and the flags that say what it holds.
#ifndef XACCEL_MEASURES_HPP
#define XACCEL_MEASURES_HPP

#include "command.hpp"

namespace command {

class Measures {
public:
    // --columns and --intensity, which need the flag `table` if there is one.
    void addFlags(Subcommand& command, CLI::Option* table = nullptr);

    // Reads the intensities, which must have the size of `image`.
    void readBeside(const cv::Mat& image);

    // Returns the number of regions.
    int compute(const cv::Mat& labels, const xaccel::RegionsOptions& options);

    Bytes encode() const;

private:
    std::vector<int> chosenColumns() const;

    std::vector<std::string> names_;
    std::string intensityPath_;
    cv::Mat values_, ids_, table_;
};

} // namespace command

#endif
