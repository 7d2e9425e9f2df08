/* The eight ways to mirror a picture and turn it by right angles. */
#ifndef PXL_OPS_GEOMETRY_ORIENT_H
#define PXL_OPS_GEOMETRY_ORIENT_H

#include "graph/tags.h"

/* It resets the page, unless that was stored. Any other number leaves the pixels as they are. */
pxl_picture pxl_orient(struct pxl_builder *b, pxl_picture in, enum pxl_orientation orientation);

#endif
