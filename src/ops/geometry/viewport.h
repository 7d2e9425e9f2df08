/* What distortions share: their arguments, and the part of the page that their results show. */
#ifndef PXL_OPS_GEOMETRY_VIEWPORT_H
#define PXL_OPS_GEOMETRY_VIEWPORT_H

#include <math.h>

#include "ops/geometry/projection.h"
#include "ops/geometry/warp.h"

struct pxl_distortion {
    int method;
    struct pxl_numbers numbers;
    bool fit;
    struct pxl_sampling sampling;
    struct pxl_geometry viewport, size;
};

struct pxl_viewport {
    struct pxl_position corner;
    struct pxl_size size;
};

struct pxl_extremes {
    struct pxl_position low, high;
};

#define PXL_NO_EXTREMES ((struct pxl_extremes){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

void pxl_include(struct pxl_extremes *bounds, struct pxl_position p);

/* To fit, it has room for the soft edge too. Else it has the picture's size. A viewport overrides
 * either. */
struct pxl_viewport pxl_viewport_of(const pxl_picture *in, const struct pxl_distortion *args,
                                    const struct pxl_extremes *fitted);

pxl_picture pxl_in_viewport(pxl_picture out, const pxl_picture *in, struct pxl_viewport view);

struct pxl_position pxl_centre_on_page(const pxl_picture *in);

/* The page's position of the picture's corner, which counts only if the result is fitted. */
struct pxl_position pxl_source_origin(const pxl_picture *in, const struct pxl_distortion *args);

#endif
