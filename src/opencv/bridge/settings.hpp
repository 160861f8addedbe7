// How an Algorithm's options are saved and loaded.
#ifndef XA_OPENCV_BRIDGE_SETTINGS_HPP
#define XA_OPENCV_BRIDGE_SETTINGS_HPP

#include "core/options.h"

#include <opencv2/core.hpp>

#include <variant>
#include <vector>

// Where `options` is in scope, a table of options expands by this into a list of Settings.
#define XA_OPTION_SETTING(field, member, ...) {#member, &options.member},

namespace cv {
namespace xaccel {

struct Setting {
    const char* key;
    std::variant<int*, double*, bool*> value;
};

// All that an Algorithm saves.
struct SavedSettings {
    std::vector<Setting> settings;
    std::vector<xa_saved_change> changes; // the oldest first; the last gives today's format

    void write(FileStorage& storage, const String& algorithm) const;

    // Throws unless the node holds all that its format has. Some values may then have been set.
    void read(const FileNode& node, const String& algorithm) const;
};

// An Algorithm that keeps and saves its `Settings`, which have `options` and `saved()`.
template <typename Interface, typename Settings>
class WithSettings : public Interface {
public:
    using Options = decltype(Settings::options);

    explicit WithSettings(const Options& options) : settings_{options} {}

    Options getOptions() const override { return settings_.options; }
    void setOptions(const Options& options) override { settings_.options = options; }

    void write(FileStorage& storage) const override
    {
        Settings(settings_).saved().write(storage, this->getDefaultName());
    }

    // Reads into a copy, so that a refused file changes nothing.
    void read(const FileNode& node) override
    {
        Settings loaded;
        loaded.saved().read(node, this->getDefaultName());
        settings_ = loaded;
    }

protected:
    Settings settings_;
};

} // namespace xaccel
} // namespace cv

#endif
