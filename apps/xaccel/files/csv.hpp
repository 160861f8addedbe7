// Tables of numbers as the bytes of a CSV file.
#ifndef XACCEL_FILES_CSV_HPP
#define XACCEL_FILES_CSV_HPP

#include "codes.hpp"
#include "layout.hpp"

#include <string>

namespace command {

// Columns of CV_32SC1 or CV_64FC1, side by side. Floats get the fewest digits that are exact.
using Table = std::vector<cv::Mat>;

// A table for each item of the layout. A batch's rows begin with the item's number, as `slice`.
// `ids` translates the tables' first column.
Bytes encodeCsv(const std::string& header, const std::vector<Table>& tables, const Layout& layout,
                const Codes& ids = {});

// A column that counts from `first`.
cv::Mat rowNumbers(int rows, int first = 0);

} // namespace command

#endif
