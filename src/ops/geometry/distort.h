/* Warps that lie on the page. */
#ifndef PXL_OPS_GEOMETRY_DISTORT_H
#define PXL_OPS_GEOMETRY_DISTORT_H

#include "ops/geometry/projection.h"
#include "ops/geometry/warp.h"

/* The warp whose pixel (x, y) comes from where `back` takes that pixel's centre. */
pxl_picture pxl_projected(struct pxl_builder *b, pxl_picture in, struct pxl_projection back,
                          double slant, struct pxl_size size, const struct pxl_sampling *sampling);

/* The picture with a margin of virtual pixels all round. */
pxl_picture pxl_padded(struct pxl_builder *b, pxl_picture in, int margin,
                       struct pxl_sampling sampling);

/* Turns clockwise about a point of the page, onto a background that is just large enough. */
pxl_picture pxl_turned(struct pxl_builder *b, pxl_picture in, double degrees,
                       struct pxl_position centre, struct pxl_sampling sampling);

#endif
