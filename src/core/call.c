// Runs a call: checks the context and how the arguments fit together, picks a back end, and has it
// compute between staging and bringing back the results.
#include "core/call.h"

static const char* const memory_names[] = {"host", "CUDA", "OpenCL"};

xa_status xa_call_begin(xa_call* call, xa_context* context, xa_operation operation,
                        const char* function)
{
    if (!context)
        return XA_ERROR_ARGUMENT;
    *call =
        (xa_call){.context = context, .error = &context->error, .operation = operation, .items = 1};
    context->error.function = function;
    context->error.message[0] = '\0';

    const xa_context_options* options = &context->options;
    XA_REQUIRE(call, (unsigned)options->device < XA_DEVICE_COUNT,
               "the context's device must be an xa_device, not %d", (int)options->device);
    XA_REQUIRE(call, options->device_index >= -1,
               "the context's device_index must be at least -1, not %d", options->device_index);
    XA_REQUIRE(call, options->threads >= 0, "the context's threads must be at least 0, not %d",
               options->threads);
    XA_REQUIRE(call, !options->cuda_allocator.allocate == !options->cuda_allocator.release,
               "the context's cuda_allocator must have both functions or neither");
    return XA_CALL_RESERVED(call, "the context's options", options);
}

static xa_status check_disjoint(xa_call* call)
{
    XA_FOR_EACH_ARGUMENT (b, call)
        for (const xa_argument* a = call->arguments; a < b; a++)
            if ((a->is_output || b->is_output) && a->given.data && b->given.data)
                XA_REQUIRE(call, !xa_overlap(&a->given, &b->given), "%s and %s must not overlap",
                           a->name, b->name);
    return XA_OK;
}

static xa_status check_suits(xa_call* call, const xa_backend* backend)
{
    const char* device = xa_device_name(backend->device);
    if (!xa_offers(backend, call->operation))
        return XA_FAIL(call->error, XA_ERROR_UNSUPPORTED,
                       "the %s back end does not offer this operation; use cpu or cuda", device);
    XA_FOR_EACH_ARGUMENT (argument, call) {
        const xa_memory memory = argument->given.memory;
        XA_REQUIRE(call, memory == XA_MEMORY_HOST || memory == backend->memory,
                   "%s is in %s memory, which the %s back end cannot reach", argument->name,
                   memory_names[memory], device);
    }
    return XA_OK;
}

// Refuses an argument that does not lie where the caller says.
static xa_status check_memories(xa_call* call)
{
    xa_engine* engine = call->engine;
    XA_FOR_EACH_ARGUMENT (argument, call) {
        const xa_image* given = &argument->given;
        if (given->memory != XA_MEMORY_HOST)
            XA_TRY(engine->backend->check_view(engine, argument->name, given, argument->is_output));
        else if (given->data)
            XA_REQUIRE(call, !xa_is_only_on_gpu(call->context->pointer_query, given->data),
                       "%s is said to be in host memory, but is a CUDA pointer", argument->name);
    }
    return XA_OK;
}

xa_status xa_may_wait(xa_engine* engine)
{
    if (!engine->is_capturing)
        return XA_OK;
    return XA_FAIL(engine->error, XA_ERROR_ARGUMENT,
                   "the call has to wait for the GPU, which it cannot while its stream is "
                   "capturing a graph");
}

// Refuses a call that will wait for its results, before it has added anything to a graph.
static xa_status check_capture(xa_call* call)
{
    XA_FOR_EACH_ARGUMENT (argument, call)
        if (argument->is_output && argument->given.data && argument->given.memory == XA_MEMORY_HOST)
            return xa_may_wait(call->engine);
    return XA_OK;
}

static xa_status compute(xa_call* call, xa_work work, void* job)
{
    const xa_backend* backend = call->engine->backend;
    call->context->last_device = backend->device;
    if (backend->begin_call)
        XA_TRY(backend->begin_call(call->engine));
    XA_TRY(xa_stage(call));
    XA_TRY(work(call->engine, job));
    return xa_bring_back(call);
}

static xa_status check_and_compute(xa_call* call, xa_work work, void* job)
{
    xa_engine* engine = call->engine;
    XA_TRY(check_capture(call));
    XA_TRY(check_memories(call));
    const xa_status status = compute(call, work, job);
    if (engine->backend->end_call)
        engine->backend->end_call(engine);
    if (status == XA_ERROR_MEMORY && !engine->is_capturing)
        xa_release_unused_buffers(engine); // so that a smaller call finds room
    return status;
}

static const void* first_data_on_device(xa_call* call)
{
    XA_FOR_EACH_ARGUMENT (argument, call)
        if (argument->given.data && argument->given.memory != XA_MEMORY_HOST)
            return argument->given.data;
    return NULL;
}

static xa_status run_on(xa_device device, xa_call* call, xa_work work, void* job)
{
    const xa_backend* backend = xa_backend_of(device);
    if (backend)
        XA_TRY(check_suits(call, backend));
    const void* data = first_data_on_device(call);
    XA_TRY(xa_open_engine_for(call->context, device, data, &call->engine));
    xa_engine* engine = call->engine;
    engine->is_for_host = !data;
    engine->may_be_busy |= data != NULL;
    xa_status status = xa_enter(engine);
    if (status == XA_OK) {
        status = check_and_compute(call, work, job);
        xa_leave(engine);
    }
    engine->is_for_host = false;
    return status;
}

xa_status xa_call_run(xa_call* call, double cpu_seconds, xa_work work, void* job)
{
    XA_TRY(check_disjoint(call));
    if (call->context->options.device != XA_DEVICE_AUTO)
        return run_on(call->context->options.device, call, work, job);

    const xa_device device = xa_choose_device(call, cpu_seconds);
    const xa_status status = run_on(device, call, work, job);
    xa_review_choice(call, device, status);
    if (status == XA_OK || status == XA_ERROR_DATA || device == XA_DEVICE_CPU ||
        xa_device_memory_of(call) != XA_MEMORY_HOST)
        return status;
    // The GPU was our choice, not the caller's, and it is full, failing or capturing a graph.
    call->error->message[0] = '\0';
    return run_on(XA_DEVICE_CPU, call, work, job);
}
