/* A load on an OpenCL device. The host takes the pictures that the device cannot decode. */
#ifndef PXL_LOADER_DEVICE_H
#define PXL_LOADER_DEVICE_H

#include "loader/loader.h"

/* What is explained when it has run. */
#define PXL_LOAD_EXPLAINED "%d of %d pictures are decoded on the device"

/* Leaves `*is_done` false, with no failure, if the device is too small for it. */
pixcl_status pxl_load_on_device(const struct pxl_load *load, struct pxl_cl_session *session,
                                bool *is_done, pixcl_error *err);

#endif
