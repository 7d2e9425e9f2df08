/* Platforms, devices, contexts and memory. */
#include "inside.h"

#define ANSWER(type, answer) fake_answer(&(type){(type)(answer)}, sizeof(type), room, value, size)
#define ANSWER_TEXT(text) fake_answer(text, strlen(text) + 1, room, value, size)

/* Only the real driver's CPU device is shown, so that tests go the same way beside a GPU. */
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    enum { PLATFORM_NOT_FOUND = -1001 };
    ENTER;
    if (fake_cl.no_platform)
        return PLATFORM_NOT_FOUND;
    CHECK(real_cl.GetPlatformIDs(room, platforms, count));
    for (cl_uint i = 0, devices; i < PXL_MIN(*count, room); i++) {
        if (real_cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 0, NULL, &devices) == 0) {
            platforms[0] = platforms[i];
            *count = 1;
            return CL_SUCCESS;
        }
    }
    return PLATFORM_NOT_FOUND;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                         size_t *size)
{
    ENTER;
    if (name == CL_PLATFORM_NAME && fake_cl.platform)
        return ANSWER_TEXT(fake_cl.platform);
    return real_cl.GetPlatformInfo(platform, name, room, value, size);
}

/* The rival's handle is this variable's address. Mostly it answers as the real device does. */
static cl_device_id real_device;
#define RIVAL ((cl_device_id)&real_device)

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    ENTER;
    CHECK(fake_cl.no_device ? CL_DEVICE_NOT_FOUND : CL_SUCCESS);
    CHECK(real_cl.GetDeviceIDs(platform, type & CL_DEVICE_TYPE_CPU, room, devices, count));
    real_device = *devices;
    if (fake_cl.rival && *count < room)
        devices[(*count)++] = RIVAL;
    return CL_SUCCESS;
}

static cl_device_fp_config arithmetic(bool inexact)
{
    const cl_device_fp_config least = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN,
                              rest = CL_FP_DENORM | CL_FP_FMA | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return inexact ? least : (least | rest) & ~(cl_device_fp_config)fake_cl.lacks;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *size)
{
    ENTER;
    if (name == CL_DEVICE_NAME && device == RIVAL)
        return ANSWER_TEXT("Rival");
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS && device == RIVAL)
        return ANSWER(cl_uint, 1024);
    if (name == CL_DEVICE_NAME && fake_cl.name)
        return ANSWER_TEXT(fake_cl.name);
    if (name == CL_DRIVER_VERSION && fake_cl.driver)
        return ANSWER_TEXT(fake_cl.driver);
    if (name == CL_DEVICE_TYPE && fake_cl.gpu)
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS && (fake_cl.gpu || fake_cl.megahertz))
        return ANSWER(cl_uint, fake_cl.gpu ? 64 : 1);
    if (name == CL_DEVICE_MAX_CLOCK_FREQUENCY && fake_cl.megahertz)
        return ANSWER(cl_uint, fake_cl.megahertz);
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && fake_cl.group)
        return ANSWER(size_t, fake_cl.group);
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && fake_cl.group_width)
        return fake_answer((size_t[]){(size_t)fake_cl.group_width, 1, 1}, 3 * sizeof(size_t), room,
                           value, size);
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && fake_cl.local_memory)
        return ANSWER(cl_ulong, fake_cl.local_memory);
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && fake_cl.largest_buffer)
        return ANSWER(cl_ulong, fake_cl.largest_buffer);
    if (name == CL_DEVICE_IMAGE_SUPPORT && fake_cl.no_images)
        return ANSWER(cl_bool, CL_FALSE);
    if (name == CL_DEVICE_SINGLE_FP_CONFIG)
        return ANSWER(cl_device_fp_config, arithmetic(fake_cl.inexact || device == RIVAL));
    return real_cl.GetDeviceInfo(real_device, name, room, value, size);
}

/* All contexts are one real one, so that real programs can be kept between them. */
cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *code)
{
    static cl_context shared;
    ENTER_MAKER(code);
    if (*devices == RIVAL)
        fake_breach("the rival was opened");
    if (!shared)
        shared = real_cl.CreateContext(properties, count, devices, notify, user, code);
    return fake_made(shared);
}

cl_int clReleaseContext(cl_context context)
{
    (void)context;
    LOCKED;
    fake_objects--;
    return CL_SUCCESS;
}

static long device_bytes(cl_mem memory)
{
    size_t size = 0;
    cl_mem_flags flags = 0;
    real_cl.GetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    real_cl.GetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    return flags & CL_MEM_ALLOC_HOST_PTR ? 0 : (long)size;
}

static cl_mem made_memory(cl_mem memory)
{
    fake_cl_counts.buffers++;
    fake_bytes += memory ? device_bytes(memory) : 0;
    fake_cl_counts.most_bytes = PXL_MAX(fake_cl_counts.most_bytes, fake_bytes);
    return fake_made(memory);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    ENTER_MAKER(code);
    *code = CL_INVALID_BUFFER_SIZE;
    if (size == 0 || (fake_cl.largest_buffer && size > (size_t)fake_cl.largest_buffer))
        return NULL;
    return made_memory(real_cl.CreateBuffer(context, flags, size, host, code));
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *code)
{
    ENTER_MAKER(code);
    *code = CL_INVALID_OPERATION;
    if (fake_cl.no_images)
        return NULL;
    return made_memory(real_cl.CreateImage(context, flags, format, shape, host, code));
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t size, void *value, size_t *used)
{
    LOCKED;
    return real_cl.GetMemObjectInfo(memory, name, size, value, used);
}

cl_int clRetainMemObject(cl_mem memory)
{
    LOCKED;
    fake_objects++;
    fake_bytes += device_bytes(memory);
    return real_cl.RetainMemObject(memory);
}

cl_int clReleaseMemObject(cl_mem memory)
{
    LOCKED;
    fake_objects--;
    fake_bytes -= device_bytes(memory);
    return real_cl.ReleaseMemObject(memory);
}
