// Every failure that the user sees names a file and a cause.
#ifndef XACCEL_FILES_ERROR_HPP
#define XACCEL_FILES_ERROR_HPP

#include <opencv2/core.hpp>

#include <stdexcept>
#include <string>

namespace command {

struct FileError : std::runtime_error {
    FileError(const std::string& path, const std::string& cause)
        : std::runtime_error(path + ": " + cause)
    {
    }
};

// Returns what `work` does. A failure that names no file is thrown again with `path`.
template <typename Work>
auto blaming(const std::string& path, const Work& work)
try {
    return work();
} catch (const cv::Exception& error) {
    throw FileError(path,
                    error.code == cv::Error::StsNoMem ? "out of memory: " + error.err : error.err);
} catch (const std::bad_alloc&) {
    throw FileError(path, "out of memory");
}

} // namespace command

#endif
