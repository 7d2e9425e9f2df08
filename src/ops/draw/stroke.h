/* The shapes that a pen covers as it follows a path. */
#ifndef PXL_OPS_DRAW_STROKE_H
#define PXL_OPS_DRAW_STROKE_H

#include "ops/draw/path.h"
#include "params/param.h"

/* Lengths are in the user's coordinates. */
struct pxl_stroke {
    double width;
    enum pxl_cap { PXL_CAP_BUTT, PXL_CAP_ROUND, PXL_CAP_SQUARE } cap;
    enum pxl_join { PXL_JOIN_MITER, PXL_JOIN_ROUND, PXL_JOIN_BEVEL } join;
    double miter_limit;
    struct pxl_numbers dashes; /* drawn and left out in turn; their sum is positive */
    double dash_offset;
};

/* Overlapping pieces that all wind one way, and together are the stroke. The caller frees them. */
struct pxl_path pxl_stroke_outline(const struct pxl_path *path, const struct pxl_stroke *stroke);

#endif
