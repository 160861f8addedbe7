// Carries options between the structs of cv::xaccel and those of the core, by their tables.
#ifndef XA_OPENCV_BRIDGE_OPTIONS_HPP
#define XA_OPENCV_BRIDGE_OPTIONS_HPP

#include "core/options.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <initializer_list>
#include <type_traits>

// A table of options expands by one of these, in a function that has `core` and `options`.
#define XA_OPTION_TO_CORE(field, member, ...)                                                      \
    {                                                                                              \
        static constexpr xa_option option = XA_DESCRIBE_OPTION(field, member, __VA_ARGS__);        \
        toCore(option, options.member, core.field);                                                \
    }
#define XA_OPTION_FROM_CORE(field, member, ...) options.member = core.field;

namespace cv {
namespace xaccel {

// The core checks ranges. But a choice is a plain int here, which C++ allows into an enumeration
// only if it fits.
template <typename Enum>
Enum choice(const char* name, int value, int last)
{
    if (value < 0 || value > last)
        CV_Error_(Error::StsBadArg, ("%s must be from 0 to %d, not %d", name, last, value));
    return static_cast<Enum>(value);
}

template <typename Member, typename Field>
void toCore(const xa_option& option, Member value, Field& field)
{
    if constexpr (std::is_enum_v<Field>)
        field = choice<Field>(option.name, value, xa_word_count(&option) - 1);
    else
        field = static_cast<Field>(value);
}

inline int oneOfTypes(const char* name, int type, std::initializer_list<int> allowed)
{
    if (std::count(allowed.begin(), allowed.end(), type))
        return type;
    String list;
    for (const int each : allowed)
        list += (list.empty() ? "" : " or ") + typeToString(each);
    CV_Error_(Error::StsUnsupportedFormat,
              ("%s must be %s, not %s", name, list.c_str(), typeToString(type).c_str()));
}

} // namespace xaccel
} // namespace cv

#endif
