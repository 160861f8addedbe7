// Integers that do not fit 32 signed bits, for which OpenCV 4 has no type.
//
// The command works on *codes* in their place. A value's code is its rank among the file's distinct
// values, counted from that of 0. So codes have the order, the sign and the zero of their values,
// and only what is written or printed has to be translated back.
#ifndef XACCEL_FILES_CODES_HPP
#define XACCEL_FILES_CODES_HPP

#include <opencv2/core.hpp>
#include <opencv2/xaccel/xa_core.h>

#include <limits>
#include <vector>

namespace command {

using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64, "it must hold any sample of any file");

class Codes {
public:
    // Each pixel is its own value.
    Codes() = default;

    // Makes CV_32S of bands whose bytes are those of XA_U32, XA_I64 or XA_U64. If all the values
    // fit, they stay what they are.
    static Codes narrow(std::vector<cv::Mat>& bands, xa_type type);

    bool empty() const { return values_.empty(); }
    xa_type type() const { return type_; }

    Exact valueOf(double code) const;

    // A value that the file lacks gets a code that no pixel has.
    Exact codeOf(Exact value) const;

    // The values of an image of codes: rounded to CV_32F, or as the bytes of type().
    cv::Mat floatsOf(const cv::Mat& codes) const;
    cv::Mat samplesOf(const cv::Mat& codes) const;

private:
    template <typename T>
    void narrowFrom(std::vector<cv::Mat>& bands);

    template <typename T>
    cv::Mat translate(const cv::Mat_<int>& codes, int depth) const;

    std::vector<Exact> values_; // ascending, with 0 at zero_
    int zero_ = 0;
    xa_type type_ = XA_I32;
};

} // namespace command

#endif
