// A line that tells a person at a terminal how long work is getting on.
#ifndef XACCEL_FILES_PROGRESS_HPP
#define XACCEL_FILES_PROGRESS_HPP

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <future>

namespace command {

// Shown on stderr while it lives, if that is a terminal and the work takes more than a moment.
class Progress {
public:
    explicit Progress(const char* doing)
    {
        if (isatty(STDERR_FILENO))
            shown_ =
                std::async(std::launch::async, &Progress::show, this, doing, end_.get_future());
    }

    ~Progress() { end_.set_value(); }

    // From 0 to 1, if the work can tell.
    std::atomic<double> share = -1;

private:
    void show(const char* doing, const std::future<void>& end) const
    {
        constexpr int ticksPerSecond = 4;
        constexpr auto tick = std::chrono::milliseconds(1000 / ticksPerSecond);
        const char* const clearLine = "\r\033[K";
        int ticks = 0;
        while (end.wait_for(tick) == std::future_status::timeout) {
            std::fprintf(stderr, "%s%s, %d s", clearLine, doing, ++ticks / ticksPerSecond);
            if (share >= 0)
                std::fprintf(stderr, ", %.0f%%", 100 * share);
        }
        if (ticks)
            std::fputs(clearLine, stderr);
    }

    std::promise<void> end_;
    std::future<void> shown_; // its destructor waits for the line to be cleared
};

} // namespace command

#endif
