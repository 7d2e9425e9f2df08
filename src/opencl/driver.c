#include "opencl/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/system.h"

struct pxl_cl_functions pxl_cl;
__typeof__(pxl_cl_create_with_properties) pxl_cl_create_with_properties;

static _Atomic pid_t owner;
static pixcl_error load_error;

bool pxl_cl_inherited(void)
{
    const pid_t claimed = owner;
    return claimed && claimed != getpid();
}

pixcl_status pxl_cl_claim(pixcl_error *err)
{
    pid_t nobody = 0;
    atomic_compare_exchange_strong(&owner, &nobody, getpid());
    if (pxl_cl_inherited())
        return pxl_fail(err, PIXCL_ERR_DEVICE,
                        "OpenCL cannot be used after fork() from a process that used it");
    return PIXCL_OK;
}

#define ENTRY(name) {"cl" #name, offsetof(struct pxl_cl_functions, name)},

static void load(void)
{
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {PXL_CL_FUNCTIONS(ENTRY)};

    /* An OpenCL that the process already has comes first, such as the one that Oclgrind preloads.
     */
    const char *name = dlsym(RTLD_DEFAULT, "clGetPlatformIDs") ? NULL : pxl_opencl_library;
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        pxl_error_set(&load_error, PIXCL_ERR_DEVICE, "OpenCL is not installed (%s)", dlerror());
    for (int i = 0; library && i < COUNT(entries); i++) {
        void *function = dlsym(library, entries[i].name);
        memcpy((char *)&pxl_cl + entries[i].offset, (const void *)&function, sizeof function);
        if (!function)
            pxl_error_set(&load_error, PIXCL_ERR_DEVICE, "the OpenCL library lacks %s",
                          entries[i].name);
    }
    if (library)
        *(void **)&pxl_cl_create_with_properties = dlsym(library, "clCreateBufferWithProperties");
}

pixcl_status pxl_cl_load(pixcl_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return pxl_error_copy(err, &load_error);
}

#define NAMED(code) \
    {               \
        code, #code \
    }

static const char *code_name(cl_int code)
{
    static const struct {
        cl_int code;
        const char *name;
    } names[] = {
        NAMED(CL_DEVICE_NOT_FOUND),
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_MAP_FAILURE),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_PLATFORM),
        NAMED(CL_INVALID_DEVICE),
        NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_QUEUE_PROPERTIES),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_BINARY),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_PROGRAM),
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_KERNEL),
        NAMED(CL_INVALID_ARG_INDEX),
        NAMED(CL_INVALID_ARG_VALUE),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE),
        NAMED(CL_INVALID_EVENT),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    };
    for (int i = 0; i < COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return "an error";
}

pixcl_status pxl_cl_check(cl_int code, const char *call, pixcl_error *err)
{
    if (code == CL_SUCCESS)
        return PIXCL_OK;
    const bool shortage = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                          code == CL_OUT_OF_HOST_MEMORY;
    const pixcl_status status = shortage ? PIXCL_ERR_LIMIT : PIXCL_ERR_DEVICE;
    return pxl_fail(err, status, "%s failed with %s (%d)", call, code_name(code), code);
}
