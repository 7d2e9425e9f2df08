/* The OpenCL devices of all platforms, best first. */
#ifndef PXL_OPENCL_DEVICES_H
#define PXL_OPENCL_DEVICES_H

#include "opencl/driver.h"

enum { PXL_CL_MOST_DEVICES = 32, PXL_CL_NAME_SIZE = 256 };

struct pxl_cl_device {
    cl_platform_id platform;
    cl_device_id id;
    int index; /* in the list */
    char name[PXL_CL_NAME_SIZE], platform_name[PXL_CL_NAME_SIZE];
    char version[PXL_CL_NAME_SIZE], driver[PXL_CL_NAME_SIZE];
    cl_device_type type;
    cl_uint units, megahertz;
    cl_ulong memory, largest_buffer, local_memory;
    size_t largest_group; /* in one row, as all of pixcl's are */
    cl_bool images, shares_host_memory;
    cl_device_fp_config arithmetic;
    const char *inexact;  /* why its results may differ from the CPU's, or NULL */
    const char *unusable; /* why, or NULL */
};

static inline bool pxl_cl_is_gpu(const struct pxl_cl_device *device)
{
    return device->type & CL_DEVICE_TYPE_GPU;
}

/* Fills `devices`, which has room for PXL_CL_MOST_DEVICES. Finding none is an error. */
pixcl_status pxl_cl_list_devices(struct pxl_cl_device *devices, int *count, pixcl_error *err);

/* A cautious guess at the arithmetic operations that the device does in a second. */
double pxl_cl_speed(const struct pxl_cl_device *device);

/* False if the machine plainly has no GPU. This loads no driver, which would cost time and memory.
 */
bool pxl_cl_gpu_may_exist(void);

#endif
