// Checks of the options that are plain integers in C++.
#ifndef XA_OPENCV_BRIDGE_OPTIONS_HPP
#define XA_OPENCV_BRIDGE_OPTIONS_HPP

#include <opencv2/core.hpp>

#include <algorithm>
#include <initializer_list>

namespace cv {
namespace xaccel {

// A value of one of the core's enumerations, whose numbers those of cv::xaccel share.
template <typename Enumeration>
Enumeration choice(const char* name, int value, Enumeration last)
{
    if (value < 0 || value > static_cast<int>(last))
        CV_Error_(Error::StsBadArg,
                  ("%s must be from 0 to %d, not %d", name, static_cast<int>(last), value));
    return static_cast<Enumeration>(value);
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
