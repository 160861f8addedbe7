#include "output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <list>

namespace fs = std::filesystem;

namespace command {
namespace {

void require(bool succeeded, const std::string& path)
{
    if (!succeeded)
        throw FileError(path, std::strerror(errno));
}

// Follows links, also to a file that is yet to be made, so that the link itself is not replaced.
fs::path placeOf(const std::string& path)
try {
    fs::path place = fs::weakly_canonical(fs::absolute(path));
    while (fs::is_symlink(place))
        place = fs::weakly_canonical(place.parent_path() / fs::read_symlink(place));
    return place;
} catch (const fs::filesystem_error& error) {
    throw FileError(path, error.code().message());
}

// Those of the earlier file, or else of a new one.
mode_t permissionsFor(const fs::path& place)
{
    const mode_t withheld = umask(0);
    umask(withheld);
    struct stat earlier = {};
    return stat(place.c_str(), &earlier) == 0 ? earlier.st_mode & 0777 : 0666 & ~withheld;
}

// A file beside its place. Whatever has its name in the end is removed.
class Draft {
public:
    Draft(std::string path, fs::path place)
        : path_(std::move(path)), place_(std::move(place)),
          name_(place_.parent_path() / ".xaccel-XXXXXX"), file_(mkstemp(name_.data()))
    {
        require(file_ >= 0, path_);
    }

    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    ~Draft()
    {
        close(file_);
        unlink(name_.c_str());
    }

    // Some file systems report a full disk only when the file is flushed.
    void fill(const Bytes& bytes) const
    {
        for (size_t done = 0; done < bytes.size();) {
            const ssize_t written = write(file_, bytes.data() + done, bytes.size() - done);
            require(written > 0, path_);
            done += written;
        }
        fchmod(file_, permissionsFor(place_)); // not every file system has permissions
        require(fsync(file_) == 0, path_);
    }

    // An earlier file takes the draft's name, where the file system can do that, for withdraw().
    void publish()
    {
        isNew_ = !fs::exists(place_);
        isExchanged_ = exchange();
        require(isExchanged_ || std::rename(name_.c_str(), place_.c_str()) == 0, path_);
    }

    void withdraw() const
    {
        if (isExchanged_)
            exchange();
        else if (isNew_)
            unlink(place_.c_str());
    }

private:
    bool exchange() const
    {
        return renameat2(AT_FDCWD, name_.c_str(), AT_FDCWD, place_.c_str(), RENAME_EXCHANGE) == 0;
    }

    std::string path_;
    fs::path place_;
    std::string name_;
    int file_;
    bool isNew_ = false, isExchanged_ = false;
};

// While it lives, a request to end the program waits, so that no draft is left behind.
class Uninterrupted {
public:
    Uninterrupted()
    {
        for (auto& [number, handler] : handlers_)
            handler = std::signal(number, [](int caught) { pending = caught; });
    }

    ~Uninterrupted()
    {
        for (const auto& [number, handler] : handlers_)
            std::signal(number, handler);
        if (pending)
            std::raise(pending);
    }

private:
    static inline std::atomic<int> pending = 0;
    std::pair<int, void (*)(int)> handlers_[3] = {{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}};
};

} // namespace

void OutputFiles::plan(const std::string& path)
{
    const fs::path place = placeOf(path);
    for (const File& file : files_)
        if (file.place == place)
            throw FileError(path, "is named for two outputs");
    require(access(place.parent_path().c_str(), W_OK | X_OK) == 0, path);
    if (fs::exists(place)) {
        if (!fs::is_regular_file(place))
            throw FileError(path, "exists and is not a regular file");
        require(access(place.c_str(), W_OK) == 0, path);
    }
    files_.push_back({path, place, {}});
}

void OutputFiles::set(const std::string& path, Bytes bytes)
{
    const auto file = std::find_if(files_.begin(), files_.end(),
                                   [&](const File& planned) { return planned.path == path; });
    CV_Assert(file != files_.end());
    file->bytes = std::move(bytes);
}

void OutputFiles::commit() const
{
    const Uninterrupted meanwhile;
    std::list<Draft> drafts;
    for (const File& file : files_)
        drafts.emplace_back(file.path, file.place).fill(file.bytes);
    try {
        for (Draft& draft : drafts)
            draft.publish();
    } catch (...) {
        for (const Draft& draft : drafts)
            draft.withdraw();
        throw;
    }
}

} // namespace command
