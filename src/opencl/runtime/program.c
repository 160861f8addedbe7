// Building and launching OpenCL kernels.
#include "opencl/runtime/program.h"

static xa_status report_log(xa_engine* engine, cl_program program)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    size_t size = 0;
    opencl->cl.GetProgramBuildInfo(program, opencl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    void* log = NULL;
    XA_TRY(xa_allocate_state(engine->error, size + 1, &log));
    opencl->cl.GetProgramBuildInfo(program, opencl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    xa_explain(engine->error, "OpenCL failed to build the kernels:\n%s", (const char*)log);
    xa_free_aligned(log);
    return XA_ERROR_DEVICE;
}

xa_status xa_opencl_build(xa_engine* engine, const char** sources, cl_uint count,
                          const char* options, cl_program* program)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    cl_int result = CL_SUCCESS;
    cl_program created =
        opencl->cl.CreateProgramWithSource(opencl->context, count, sources, NULL, &result);
    XA_TRY(xa_opencl_check(engine, result, "creating a program"));
    result = opencl->cl.BuildProgram(created, 1, &opencl->device, options, NULL, NULL);
    const xa_status status = result == CL_BUILD_PROGRAM_FAILURE
                                 ? report_log(engine, created)
                                 : xa_opencl_check(engine, result, "building the kernels");
    if (status == XA_OK)
        *program = created;
    else
        opencl->cl.ReleaseProgram(created);
    return status;
}

xa_status xa_opencl_create_kernel(xa_engine* engine, cl_program program, const char* name,
                                  xa_opencl_kernel* kernel)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    cl_int result = CL_SUCCESS;
    xa_opencl_kernel created = {.handle = opencl->cl.CreateKernel(program, name, &result)};
    XA_TRY(xa_opencl_check(engine, result, "creating a kernel"));
    result = opencl->cl.GetKernelWorkGroupInfo(
        created.handle, opencl->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof created.max_group_size,
        &created.max_group_size, NULL);
    if (result == CL_SUCCESS)
        *kernel = created;
    else
        opencl->cl.ReleaseKernel(created.handle);
    return xa_opencl_check(engine, result, "inspecting a kernel");
}

xa_status xa_opencl_launch(xa_engine* engine, cl_kernel kernel, size_t groups, size_t group_size,
                           const xa_opencl_argument* arguments, cl_uint count)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    for (cl_uint i = 0; i < count; i++)
        XA_TRY(xa_opencl_check(
            engine, opencl->cl.SetKernelArg(kernel, i, arguments[i].size, arguments[i].value),
            "setting a kernel's argument"));
    const size_t items = groups * group_size;
    return xa_opencl_check(engine,
                           opencl->cl.EnqueueNDRangeKernel(opencl->queue, kernel, 1, NULL, &items,
                                                           &group_size, 0, NULL, NULL),
                           "launching a kernel");
}
