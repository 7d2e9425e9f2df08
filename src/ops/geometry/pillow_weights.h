/* The weights with which Pillow 13 resizes 8-bit pictures, and the order in which it takes the
 * axes. */
#ifndef PXL_OPS_GEOMETRY_PILLOW_WEIGHTS_H
#define PXL_OPS_GEOMETRY_PILLOW_WEIGHTS_H

#include "params/param.h"

enum pxl_pillow_filter {
    PXL_PILLOW_NEAREST,
    PXL_PILLOW_BOX,
    PXL_PILLOW_BILINEAR,
    PXL_PILLOW_HAMMING,
    PXL_PILLOW_BICUBIC,
    PXL_PILLOW_LANCZOS,
    PXL_PILLOW_MKS2013,
    PXL_PILLOW_MKS2021
};

extern const struct pxl_keyword pxl_pillow_filters[];

/* A weight of 1 is 2 to this power. Each axis's sums are rounded and clamped to code values. */
enum { PXL_PILLOW_BITS = 22 };

/* Output i weighs `taps` inputs from starts[i] on, with the weights from i * taps on. The starts
 * never decrease, and no run leaves the picture. */
struct pxl_pillow_axis {
    int length, taps;
    int *starts, *weights;
    bool copies; /* its one weight is always 1, on consecutive inputs */
};

struct pxl_pillow_resize {
    struct pxl_pillow_axis x, y;
    bool down_first;
};

/* From `box` of a picture of `width` x `height`, which is its left, top, right and bottom, or NULL
 * for all. The axes are in the builder's memory, and mean nothing after a refusal. */
struct pxl_pillow_resize pxl_pillow_resize(struct pxl_builder *b, int width, int height,
                                           const double *box, int new_width, int new_height,
                                           enum pxl_pillow_filter filter);

#endif
