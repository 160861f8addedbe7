// What only the OpenCL back end has: loaders, queues, buffers, programs and work-groups.
#include "minmax/oracle.h"
#include "support/random_requests.h"

#include "opencl/runtime/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int16_t values[] = {3, -4, 9, 9, -4, 0};

static xa_image small_image(void)
{
    return xa_packed_image(values, 3, 2, XA_I16, 1, XA_MEMORY_HOST);
}

static bool is_small_images(xa_minmax_result result)
{
    return result.min.value == -4 && result.min.x == 1 && result.max.value == 9 &&
           result.max.y == 0;
}

static xa_context* context_on(xa_device device, cl_command_queue queue)
{
    xa_context_options options = xa_context_defaults();
    options.device = device;
    options.opencl_queue = queue;
    return xa_context_create(&options);
}

static bool only_opencl_is_missing(void)
{
    const xa_image image = small_image();
    xa_minmax_result result;
    xa_context *named = context_on(XA_DEVICE_OPENCL, NULL),
               *automatic = context_on(XA_DEVICE_AUTO, NULL);
    return xa_minmax(named, &image, NULL, NULL,
                     &(xa_minmax_outputs){.results = xa_on_host(&result)}) == XA_ERROR_NO_DEVICE &&
           strstr(xa_context_message(named), "no OpenCL") &&
           xa_minmax(automatic, &image, NULL, NULL,
                     &(xa_minmax_outputs){.results = xa_on_host(&result)}) == XA_OK &&
           is_small_images(result);
}

// The loader looks for drivers once, so this runs first, and in a process of its own.
static void the_rest_runs_without_a_platform(void** state)
{
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
        unsetenv("OCL_ICD_FILENAMES");
        _exit(only_opencl_is_missing() ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void a_missing_loader_or_device_is_explained(void** state)
{
    (void)state;
    xa_opencl_api cl;
    xa_error error = {0};
    assert_int_equal(xa_opencl_load("libNoOpenCL.so", &cl, &error), XA_ERROR_NO_DEVICE);
    assert_non_null(strstr(error.message, "no OpenCL loader: libNoOpenCL.so"));
    assert_int_equal(xa_opencl_load("libm.so.6", &cl, &error), XA_ERROR_NO_DEVICE);
    assert_non_null(strstr(error.message, "lacks cl"));
    char text[256];
    assert_int_equal(xa_device_describe(XA_DEVICE_OPENCL, 1000, text, sizeof text),
                     XA_ERROR_NO_DEVICE);
    assert_non_null(strstr(text, "no OpenCL"));
}

static void any_work_groups_give_the_same_result(void** state)
{
    fixture* f = begin_test(state);
    xa_opencl* opencl = xa_opencl_of(f->engine);
    const size_t group_sizes[] = {1, 7, 32, 100, 256}, devices_own = opencl->max_group_size;
    for (size_t s = 0; s < 5 && group_sizes[s] <= devices_own; s++)
        for (int i = 0; i < case_count(12); i++) {
            opencl->max_group_size = group_sizes[s];
            opencl->compute_units = random_between(f, 1, i % 3 ? 3 : 200);
            const int32_t width = random_between(f, 1, 500), height = random_between(f, 1, 300);
            const xa_image size =
                i % 4 < 3 ? stack_size(width, height, 0, 0) : random_stack_size(f, 60000);
            const int32_t rows = rows_in_all(&size);
            const xa_type type = random_between(f, 0, 1) ? XA_U8 : XA_F32;
            const xa_image image = as_stack(random_values(f, size.width, rows, type, 1), size);
            const xa_image mask = as_stack(random_mask(f, size.width, rows), size);
            checked_minmax(f, &image, NULL, 0);
            checked_minmax(f, &image, &mask, 0);
            free_images(f);
        }
}

// The fixture's queue and buffers play the caller's.
static void the_callers_queue_and_buffers_are_used(void** state)
{
    fixture* f = begin_test(state);
    const xa_image host = small_image(), image = place_input(f, &host);
    const xa_place on_device = place_record(f, sizeof(xa_minmax_result));
    xa_context* guest = context_on(XA_DEVICE_AUTO, xa_opencl_of(f->engine)->queue);
    assert_int_equal(
        xa_minmax(guest, &image, NULL, NULL, &(xa_minmax_outputs){.results = on_device}), XA_OK);
    assert_int_equal(xa_context_last_device(guest), XA_DEVICE_OPENCL);
    xa_minmax_result result;
    fetch_record(f, on_device, &result, sizeof result);
    assert_true(is_small_images(result));
    xa_context_destroy(guest);
    checked_minmax(f, &host, NULL, 0); // the queue outlives its guest
}

static void assert_guest_refused(cl_command_queue queue, const xa_image* image, const char* words)
{
    xa_context* guest = context_on(XA_DEVICE_AUTO, queue);
    xa_minmax_result result;
    assert_int_equal(
        xa_minmax(guest, image, NULL, NULL, &(xa_minmax_outputs){.results = xa_on_host(&result)}),
        XA_ERROR_ARGUMENT);
    assert_non_null(strstr(xa_context_message(guest), words));
    xa_context_destroy(guest);
}

static void a_view_must_lie_in_a_buffer_of_the_context(void** state)
{
    fixture* f = begin_test(state);
    cl_command_queue queue = xa_opencl_of(f->engine)->queue;
    void* buffer = NULL;
    assert_ok(f, xa_opencl_allocate(f->engine, 100, &buffer));
    xa_image image = xa_packed_image(buffer, 10, 10, XA_U8, 1, XA_MEMORY_OPENCL);
    assert_guest_refused(NULL, &image, "image must belong to the OpenCL context");
    image.offset = 1;
    assert_guest_refused(queue, &image, "image must lie within its buffer of 100 bytes");
    image.offset = 89;
    image.stride = -10;
    assert_guest_refused(queue, &image, "image must lie within its buffer");

    // Only the last slice, or the last item, lies past either end.
    for (int i = 0; i < 4; i++) {
        image = xa_packed_image(buffer, 10, 5, XA_U8, 1, XA_MEMORY_OPENCL);
        *(i % 2 ? &image.depth : &image.count) = 2;
        *(i % 2 ? &image.slice_stride : &image.item_stride) = i < 2 ? 50 : -50;
        image.offset = i < 2 ? 1 : 49;
        assert_guest_refused(queue, &image, "image must lie within its buffer");
    }
    xa_opencl_release(f->engine, buffer);
}

static void kernels_must_be_let_into_a_buffer(void** state)
{
    fixture* f = begin_test(state);
    const xa_opencl* opencl = xa_opencl_of(f->engine);
    cl_mem closed[] = {opencl->cl.CreateBuffer(opencl->context, CL_MEM_WRITE_ONLY, 100, NULL, NULL),
                       opencl->cl.CreateBuffer(opencl->context, CL_MEM_READ_ONLY, 100, NULL, NULL)};
    xa_image image = xa_packed_image(closed[0], 10, 10, XA_U8, 1, XA_MEMORY_OPENCL);
    assert_guest_refused(opencl->queue, &image, "image must be a buffer that kernels may read");
    image = small_image();
    const xa_minmax_outputs outputs = {.results = {closed[1], 0, XA_MEMORY_OPENCL}};
    assert_refused(f, xa_minmax(f->context, &image, NULL, NULL, &outputs), XA_ERROR_ARGUMENT,
                   "results must be a buffer that kernels may write");
    for (int i = 0; i < 2; i++)
        xa_opencl_release(f->engine, closed[i]);
}

static void a_queue_must_run_in_order(void** state)
{
    fixture* f = begin_test(state);
    const xa_opencl* opencl = xa_opencl_of(f->engine);
    cl_command_queue queue = opencl->cl.CreateCommandQueue(
        opencl->context, opencl->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!queue)
        skip();
    const xa_image image = place_output(f, 4, 4, XA_U8, 1);
    assert_guest_refused(queue, &image, "opencl_queue must run in order");
    opencl->cl.ReleaseCommandQueue(queue);
}

static cl_int CL_API_CALL build_nothing(cl_program program, cl_uint count,
                                        const cl_device_id* devices, const char* options,
                                        void(CL_CALLBACK* notify)(cl_program, void*), void* data)
{
    (void)program, (void)count, (void)devices, (void)options, (void)notify, (void)data;
    return CL_OUT_OF_HOST_MEMORY;
}

static void a_program_is_built_once_for_a_type(void** state)
{
    fixture* f = begin_test(state);
    xa_opencl_api* cl = &xa_opencl_of(f->engine)->cl;
    const xa_opencl_api real = *cl;
    const xa_image image = small_image(), larger = random_values(f, 90, 40, XA_I16, 1);
    const xa_image mask = random_mask(f, 90, 40);
    checked_minmax(f, &image, NULL, 0);

    cl->BuildProgram = build_nothing;
    checked_minmax(f, &larger, &mask, 0);
    xa_minmax_result result;
    assert_refused(f,
                   xa_minmax(f->context, &mask, NULL, NULL,
                             &(xa_minmax_outputs){.results = xa_on_host(&result)}),
                   XA_ERROR_MEMORY, "building the kernels");
    *cl = real;
    checked_minmax(f, &mask, NULL, 0);
}

static void a_failed_build_returns_its_log(void** state)
{
    fixture* f = begin_test(state);
    const char* source = "kernel void broken(global int* out) { *out = never_declared; }";
    cl_program program = NULL;
    assert_refused(f, xa_opencl_build(f->engine, &source, 1, "", &program), XA_ERROR_DEVICE,
                   "never_declared");
    assert_null(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rest_runs_without_a_platform),
        cmocka_unit_test(a_missing_loader_or_device_is_explained),
        cmocka_unit_test(any_work_groups_give_the_same_result),
        cmocka_unit_test(the_callers_queue_and_buffers_are_used),
        cmocka_unit_test(a_view_must_lie_in_a_buffer_of_the_context),
        cmocka_unit_test(kernels_must_be_let_into_a_buffer),
        cmocka_unit_test(a_queue_must_run_in_order),
        cmocka_unit_test(a_program_is_built_once_for_a_type),
        cmocka_unit_test(a_failed_build_returns_its_log),
    };
    char* only_opencl[] = {"test_opencl", "opencl"};
    return RUN_ON_EVERY_BACK_END(XA_OPERATION_MINMAX, tests, 2, only_opencl);
}
