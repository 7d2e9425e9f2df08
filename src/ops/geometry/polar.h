/* Distortions between rectangles and rings. Each needs at least one number. */
#ifndef PXL_OPS_GEOMETRY_POLAR_H
#define PXL_OPS_GEOMETRY_POLAR_H

#include "ops/geometry/viewport.h"

pxl_picture pxl_arc(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args);
pxl_picture pxl_polar(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args);
pxl_picture pxl_depolar(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args);

#endif
