#include "codes.hpp"

#include <algorithm>

namespace command {

template <typename T>
void Codes::narrowFrom(std::vector<cv::Mat>& bands)
{
    const auto fits = [](T value) {
        return value <= T{INT32_MAX} && (std::is_unsigned_v<T> || int64_t(value) >= INT32_MIN);
    };
    const auto allFit = [&](const cv::Mat& band) {
        return std::all_of(band.ptr<T>(), band.ptr<T>() + band.total(), fits);
    };
    std::vector<T> distinct = {0};
    const auto rank = [&](T value) {
        return static_cast<int>(std::lower_bound(distinct.begin(), distinct.end(), value) -
                                distinct.begin());
    };
    if (!std::all_of(bands.begin(), bands.end(), allFit)) {
        for (const cv::Mat& band : bands)
            std::unique_copy(band.ptr<T>(), band.ptr<T>() + band.total(),
                             std::back_inserter(distinct));
        std::sort(distinct.begin(), distinct.end());
        distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
        values_.assign(distinct.begin(), distinct.end());
        zero_ = rank(0);
    }
    for (cv::Mat& band : bands) {
        cv::Mat codes(band.size(), CV_32S);
        std::transform(band.ptr<T>(), band.ptr<T>() + band.total(), codes.ptr<int>(), [&](T value) {
            return empty() ? static_cast<int>(value) : rank(value) - zero_;
        });
        band = codes;
    }
}

Codes Codes::narrow(std::vector<cv::Mat>& bands, xa_type type)
{
    Codes codes;
    codes.type_ = type;
    if (type == XA_U32)
        codes.narrowFrom<uint32_t>(bands);
    else if (type == XA_I64)
        codes.narrowFrom<int64_t>(bands);
    else
        codes.narrowFrom<uint64_t>(bands);
    return codes;
}

Exact Codes::valueOf(double code) const
{
    return empty() ? code : values_[static_cast<int>(code) + zero_];
}

Exact Codes::codeOf(Exact value) const
{
    if (empty())
        return value;
    const auto [first, last] = std::equal_range(values_.begin(), values_.end(), value);
    return (first == last ? values_.end() : first) - values_.begin() - zero_;
}

template <typename T>
cv::Mat Codes::translate(const cv::Mat_<int>& codes, int depth) const
{
    cv::Mat values(codes.size(), depth);
    std::transform(codes.begin(), codes.end(), values.ptr<T>(),
                   [&](int code) { return static_cast<T>(valueOf(code)); });
    return values;
}

cv::Mat Codes::floatsOf(const cv::Mat& codes) const
{
    return translate<float>(codes, CV_32F);
}

cv::Mat Codes::samplesOf(const cv::Mat& codes) const
{
    return type_ == XA_U32   ? translate<uint32_t>(codes, CV_32S)
           : type_ == XA_I64 ? translate<int64_t>(codes, CV_64F)
                             : translate<uint64_t>(codes, CV_64F);
}

} // namespace command
