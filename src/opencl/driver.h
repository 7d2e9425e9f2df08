/* The OpenCL library, loaded on first need and never unloaded. */
#ifndef PXL_OPENCL_DRIVER_H
#define PXL_OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "base/error.h"

/* clang-format off */
#define PXL_CL_FUNCTIONS(X)                                                                        \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo)                          \
    X(CreateContext) X(ReleaseContext) X(CreateCommandQueue) X(ReleaseCommandQueue)                \
    X(CreateBuffer) X(CreateImage) X(RetainMemObject) X(ReleaseMemObject) X(GetMemObjectInfo)      \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram) X(GetProgramInfo)        \
    X(GetProgramBuildInfo) X(ReleaseProgram)                                                       \
    X(CreateKernel) X(GetKernelWorkGroupInfo) X(SetKernelArg) X(ReleaseKernel)                     \
    X(EnqueueNDRangeKernel) X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(EnqueueFillBuffer)        \
    X(EnqueueReadImage) X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) X(Flush) X(Finish)            \
    X(WaitForEvents) X(GetEventInfo) X(GetEventProfilingInfo) X(ReleaseEvent)
/* clang-format on */

#define PXL_CL_POINTER(name) __typeof__(cl##name) *name;
struct pxl_cl_functions {
    PXL_CL_FUNCTIONS(PXL_CL_POINTER)
};

/* Set once pxl_cl_load() has succeeded. */
extern struct pxl_cl_functions pxl_cl;

/* Likewise, but this is OpenCL 3.0's, and NULL before that. */
extern cl_mem (*pxl_cl_create_with_properties)(cl_context context, const cl_ulong *properties,
                                               cl_mem_flags flags, size_t size, void *host,
                                               cl_int *code);

/* Marks OpenCL as this process's. It fails in a child of fork() whose parent had done so: a
 * driver's threads and state do not survive there, so the child must not touch it or its locks. */
pixcl_status pxl_cl_claim(pixcl_error *err);
bool pxl_cl_inherited(void);

/* Claim it first. */
pixcl_status pxl_cl_load(pixcl_error *err);

/* Turns an OpenCL code into a status. Drivers report a shortage of memory with any of three codes.
 * Those give PIXCL_ERR_LIMIT, since smaller pieces may still fit; the rest give PIXCL_ERR_DEVICE.
 */
pixcl_status pxl_cl_check(cl_int code, const char *call, pixcl_error *err);

/* Calls a function that returns its code, and gives a status. */
#define CL_CALL(err, name, ...) pxl_cl_check(pxl_cl.name(__VA_ARGS__), "cl" #name, err)

/* The same for a function that returns an object, which goes to `result`. */
#define CL_MAKE(err, result, name, ...)              \
    __extension__({                                  \
        cl_int code_ = CL_SUCCESS;                   \
        (result) = pxl_cl.name(__VA_ARGS__, &code_); \
        pxl_cl_check(code_, "cl" #name, err);        \
    })

#endif
