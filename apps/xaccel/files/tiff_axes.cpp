#include "tiff_axes.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace command {
namespace {

// The number after the first `key`, or 1.
int64_t numberAfter(const std::string& description, const std::string& key)
{
    const size_t at = description.find(key);
    return at == std::string::npos ? 1 : std::strtoll(&description[at + key.size()], nullptr, 10);
}

// tifffile gives the array's shape, of which the last axes make up a page.
void readShape(const nlohmann::json& array, int64_t samplesOfAPage, TiffAxes& axes)
{
    const nlohmann::json &shape = array["shape"], names = array.value("axes", nlohmann::json());
    const std::string letters = names.is_string() ? names.get<std::string>() : "";
    double samples = 1, pages = 1;
    for (size_t axis = shape.size(); axis-- > 0 && shape[axis].is_number();) {
        const double side = shape[axis];
        if (samples < static_cast<double>(samplesOfAPage)) {
            samples *= side;
        } else if (side > 1) {
            axes.areMixed |= pages > 1 || (axis < letters.size() && letters[axis] == 'C');
            pages *= side;
        }
    }
    // A program that crops a file may keep its description.
    if (samples == static_cast<double>(samplesOfAPage) && pages > 1 && pages <= INT32_MAX)
        axes.pages = static_cast<int64_t>(pages);
}

} // namespace

TiffAxes::TiffAxes(const std::string& description, int64_t samplesOfAPage)
{
    const auto number = [&](const std::string& key) { return numberAfter(description, key); };
    const auto array = nlohmann::json::parse(description, nullptr, false);
    if (description.rfind("ImageJ=", 0) == 0) {
        pages = number("\nimages=");
        areMixed =
            number("\nchannels=") > 1 || (number("\nslices=") > 1 && number("\nframes=") > 1);
    } else if (description.find(" SizeZ=\"") != std::string::npos) {
        pages = std::max(number(" SizeZ=\""), number(" SizeT=\""));
    } else if (array.contains("shape") && array["shape"].is_array()) {
        readShape(array, samplesOfAPage, *this);
    }
}

bool TiffAxes::areOneVolume(int pagesFound) const
{
    return !areMixed && (pages == 0 || pagesFound <= pages);
}

} // namespace command
