/* Affine and perspective transforms of the plane, in which pixels' corners are whole. */
#ifndef PXL_OPS_GEOMETRY_PROJECTION_H
#define PXL_OPS_GEOMETRY_PROJECTION_H

#include "params/param.h"

/* Takes the column (x, y, 1) to a multiple of (u, v, 1). */
struct pxl_projection {
    double m[3][3];
};

struct pxl_position {
    double x, y;
};

struct pxl_position pxl_project(const struct pxl_projection *projection, struct pxl_position from);

/* `second` after `first`. */
struct pxl_projection pxl_projection_product(struct pxl_projection second,
                                             struct pxl_projection first);

struct pxl_projection pxl_translation(double x, double y);

/* It refuses one that has no inverse. */
struct pxl_projection pxl_projection_inverse(struct pxl_builder *b,
                                             struct pxl_projection projection);

/* From the result back to the source, for a picture that is scaled and then turned clockwise about
 * `centre`, which then moves to `place`. */
struct pxl_projection pxl_turning_back(struct pxl_position centre, struct pxl_position scale,
                                       double degrees, struct pxl_position place);

/* From the result back to the source, by least squares. Each four of `points` are a source's x and
 * y, and the result's. One such pair only moves, two also turn and scale, and three also shear. */
struct pxl_projection pxl_projection_fit(struct pxl_builder *b, struct pxl_numbers points,
                                         bool perspective);

#endif
