#include "opencv/bridge/settings.hpp"

#include <type_traits>

namespace cv {
namespace xaccel {
namespace {

constexpr int formatVersion = 2;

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

} // namespace

void writeSettings(FileStorage& storage, const String& algorithm,
                   const std::vector<Setting>& settings)
{
    storage << "name" << algorithm << "formatVersion" << formatVersion;
    for (const Setting& setting : settings)
        std::visit([&](auto* value) { storage << setting.name << +*value; }, setting.value);
}

void readSettings(const FileNode& node, const String& algorithm,
                  const std::vector<Setting>& settings)
{
    if (!node.isMap() || node["name"].string() != algorithm)
        CV_Error(Error::StsParseError, "these are not the saved options of " + algorithm);
    int version = 0;
    readValue(node, "formatVersion", &version);
    if (version < 1 || version > formatVersion)
        CV_Error_(Error::StsParseError,
                  ("the saved formatVersion is %d, and this xaccel reads 1 to %d", version,
                   formatVersion));
    for (const Setting& setting : settings)
        if (const char* name = version == 1 ? setting.nameInFormat1 : setting.name)
            std::visit([&](auto* value) { readValue(node, name, value); }, setting.value);
}

} // namespace xaccel
} // namespace cv
