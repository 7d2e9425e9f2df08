/* A warp's map, and bounding it by running it on a grid of points. */
#ifndef PXL_OPS_GEOMETRY_PROBES_H
#define PXL_OPS_GEOMETRY_PROBES_H

#include "graph/picture.h"

/* Where the result's pixels come from. The stage takes x and y and gives the outputs below, in
 * coordinates in which pixels' centres are whole. */
struct pxl_warp {
    struct pxl_call map;
    bool is_singular; /* it jumps or stretches without limit somewhere, so probes do not bound it */
    double slant;     /* of the rows that are interpolated, in pixels to the right a row down */
};

enum {
    PXL_WARP_U,
    PXL_WARP_V,
    PXL_WARP_SLOPES,                         /* du/dx, du/dy, dv/dx and dv/dy */
    PXL_WARP_VALIDITY = PXL_WARP_SLOPES + 4, /* below 1, the matte colour shows */
    PXL_WARP_OUTPUTS
};

/* The stretch of a map that has no bound. */
enum { PXL_MOST_STRETCH = 1024 };

struct pxl_probed {
    struct pxl_gather bound; /* of the positions, before any filter's reach */
    double stretch;          /* the most, and at least 1 */
    bool has_sky;
};

/* `out` gives the result's size. */
struct pxl_probed pxl_probe_warp(struct pxl_builder *b, struct pxl_warp warp,
                                 const pxl_picture *out);

#endif
