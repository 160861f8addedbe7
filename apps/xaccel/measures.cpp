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

std::vector<std::string> suffixesOf(const Raster& values)
{
    if (values.isColour)
        return {"_red", "_green", "_blue"};
    std::vector<std::string> suffixes;
    for (size_t band = 0; band < values.bands.size(); band++)
        suffixes.push_back(values.bands.size() == 1 ? "" : "_" + std::to_string(band));
    return suffixes;
}

} // namespace

std::vector<int> usualColumns(const Layout& layout, bool hasValues)
{
    std::vector<int> columns;
    for (int column = 0; column < XA_COLUMN_KINDS; column++)
        if (xa_column_kinds[column].traits & XA_USUAL &&
            !xa_column_lack(column, layout.isVolume(), hasValues))
            columns.push_back(column);
    return columns;
}

std::string headerOf(const std::vector<int>& columns, const std::vector<std::string>& bands)
{
    const std::vector<std::string> once = {""};
    std::string header = "label";
    for (const int column : columns)
        for (const std::string& suffix :
             xa_column_kinds[column].traits& XA_NEEDS_VALUES ? bands : once)
            header.append(",").append(xa_column_kinds[column].name).append(suffix);
    return header;
}

void Measures::addFlags(Subcommand& command, CLI::Option* table)
{
    std::vector<std::string> known = {"label"}; // which is always the first
    for (const xa_column_kind& kind : xa_column_kinds)
        known.emplace_back(kind.name);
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

void Measures::prepare(Inputs& inputs)
{
    layout_ = inputs.layout;
    const bool hasValues = !intensityPath_.empty();
    if (names_.empty())
        columns_ = usualColumns(layout_, hasValues);
    for (const std::string& name : names_)
        if (name != "label" && !std::count(columns_.begin(), columns_.end(), columnNamed(name)))
            columns_.push_back(columnNamed(name));
    for (const int column : columns_) {
        const xa_column_kind& kind = xa_column_kinds[column];
        if (const char* lack = xa_column_lack(column, layout_.isVolume(), hasValues))
            throw CLI::RequiresError(kind.name,
                                     kind.traits & XA_NEEDS_VALUES ? "--intensity" : lack);
    }
    const Raster values = inputs.intensities(intensityPath_);
    if (values.bands.size() > CV_CN_MAX)
        throw FileError(intensityPath_, cv::format("is past the limit of %d bands", CV_CN_MAX));
    bands_ = suffixesOf(values);
    if (hasValues)
        cv::merge(values.bands, values_);
}

int Measures::compute(const cv::Mat& labels, const xaccel::RegionsOptions& options)
{
    return xaccel::measure(layout_.items(labels), ids_, tables_, columns_, layout_.items(values_),
                           options);
}

Bytes Measures::encode(const Codes& codes) const
{
    std::vector<Table> tables;
    for (size_t item = 0; item < ids_.size(); item++)
        tables.push_back({cv::Mat_<int>(ids_[item]), tables_[item]});
    return encodeCsv(headerOf(columns_, bands_), tables, layout_, codes);
}

} // namespace command
