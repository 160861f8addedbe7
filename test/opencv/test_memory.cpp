// Each allocation of a call is made to fail in turn, OpenCV's own among them.
#include "test_precomp.hpp"

#include <cerrno>

static thread_local int allocationsBeforeFailure = -1;

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
constexpr bool canFailAllocations = true;

static bool mustFail()
{
    return allocationsBeforeFailure >= 0 && allocationsBeforeFailure-- == 0;
}

// A program may replace glibc's functions, for the libraries that it loads too.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

[[gnu::visibility("default")]] void* malloc(size_t size) noexcept
{
    return mustFail() ? nullptr : __libc_malloc(size);
}

[[gnu::visibility("default")]] void* calloc(size_t count, size_t size) noexcept
{
    return mustFail() ? nullptr : __libc_calloc(count, size);
}

[[gnu::visibility("default")]] void* aligned_alloc(size_t alignment, size_t size) noexcept
{
    return mustFail() ? nullptr : __libc_memalign(alignment, size);
}

[[gnu::visibility("default")]] int posix_memalign(void** memory, size_t alignment,
                                                  size_t size) noexcept
{
    *memory = aligned_alloc(alignment, size);
    return *memory ? 0 : ENOMEM;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#else
constexpr bool canFailAllocations = false;
#endif

namespace opencv_test {
namespace {

class Xaccel_Memory : public testing::Test {
protected:
    void SetUp() override
    {
        if (!canFailAllocations)
            skip("allocations can be made to fail only with glibc, and without a sanitizer");
        xaccel::setDevice(xaccel::DEVICE_CPU);
        setNumThreads(1);
        image.roi = &green;
    }

    void TearDown() override
    {
        xaccel::setDevice(xaccel::DEVICE_AUTO);
        setNumThreads(threads);
    }

    // `call` tells whether it succeeded, and must then have filled `result` as it does undisturbed.
    static void failEachAllocation(const std::function<bool()>& call, Mat& result)
    {
        ASSERT_TRUE(call());
        const Mat expected = result.clone();
        int failures = 0;
        for (int spared = 0, left = -1; left < 0; spared++) {
            xaccel::releaseContexts();
            result = 0;
            allocationsBeforeFailure = spared;
            const bool succeeded = call();
            left = std::exchange(allocationsBeforeFailure, -1);
            failures += !succeeded;
            ASSERT_TRUE(succeeded || call());
            ASSERT_TRUE(sameBits(result, expected)) << "allocation " << spared;
        }
        EXPECT_GE(failures, 2);
    }

    static void failEachAllocation(const std::function<xa_status(CvArr*)>& wrapper, Mat result)
    {
        CvMat output = cvMat(result);
        const auto call = [&] {
            const xa_status status = wrapper(&output);
            EXPECT_TRUE(status == XA_OK || (status == XA_ERROR_MEMORY && *xaGetErrorMessage()));
            return status == XA_OK;
        };
        failEachAllocation(call, result);
    }

    const int threads = getNumThreads();
    const Size size{640, 480}; // enough to be shared among threads
    const Mat pixels = noise({3 * size.width, size.height}, 2).reshape(3);
    IplImage image = cvIplImage(pixels);
    IplROI green = {2, 0, 0, size.width, size.height};
};

TEST_F(Xaccel_Memory, wrappers_return_a_status)
{
    failEachAllocation(
        [&](CvArr* labels) { return xaConnectedComponents(&image, labels, 8, nullptr); },
        Mat(size, CV_32S));
    failEachAllocation(
        [&](CvArr* distances) { return xaDistance(&image, nullptr, distances, nullptr); },
        Mat(size, CV_32F));
    Mat results(1, sizeof(xa_minmax_result), CV_8U);
    failEachAllocation(
        [&](CvArr*) { return xaMinmax(&image, &image, nullptr, results.ptr<xa_minmax_result>()); },
        results);

    green.width = green.height = 64;
    failEachAllocation(
        [&](CvArr* disparity) { return xaStereo(&image, &image, nullptr, disparity, nullptr); },
        Mat(64, 64, CV_16S));
    failEachAllocation(
        [&](CvArr* labels) {
            return xaSuperpixels(&image, &image, nullptr, nullptr, labels, nullptr, nullptr);
        },
        Mat(64, 64, CV_32S));

    allocationsBeforeFailure = 0;
    const XaStereoBPState* state = xaCreateStereoBPState(16);
    EXPECT_EQ(nullptr, state);
}

// A failure inside OpenCV's pool leaves that unusable, so this runs in a process of its own.
TEST_F(Xaccel_Memory, wrappers_outlive_a_failure_of_opencvs_threads)
{
    const auto failAndExit = [&] {
        setNumThreads(2);
        failEachAllocation(
            [&](CvArr* labels) { return xaConnectedComponents(&image, labels, 8, nullptr); },
            Mat(size, CV_32S));
        std::_Exit(HasFailure());
    };

    EXPECT_EXIT(failAndExit(), testing::ExitedWithCode(0), "");
}

TEST_F(Xaccel_Memory, functions_throw_and_work_afterwards)
{
    const Mat mask = noise(size, 2);
    Mat stats;
    const auto call = [&] {
        try {
            Mat labels;
            return xaccel::connectedComponentsWithStats(mask, labels, stats, noArray()) > 1;
        } catch (const cv::Exception& error) {
            EXPECT_EQ(Error::StsNoMem, error.code);
        } catch (const std::bad_alloc&) {
        }
        return false;
    };
    failEachAllocation(call, stats);
}

} // namespace
} // namespace opencv_test
