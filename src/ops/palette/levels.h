#ifndef PXL_OPS_PALETTE_LEVELS_H
#define PXL_OPS_PALETTE_LEVELS_H

#include "graph/picture.h"

/* The chosen channels, each rounded to the nearest of `levels` that are evenly spaced. */
pxl_picture pxl_posterized(struct pxl_builder *b, pxl_picture in, int levels, unsigned channels);

#endif
