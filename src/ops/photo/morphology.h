/* Eroding and dilating with a flat shape, and what is made of the two. */
#ifndef PXL_OPS_PHOTO_MORPHOLOGY_H
#define PXL_OPS_PHOTO_MORPHOLOGY_H

#include "params/kernel.h"

enum pxl_morphology {
    PXL_CORRELATE,
    PXL_CONVOLVE, /* which are sums, and not for pxl_morphed() */
    PXL_ERODE,
    PXL_DILATE,
    PXL_OPENING,
    PXL_CLOSING,
    PXL_SMOOTHING,
    /* These are differences. */
    PXL_EDGE_IN,
    PXL_EDGE_OUT,
    PXL_EDGES,
    PXL_TOP_HAT,
    PXL_BOTTOM_HAT
};

/* The shape is the weights above a half. Each erosion and dilation is done `iterations` times. */
pxl_picture pxl_morphed(struct pxl_builder *b, pxl_picture in, enum pxl_morphology method,
                        const struct pxl_kernel *kernel, int iterations, unsigned channels);

#endif
