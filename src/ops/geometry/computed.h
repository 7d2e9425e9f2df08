/* Computing a picture while an operation is lowered, for those whose size depends on its pixels. */
#ifndef PXL_OPS_GEOMETRY_COMPUTED_H
#define PXL_OPS_GEOMETRY_COMPUTED_H

#include "graph/picture.h"

/* The goal's pixels, packed and on the host. The builder holds them; NULL after a failure. */
struct pxl_source *pxl_source_now(struct pxl_builder *b, struct pxl_goal goal);

/* The same picture, read from memory, so that measuring it and then using it computes it once. */
pxl_picture pxl_in_memory(struct pxl_builder *b, pxl_picture picture);

#endif
