#include "support/harness.h"

#include "support/ledger.h"
#include "support/system.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef XA_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

typedef struct back_end {
    const char* name;
    xa_device device;
    xa_memory memory;
    int32_t threads;
} back_end;

static const back_end back_ends[] = {
    {"reference", XA_DEVICE_REFERENCE, XA_MEMORY_HOST, 1},
    {"cpu", XA_DEVICE_CPU, XA_MEMORY_HOST, 1},
    {"cpu-threads", XA_DEVICE_CPU, XA_MEMORY_HOST, 5},
    {"cuda", XA_DEVICE_CUDA, XA_MEMORY_CUDA, 1},
    {"cuda-from-host", XA_DEVICE_CUDA, XA_MEMORY_HOST, 1},
    {"opencl", XA_DEVICE_OPENCL, XA_MEMORY_OPENCL, 1},
    {"opencl-from-host", XA_DEVICE_OPENCL, XA_MEMORY_HOST, 1},
};

// PoCL, and the compiler inside it, never free some of their tables. This would also hide OpenCL
// objects that the library leaks, but the ledger counts those.
#ifndef _WIN32
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' hooks
__attribute__((visibility("default"))) const char* __lsan_default_suppressions(void)
{
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\n";
}

__attribute__((visibility("default"))) const char* __asan_default_options(void)
{
    // GCC 12's leak check can misread the thread-local storage of a loaded driver, and crash.
    return "allocator_may_return_null=1:intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

static int set_up(void** state)
{
    const back_end* chosen = *state;
    fixture* f = *state = calloc(1, sizeof *f);
    f->live_at_start = live_allocations();
    xa_context_options options = xa_context_defaults();
    options.device = XA_DEVICE_REFERENCE;
    f->reference = xa_context_create(&options);
    options.device = f->device = chosen->device;
    options.threads = chosen->threads;
    f->context = xa_context_create(&options);
    f->memory = chosen->memory;
    const char* seed = getenv("XACCEL_TEST_SEED");
    f->random_state = seed ? strtoull(seed, NULL, 0) : (uint64_t)(chosen - back_ends);
    return 0;
}

static int tear_down(void** state)
{
    fixture* f = *state;
    fail_allocation(0);
    free_images(f);
    xa_context_destroy(f->context);
    xa_context_destroy(f->reference);
    const long leaked = live_allocations() - f->live_at_start;
    free(f);
    assert_int_equal(leaked, 0);
    return 0;
}

int run_on_every_back_end(xa_operation operation, const struct CMUnitTest* tests, size_t count,
                          int argc, char** argv)
{
    int failures = 0;
    struct CMUnitTest* bound = calloc(count, sizeof *bound);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    for (size_t b = 0; b < sizeof back_ends / sizeof *back_ends; b++) {
        // A back end that lacks any other operation than these must fail its tests.
        const xa_device device = back_ends[b].device;
        const bool is_offered = device != XA_DEVICE_OPENCL || operation == XA_OPERATION_MINMAX;
        if (!is_offered || (argc > 1 && !matches_pattern(argv[1], back_ends[b].name)))
            continue;
        for (size_t i = 0; i < count; i++)
            bound[i] = (struct CMUnitTest){tests[i].name, tests[i].test_func, set_up, tear_down,
                                           (void*)&back_ends[b]};
        // The group names its report file, so it must differ between programs.
        char path[4096], group[128];
        snprintf(path, sizeof path, "%s", argv[0]); // basename may write to it
        snprintf(group, sizeof group, "%s-%s", basename(path), back_ends[b].name);
        puts(group);
        failures += _cmocka_run_group_tests(group, bound, count, NULL, NULL);
    }
    free(bound);
    return failures != 0;
}

static bool requires_gpu(const fixture* f)
{
    const char* setting = getenv("XACCEL_REQUIRE_GPU");
    const bool is_gpu = f->device == XA_DEVICE_CUDA || f->device == XA_DEVICE_OPENCL;
    return is_gpu && setting && strcmp(setting, "1") == 0;
}

fixture* begin_test(void** state)
{
    fixture* f = *state;
    const xa_status status = xa_open_engine(f->context, f->device, &f->engine);
    if (requires_gpu(f) && (status != XA_OK || is_emulated(f)))
        fail_msg("XACCEL_REQUIRE_GPU is set: %s",
                 status != XA_OK ? xa_context_message(f->context) : "CUDA is only emulated");
    if (status == XA_ERROR_NO_DEVICE)
        skip();
    assert_ok(f, status);
    return f;
}

int case_count(int usual)
{
    const char* repeat = getenv("XACCEL_TEST_REPEAT");
    return usual * (repeat ? xa_max(1, (int)strtol(repeat, NULL, 10)) : 1);
}

bool is_full_run(void)
{
    return getenv("XACCEL_TEST_FULL");
}

xa_context* fresh_context(const fixture* f)
{
    return xa_context_create(&f->context->options);
}

xa_context* context_with_stream(xa_context_options options)
{
#ifdef XA_HAVE_CUDA
    if (options.device == XA_DEVICE_CUDA)
        assert_int_equal(
            cudaStreamCreateWithFlags((cudaStream_t*)&options.cuda_stream, cudaStreamNonBlocking),
            cudaSuccess);
#endif
    return xa_context_create(&options);
}

void destroy_with_stream(xa_context* context)
{
    const xa_context_options options = context->options;
    xa_context_destroy(context);
    if (options.cuda_stream) {
#ifdef XA_HAVE_CUDA
        cudaStreamDestroy(options.cuda_stream);
#endif
    }
}

bool is_emulated(const fixture* f)
{
    char model[64];
    xa_device_describe(f->device, 0, model, sizeof model);
    return strstr(model, "emulator");
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// SplitMix64 (Steele, Lea and Flood 2014), so that a case is the same under every C library.
uint64_t random_bits(fixture* f)
{
    uint64_t bits = f->random_state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int32_t random_between(fixture* f, int32_t low, int32_t high)
{
    return (int32_t)(low + (int64_t)(random_bits(f) % (uint64_t)((int64_t)high - low + 1)));
}
