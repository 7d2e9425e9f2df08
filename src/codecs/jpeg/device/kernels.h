/* Building and launching JPEG's kernels. */
#ifndef PXL_CODECS_JPEG_DEVICE_KERNELS_H
#define PXL_CODECS_JPEG_DEVICE_KERNELS_H

#include "base/log.h"
#include "codecs/jpeg/device/launch.maths.h"
#include "opencl/build.h"

struct pxl_jpeg_kernel {
    const char *file, *name;
};

/* Builds them all, or stops with `*usable` false at one that the device's groups are too small for.
 */
pixcl_status pxl_jpeg_build(struct pxl_cl_session *session, const struct pxl_jpeg_kernel *wanted,
                            int count, struct pxl_cl_kernel **kernels, bool *usable,
                            const struct pxl_log *log, pixcl_error *err);

/* Logs each one's time, unless `seconds` is NULL. */
void pxl_jpeg_log_times(const struct pxl_jpeg_kernel *kernels, int count, const double *seconds,
                        const struct pxl_log *log);

/* The share of a queue's memory that a picture's work takes, with a scan of `size` bytes, if its
 * buffers may be `waste` times as large as they need be. */
double pxl_jpeg_share_of_memory(const struct pxl_cl_session *session, uint64_t blocks,
                                uint64_t size, double waste);

static inline int pxl_jpeg_groups(int64_t items)
{
    return (int)((items + PXL_JPEG_GROUP - 1) / PXL_JPEG_GROUP);
}

#endif
