#include "csv.hpp"

#include <charconv>
#include <cmath>
#include <numeric>

namespace command {
namespace {

template <typename Number>
void appendField(Bytes& csv, Number value)
{
    char text[32];
    // The shortest form of 100000 would be 1e+05.
    const bool isWhole = std::abs(value) < 0x1p64 && value == std::trunc(value);
    char* const end = isWhole
                          ? std::to_chars(text, std::end(text), value, std::chars_format::fixed).ptr
                          : std::to_chars(text, std::end(text), value).ptr;
    csv.insert(csv.end(), text, end);
    csv.push_back(',');
}

void appendRow(Bytes& csv, const Table& table, int row, const Codes& ids)
{
    for (const cv::Mat& part : table)
        for (int column = 0; column < part.cols; column++) {
            const double value =
                part.depth() == CV_32S ? part.at<int>(row, column) : part.at<double>(row, column);
            if (!ids.empty() && &part == &table.front() && column == 0)
                appendField(csv, ids.valueOf(value));
            else
                appendField(csv, value);
        }
    csv.back() = '\n';
}

} // namespace

Bytes encodeCsv(const std::string& header, const std::vector<Table>& tables, const Layout& layout,
                const Codes& ids)
{
    const std::string line = (layout.isBatch ? "slice," : "") + header + '\n';
    Bytes csv(line.begin(), line.end());
    for (size_t item = 0; item < tables.size(); item++)
        for (int row = 0; row < tables[item].front().rows; row++) {
            if (layout.isBatch)
                appendField(csv, static_cast<double>(item));
            appendRow(csv, tables[item], row, ids);
        }
    return csv;
}

cv::Mat rowNumbers(int rows, int first)
{
    cv::Mat numbers(rows, 1, CV_32S);
    std::iota(numbers.ptr<int>(), numbers.ptr<int>() + rows, first);
    return numbers;
}

} // namespace command
