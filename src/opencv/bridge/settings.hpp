// How an Algorithm's options are saved and loaded.
//
// A saved file must open in every later release. So a setting that is added or renamed takes a new
// format version, and says here what the earlier formats called it.
#ifndef XA_OPENCV_BRIDGE_SETTINGS_HPP
#define XA_OPENCV_BRIDGE_SETTINGS_HPP

#include <opencv2/core.hpp>

#include <variant>
#include <vector>

namespace cv {
namespace xaccel {

struct Setting {
    const char* name;
    std::variant<int*, double*, bool*> value;
    const char* nameInFormat1 = name; // null if that format lacks it, and the default holds
};

void writeSettings(FileStorage& storage, const String& algorithm,
                   const std::vector<Setting>& settings);

// Throws unless the node holds them all. Some values may then have been set.
void readSettings(const FileNode& node, const String& algorithm,
                  const std::vector<Setting>& settings);

} // namespace xaccel
} // namespace cv

#endif
