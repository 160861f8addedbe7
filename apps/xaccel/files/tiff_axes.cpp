#include "tiff_axes.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace command {
namespace {

// The number after the first `key`, or 0.
long numberAfter(const std::string& description, const std::string& key)
{
    const size_t at = description.find(key);
    return at == std::string::npos ? 0 : std::strtol(&description[at + key.size()], nullptr, 10);
}

bool isImageJs(const std::string& description)
{
    return description.rfind("ImageJ=", 0) == 0;
}

} // namespace

bool lacksPages(const std::string& description, int pages)
{
    return isImageJs(description) && numberAfter(description, "\nimages=") > pages;
}

bool liesAlongOneAxis(const std::string& description, int pages, int samples)
{
    const auto number = [&](const std::string& key) { return numberAfter(description, key); };
    if (isImageJs(description))
        return number("\nchannels=") <= 1 && (number("\nslices=") <= 1 || number("\nframes=") <= 1);
    if (number(" SizeZ=\""))
        return pages == std::max(number(" SizeZ=\""), number(" SizeT=\""));
    const auto tifffile = nlohmann::json::parse(description, nullptr, false);
    if (!tifffile.contains("shape"))
        return true;
    const nlohmann::json& shape = tifffile["shape"];
    const auto axes =
        std::count_if(shape.begin(), shape.end(), [](auto side) { return side != 1; });
    return axes <= (samples > 1 ? 4 : 3);
}

} // namespace command
