#include "opencv/bridge/settings.hpp"

#include <opencv2/core/utils/logger.hpp>

#include <set>
#include <type_traits>

namespace cv {
namespace xaccel {
namespace {

// OpenCV's YAML reader leaves a comment in the word that it follows. If the comment has a colon, it
// takes all before that for the key of a map.
std::string wordOf(const FileNode& node)
{
    const std::string text = node.isMap() && node.size() == 1 ? node.keys()[0] : node.string();
    const size_t comment = text.find(" #");
    return comment == std::string::npos ? text
                                        : text.substr(0, text.find_last_not_of(' ', comment) + 1);
}

template <typename T>
void readValue(const FileNode& settings, const char* name, T* value)
{
    constexpr bool isReal = std::is_floating_point_v<T>;
    const FileNode node = settings[name];
    if constexpr (std::is_same_v<T, bool>) {
        const std::string word = toLowerCase(wordOf(node));
        if (word == "true" || word == "false") {
            *value = word == "true";
            return;
        }
    }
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

void warnOfIgnoredKeys(const FileNode& node, const std::set<std::string>& known)
{
    std::set<std::string> seen;
    for (const FileNode& entry : node) {
        const std::string key = entry.name();
        if (!known.count(key) || !seen.insert(key).second)
            CV_LOG_WARNING(nullptr, "xaccel ignores the "
                                        << (known.count(key) ? "repeated" : "unknown")
                                        << " saved key " << key);
    }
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
    if (!node.isMap() || wordOf(node["name"]) != algorithm)
        CV_Error(Error::StsParseError, "these are not the saved options of " + algorithm);
    const int latest = changes.back().format;
    int format = 0;
    readValue(node, "formatVersion", &format);
    if (format < 1 || format > latest)
        CV_Error_(Error::StsParseError,
                  ("the saved formatVersion is %d, and this xaccel reads 1 to %d", format, latest));
    std::set<std::string> known = {"name", "formatVersion"};
    for (const Setting& setting : settings)
        if (const char* key = keyInFormat(format, setting.key, changes))
            known.insert(key);
    warnOfIgnoredKeys(node, known); // first, since a misspelt key explains a missing one
    for (const Setting& setting : settings)
        if (const char* key = keyInFormat(format, setting.key, changes))
            std::visit([&](auto* value) { readValue(node, key, value); }, setting.value);
}

} // namespace xaccel
} // namespace cv
