#include "codecs/jpeg/device/kernels.h"

#include <math.h>

#include "base/text.h"
#include "codecs/jpeg/device.h"

pixcl_status pxl_jpeg_build(struct pxl_cl_session *session, const struct pxl_jpeg_kernel *wanted,
                            int count, struct pxl_cl_kernel **kernels, bool *usable,
                            const struct pxl_log *log, pixcl_error *err)
{
    enum { LOCAL_MEMORY = 1 << 15 };
    double seconds = 0;
    *usable = session->device.largest_group >= PXL_JPEG_GROUP &&
              session->device.local_memory >= LOCAL_MEMORY;
    for (int i = 0; i < count && *usable; i++) {
        char text[96];
        pxl_format(text, sizeof text, "#define %s\n#include \"codecs/jpeg/device/%s\"\n",
                   wanted[i].name, wanted[i].file);
        TRY(pxl_cl_build(session, text, &kernels[i], &seconds, err));
        *usable = kernels[i]->largest_group >= PXL_JPEG_GROUP &&
                  kernels[i]->local_memory <= session->device.local_memory;
    }
    if (seconds > 0)
        pxl_log_time(log, seconds, "build");
    return PIXCL_OK;
}

void pxl_jpeg_log_times(const struct pxl_jpeg_kernel *kernels, int count, const double *seconds,
                        const struct pxl_log *log)
{
    for (int i = 0; seconds && i < count; i++)
        pxl_log_time(log, seconds[i], "JPEG kernel %s", kernels[i].name);
}

double pxl_jpeg_share_of_memory(const struct pxl_cl_session *session, uint64_t blocks,
                                uint64_t size, double waste)
{
    const double coefficients = (double)blocks * PXL_JPEG_BLOCK * sizeof(int16_t);
    /* Samples take half as much, and the rest a quarter; a scan's spans take less than it does. */
    const double all = 1.75 * coefficients + 2 * (double)size;
    return fmax(fmax(waste * all / (double)pxl_cl_queue_room(session),
                     (double)blocks / PXL_JPEG_DEVICE_BLOCKS),
                waste * fmax(coefficients, (double)size) / (double)session->device.largest_buffer);
}
