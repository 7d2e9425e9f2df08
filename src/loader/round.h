/* As many of a load's JPEG files as fit a device at once: decoded and resized into the stack, in
 * launches that they all share. */
#ifndef PXL_LOADER_ROUND_H
#define PXL_LOADER_ROUND_H

#include "codecs/jpeg/device/batch.h"
#include "loader/item.h"

struct pxl_load_slot {
    struct pxl_item_plan plan;
    double weight; /* its share of a round; above 1 if no device can decode it */
    bool is_stacked;
};

struct pxl_load_device {
    const struct pxl_load *load;
    struct pxl_cl_session *session;
    struct pxl_job job;
    struct pxl_jpeg_decoder_kernels decoder;
    struct pxl_cl_kernel *resample;
    struct pxl_load_slot *slots;
    struct pxl_cl_memory stack;
};

/* For a picture that is open. */
double pxl_load_weight(const struct pxl_load_device *device, const struct pxl_item_plan *plan);

/* Takes the pictures from `first` up to `end` whose weight is at most 1, which add up to no more.
 * Those that it declines are left as they were. */
pixcl_status pxl_load_round(const struct pxl_load_device *device, int first, int end,
                            pixcl_error *err);

#endif
