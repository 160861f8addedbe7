// Runs each test on every back end, with views at odd offsets and strides between guard bytes.
#ifndef XA_TEST_HARNESS_H
#define XA_TEST_HARNESS_H

#include "core/context.h"
#include "platform/portable.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct fixture {
    xa_context* context;   // on the back end under test
    xa_context* reference; // on the reference, which takes host images
    xa_device device;
    xa_memory memory; // where the place_* functions put things
    uint64_t random_state;
    xa_engine* engine;
    struct allocation* allocations;
    long live_at_start; // a test fails if the library holds more or less at its end
} fixture;

// A test program's main. Its arguments are [BACK_END [TEST]], patterns with * and ?. The
// environment's XACCEL_TEST_SEED replaces each test's first random state.
#define RUN_ON_EVERY_BACK_END(operation, tests, argc, argv)                                        \
    run_on_every_back_end(operation, tests, sizeof(tests) / sizeof *(tests), argc, argv)
int run_on_every_back_end(xa_operation operation, const struct CMUnitTest* tests, size_t count,
                          int argc, char** argv);

// Begins every test, and skips it if the back end is missing. Under the environment's
// XACCEL_REQUIRE_GPU=1, CUDA's tests fail instead, unless they run on a real GPU.
fixture* begin_test(void** state);

// `usual`, or more where the environment's XACCEL_TEST_REPEAT multiplies it.
int case_count(int usual);

// Whether the environment has XACCEL_TEST_FULL, which asks for sizes that need a large machine.
bool is_full_run(void);

// Another context like the fixture's, which the test must destroy.
xa_context* fresh_context(const fixture* f);

// A context for another thread: on CUDA it has a stream of its own, which is destroyed with it.
xa_context* context_with_stream(xa_context_options options);
void destroy_with_stream(xa_context* context);

// Whether CUDA is the emulator, for which large images are too slow.
bool is_emulated(const fixture* f);

// For figures that are reported. Only a full run has a test that depends on the time.
double seconds_now(void);

uint64_t random_bits(fixture* f);
// From `low` to `high`, both included.
int32_t random_between(fixture* f, int32_t low, int32_t high);

static inline bool one_in(fixture* f, int32_t cases)
{
    return random_between(f, 1, cases) == 1;
}

// All images live until the test ends or calls free_images.
void free_images(fixture* f);

// The `i`-th value of row `y`.
#define AT(type, image, i, y) XA_ROW(type, image, y)[i]

// Packed, zeroed and on the host.
xa_image new_image(fixture* f, int32_t width, int32_t height, xa_type type, int32_t channels);

// The size of an image, a volume or a batch, as a view without data.
xa_image stack_size(int32_t width, int32_t height, int32_t depth, int32_t count);

// Like new_image, of the size of `size` along every axis. Its planes follow each other, so AT
// reaches them all: plane p has the rows from p * height.
xa_image new_stack(fixture* f, xa_image size, xa_type type, int32_t channels);

// The rows of all planes together.
int32_t rows_in_all(const xa_image* image);

// A packed host image of rows_in_all(&size) rows, seen as a stack of that size.
xa_image as_stack(xa_image tall, xa_image size);

// A packed host image, seen as the volume that has length one along x, y or z: axis 0, 1 or 2.
xa_image as_thin_volume(xa_image image, int unit_axis);

// A copy of a host image, or a poisoned output, in the back end's memory with a random layout.
xa_image place_input(fixture* f, const xa_image* host);
xa_image place_output(fixture* f, int32_t width, int32_t height, xa_type type, int32_t channels);
xa_image place_output_like(fixture* f, const xa_image* model);
xa_place place_record(fixture* f, size_t size);

// A copy without gaps or guards.
xa_image place_packed(fixture* f, const xa_image* host);

// Overwrites a placed input with a host image of its shape.
void refill(fixture* f, const xa_image* placed, const xa_image* host);

// A host copy of what was placed. Fails if a byte round it has changed.
xa_image fetch(fixture* f, const xa_image* placed);
void fetch_record(fixture* f, xa_place placed, void* record, size_t size);

// Fills the context's scratch and staging with a random byte, so the next call cannot rely on them.
void poison_scratch(fixture* f);

// Fails unless the call succeeded. Then poisons the scratch.
void assert_ok(fixture* f, xa_status status);

// Fails unless the call ended with `expected` and a message that holds `words`.
void assert_refused(fixture* f, xa_status status, xa_status expected, const char* words);

// Fails unless a placed output still holds its poison.
void assert_untouched(fixture* f, const xa_image* placed);

// Compares host images bit for bit. A failure prints the first difference and the description.
__attribute__((format(printf, 3, 4))) void
assert_same_image(const xa_image* actual, const xa_image* expected, const char* format, ...);

#endif
