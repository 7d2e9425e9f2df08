#include "opencl/devices.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "opencl/environment.h"

enum { MOST_PLATFORMS = 16, MOST_DIMENSIONS = 16 };

/* Whether $PIXCL_DISABLE_DEVICES, a list with commas, holds a part of the name. */
static bool is_switched_off(const char *name)
{
    const char *list = getenv("PIXCL_DISABLE_DEVICES");
    while (list && *(list += strspn(list, ", "))) {
        char part[PXL_CL_NAME_SIZE] = "";
        const size_t length = strcspn(list, ",");
        size_t trimmed = length;
        while (list[trimmed - 1] == ' ')
            trimmed--;
        memcpy(part, list, PXL_MIN(trimmed, sizeof part - 1));
        for (const char *from = name; *from; from++)
            if (pxl_starts_with(from, part))
                return true;
        list += length;
    }
    return false;
}

/* The same bytes need all of IEEE 754's arithmetic. A device without fma may compute it slowly, or
 * round twice; one without denormals has no square root of a tiny number's square. */
static const char *why_inexact(cl_device_fp_config arithmetic)
{
    static const struct {
        cl_device_fp_config needed;
        const char *lack;
    } rules[] = {
        {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "it may round division and square roots wrongly"},
        {CL_FP_FMA, "it has no fused multiply-add"},
        {CL_FP_ROUND_TO_NEAREST, "it does not round to nearest"},
        {CL_FP_INF_NAN, "it has no infinities or NaN"},
        {CL_FP_DENORM, "it flushes denormals to zero"},
    };
    for (int i = 0; i < COUNT(rules); i++)
        if (!(arithmetic & rules[i].needed))
            return rules[i].lack;
    return NULL;
}

#define QUERY(name, field)            \
    {                                 \
        name, sizeof(field), &(field) \
    }

static pixcl_status describe(struct pxl_cl_device *device, pixcl_error *err)
{
    cl_bool available, compiler, little_endian;
    char profile[PXL_CL_NAME_SIZE];
    size_t group_sides[MOST_DIMENSIONS];
    const struct {
        cl_device_info name;
        size_t size;
        void *value;
    } queries[] = {
        QUERY(CL_DEVICE_NAME, device->name),
        QUERY(CL_DEVICE_VERSION, device->version),
        QUERY(CL_DRIVER_VERSION, device->driver),
        QUERY(CL_DEVICE_PROFILE, profile),
        QUERY(CL_DEVICE_TYPE, device->type),
        QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, device->units),
        QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, device->megahertz),
        QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, device->memory),
        QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer),
        QUERY(CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory),
        QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, device->largest_group),
        QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, group_sides),
        QUERY(CL_DEVICE_IMAGE_SUPPORT, device->images),
        QUERY(CL_DEVICE_HOST_UNIFIED_MEMORY, device->shares_host_memory),
        QUERY(CL_DEVICE_SINGLE_FP_CONFIG, device->arithmetic),
        QUERY(CL_DEVICE_AVAILABLE, available),
        QUERY(CL_DEVICE_COMPILER_AVAILABLE, compiler),
        QUERY(CL_DEVICE_ENDIAN_LITTLE, little_endian),
    };
    TRY(CL_CALL(err, GetPlatformInfo, device->platform, CL_PLATFORM_NAME,
                sizeof device->platform_name, device->platform_name, NULL));
    for (int i = 0; i < COUNT(queries); i++)
        TRY(CL_CALL(err, GetDeviceInfo, device->id, queries[i].name, queries[i].size,
                    queries[i].value, NULL));

    device->largest_group = PXL_MIN(device->largest_group, group_sides[0]);
    device->inexact = why_inexact(device->arithmetic);
    const bool old = pxl_starts_with(device->version, "OpenCL 1.0") ||
                     pxl_starts_with(device->version, "OpenCL 1.1");
    if (is_switched_off(device->name))
        device->unusable = "switched off by PIXCL_DISABLE_DEVICES";
    else if (old || strcmp(profile, "FULL_PROFILE") != 0 || !little_endian)
        device->unusable = "it lacks OpenCL 1.2's full profile, or is big-endian";
    else if (!available || !compiler)
        device->unusable = "it is not available, or has no compiler";
    return PIXCL_OK;
}

double pxl_cl_speed(const struct pxl_cl_device *device)
{
    /* A unit is 64 to 128 lanes on a card, 8 to 64 in a processor's own GPU, and a core otherwise.
     */
    const double lanes = !pxl_cl_is_gpu(device) ? 1 : device->shares_host_memory ? 4 : 32;
    return lanes * PXL_MAX(device->units, 1) * PXL_MAX(device->megahertz, 100) * 1e6;
}

static bool is_better(const struct pxl_cl_device *a, const struct pxl_cl_device *b)
{
    if (pxl_cl_is_gpu(a) != pxl_cl_is_gpu(b))
        return pxl_cl_is_gpu(a);
    return pxl_cl_speed(a) > pxl_cl_speed(b);
}

/* A platform or device that fails is left out, and must not hide the others. */
static void add_platform(cl_platform_id platform, struct pxl_cl_device *devices, int *count,
                         pixcl_error *cause)
{
    cl_device_id ids[PXL_CL_MOST_DEVICES];
    cl_uint found = 0;
    const cl_int code = pxl_cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT(ids), ids, &found);
    if (code == CL_DEVICE_NOT_FOUND || pxl_cl_check(code, "clGetDeviceIDs", cause) != PIXCL_OK)
        return;
    for (cl_uint i = 0; i < PXL_MIN(found, PXL_CL_MOST_DEVICES) && *count < PXL_CL_MOST_DEVICES;
         i++) {
        struct pxl_cl_device device = {.platform = platform, .id = ids[i]};
        if (describe(&device, cause) != PIXCL_OK)
            continue;
        int place = (*count)++;
        for (; place > 0 && is_better(&device, &devices[place - 1]); place--)
            devices[place] = devices[place - 1];
        devices[place] = device;
    }
}

static pixcl_status add_platforms(struct pxl_cl_device *devices, int *count, pixcl_error *err)
{
    enum { NO_PLATFORM = -1001 };
    TRY(pxl_cl_load(err));
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint found = 0;
    const cl_int code = pxl_cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &found);
    pixcl_error cause;
    pxl_error_set(&cause, PIXCL_ERR_DEVICE,
                  found ? "no driver finds one" : "no driver is installed");
    if (code != NO_PLATFORM)
        pxl_cl_check(code, "clGetPlatformIDs", &cause);
    for (cl_uint i = 0; code == CL_SUCCESS && i < PXL_MIN(found, MOST_PLATFORMS); i++)
        add_platform(platforms[i], devices, count, &cause);
    for (int i = 0; i < *count; i++)
        devices[i].index = i;
    return *count ? PIXCL_OK
                  : pxl_fail(err, PIXCL_ERR_DEVICE, "there is no OpenCL device: %s", cause.message);
}

pixcl_status pxl_cl_list_devices(struct pxl_cl_device *devices, int *count, pixcl_error *err)
{
    /* Some drivers start up inside these calls, and crash if two threads make them at once. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    *count = 0;
    TRY(pxl_cl_claim(err));
    TRY(pxl_environment_save(err));
    pthread_mutex_lock(&lock);
    const pixcl_status status = add_platforms(devices, count, err);
    pthread_mutex_unlock(&lock);
    pxl_environment_restore();
    return status;
}

bool pxl_cl_gpu_may_exist(void)
{
    /* A driver that the user points to may reach its GPU in some other way. */
    return pxl_shows_gpu() || getenv("OCL_ICD_VENDORS") || getenv("OCL_ICD_FILENAMES");
}
