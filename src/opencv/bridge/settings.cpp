#include "opencv/bridge/settings.hpp"

#include <type_traits>

namespace cv {
namespace xaccel {
namespace {

template <typename T>
void readValue(const FileNode& settings, const char* name, T* value)
{
    constexpr bool isReal = std::is_floating_point_v<T>;
    const FileNode node = settings[name];
    if (!node.isInt() && !(isReal && node.isReal()))
        CV_Error_(Error::StsParseError,
                  ("the saved %s is missing or not %s", name, isReal ? "a number" : "an integer"));
    node >> *value;
}

// What a file of an earlier format calls today's key, or null if it lacks that setting.
const char* keyInFormat(int format, const char* key, const std::vector<xa_saved_change>& changes)
{
    for (auto change = changes.rbegin(); key && change != changes.rend(); ++change)
        if (change->format > format && strcmp(change->key, key) == 0)
            key = change->earlier_key;
    return key;
}

} // namespace

void SavedSettings::write(FileStorage& storage, const String& algorithm) const
{
    storage << "name" << algorithm << "formatVersion" << changes.back().format;
    for (const Setting& setting : settings)
        std::visit([&](auto* value) { storage << setting.key << +*value; }, setting.value);
}

void SavedSettings::read(const FileNode& node, const String& algorithm) const
{
    if (!node.isMap() || node["name"].string() != algorithm)
        CV_Error(Error::StsParseError, "these are not the saved options of " + algorithm);
    const int latest = changes.back().format;
    int format = 0;
    readValue(node, "formatVersion", &format);
    if (format < 1 || format > latest)
        CV_Error_(Error::StsParseError,
                  ("the saved formatVersion is %d, and this xaccel reads 1 to %d", format, latest));
    for (const Setting& setting : settings)
        if (const char* key = keyInFormat(format, setting.key, changes))
            std::visit([&](auto* value) { readValue(node, key, value); }, setting.value);
}

} // namespace xaccel
} // namespace cv
