/* Computing a picture while an operation is lowered, for those whose size depends on its pixels. */
#ifndef PXL_OPS_GEOMETRY_COMPUTED_H
#define PXL_OPS_GEOMETRY_COMPUTED_H

#include "graph/picture.h"

/* The same picture, read from memory, so that measuring it and then using it computes it once. */
pxl_picture pxl_in_memory(struct pxl_builder *b, pxl_picture picture);

#endif
