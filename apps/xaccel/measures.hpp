// The CSV of a label image's regions, and the flags that say what it holds.
#ifndef XACCEL_MEASURES_HPP
#define XACCEL_MEASURES_HPP

#include "command.hpp"

namespace command {

// Those of labelling's statistics, each an xaccel::Column.
std::vector<int> usualColumns(const Layout& layout, bool hasValues);

// `label` and the columns' names. An intensity stands once for each of the bands' suffixes.
std::string headerOf(const std::vector<int>& columns, const std::vector<std::string>& bands = {""});

class Measures {
public:
    // --columns and --intensity, which need the flag `table` if there is one.
    void addFlags(Subcommand& command, CLI::Option* table = nullptr);

    // Once the first input is read: reads the intensities, and chooses the columns.
    void prepare(Inputs& inputs);

    // Returns the number of regions.
    int compute(const cv::Mat& labels, const xaccel::RegionsOptions& options);

    Bytes encode(const Codes& codes) const;

private:
    std::vector<std::string> names_, bands_;
    std::string intensityPath_;
    std::vector<int> columns_;
    Layout layout_;
    cv::Mat values_;
    Items ids_, tables_;
};

} // namespace command

#endif
