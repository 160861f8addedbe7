#include "measures.hpp"

#include "regions/columns.h"

namespace command {
namespace {

int columnNamed(const std::string& name)
{
    const auto* found = std::find_if(std::begin(xa_column_kinds), std::end(xa_column_kinds),
                                     [&](const xa_column_kind& kind) { return kind.name == name; });
    return static_cast<int>(found - xa_column_kinds);
}

cv::Mat readChannels(const std::string& path)
{
    cv::Mat values = readValues(path);
    if (values.elemSize1() > sizeof(float))
        values.convertTo(values, CV_32F);
    if (values.channels() == 3)
        cv::mixChannels(values.clone(), values, {0, 2, 1, 1, 2, 0}); // to red, green, blue
    return values;
}

} // namespace

void Measures::addFlags(Subcommand& command, CLI::Option* table)
{
    std::vector<std::string> known = {"label"}; // which is always the first
    for (int column = 0; column < XA_COLUMN_KINDS; column++)
        if (!xa_column_lack(column, false, true))
            known.emplace_back(xa_column_kinds[column].name);
    CLI::Option* flags[] = {
        command.app.add_option("--columns", names_, "What to measure; by default as label --stats")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->type_name("NAME,...")
            ->check(CLI::IsMember(known)),
        command.addFile("--intensity", intensityPath_, "An image to measure in each region")};
    for (CLI::Option* flag : flags)
        if (table)
            flag->needs(table);
}

void Measures::readBeside(const cv::Mat& image)
{
    for (const int column : chosenColumns())
        if (xa_column_lack(column, false, !intensityPath_.empty()))
            throw CLI::RequiresError(xa_column_kinds[column].name, "--intensity");
    values_ = command::readBeside(image, intensityPath_, readChannels);
}

std::vector<int> Measures::chosenColumns() const
{
    std::vector<int> columns;
    for (const std::string& name : names_)
        if (name != "label" && !std::count(columns.begin(), columns.end(), columnNamed(name)))
            columns.push_back(columnNamed(name));
    for (int column = 0; names_.empty() && column < XA_COLUMN_KINDS; column++)
        if (xa_column_kinds[column].traits & XA_USUAL &&
            !xa_column_lack(column, false, !intensityPath_.empty()))
            columns.push_back(column);
    return columns;
}

int Measures::compute(const cv::Mat& labels, const xaccel::RegionsOptions& options)
{
    return xaccel::measure(labels, ids_, table_, chosenColumns(), values_, options);
}

Bytes Measures::encode() const
{
    const std::vector<std::string> grey = {""}, colours = {"_red", "_green", "_blue"};
    std::string header = "label";
    for (const int column : chosenColumns())
        for (const std::string& suffix :
             xa_column_width(column, values_.channels()) == 1 ? grey : colours)
            header.append(",").append(xa_column_kinds[column].name).append(suffix);
    return encodeCsv(header, {cv::Mat_<int>(ids_), table_});
}

} // namespace command
