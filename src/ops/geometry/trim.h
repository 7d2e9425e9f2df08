/* Finding what a picture holds inside its plain margins. */
#ifndef PXL_OPS_GEOMETRY_TRIM_H
#define PXL_OPS_GEOMETRY_TRIM_H

#include "graph/picture.h"

/* The box that -trim keeps, in the picture's own coordinates. It computes the picture, through the
 * builder's context. If all is margin, the box is empty and lies at the bottom right corner, as
 * ImageMagick's %@ prints it. `fuzz` is a share of full scale. */
struct pxl_rect pxl_trim_box(struct pxl_builder *b, pxl_picture picture, double fuzz);

#endif
