/* Pixels that are kept on a device between jobs. */
#ifndef PXL_OPENCL_RESIDENT_H
#define PXL_OPENCL_RESIDENT_H

#include "graph/source.h"
#include "opencl/session.h"

struct pxl_resident {
    struct pxl_source source;
    struct pxl_cl_session *session;
    struct pxl_cl_buffer buffer; /* packed rows */
};

/* Whether the device can hold such a picture in one buffer. */
bool pxl_cl_can_keep(const struct pxl_cl_session *session, struct pxl_layout layout,
                     struct pxl_rect rect);

/* A source whose pixels are still to be written. */
pixcl_status pxl_cl_keep(struct pxl_cl_session *session, struct pxl_layout layout,
                         struct pxl_rect rect, struct pxl_source **out, pixcl_error *err);

/* Once they are written, gives the source the same pixels in host memory too. Then the CPU can read
 * it, even after the device has failed or the process has forked. */
pixcl_status pxl_cl_back_up(struct pxl_resident *resident, struct pxl_pool *pool, pixcl_error *err);

#endif
