// Writing a run's files: all of them whole, or none.
#ifndef XACCEL_FILES_OUTPUT_HPP
#define XACCEL_FILES_OUTPUT_HPP

#include "encode.hpp"

#include <filesystem>

namespace command {

class OutputFiles {
public:
    // Refuses, before any work is done, a path that cannot be written or is named twice.
    void plan(const std::string& path);

    // Gives a planned file its content.
    void set(const std::string& path, Bytes bytes);

    // Writes each file beside its place, and then moves them all there.
    void commit() const;

private:
    struct File {
        std::string path;            // as the user gave it
        std::filesystem::path place; // with links followed
        Bytes bytes;
    };
    std::vector<File> files_;
};

} // namespace command

#endif
