/* Shrinking a tall picture strongly, in little memory. */
#ifndef PXL_OPS_GEOMETRY_SHRINK_H
#define PXL_OPS_GEOMETRY_SHRINK_H

#include "graph/cores.h"

/* As pxl_resample() with the edges clamped to `domain`, which starts at (0, 0). Where each output
 * row would read very many of the input's at once, it sums a block of them at a time. */
void pxl_shrink(struct pxl_builder *b, struct pxl_resample filter, struct pxl_rect domain,
                const pxl_value *in, int count, pxl_value *out);

bool pxl_shrinks_in_blocks(int taps, struct pxl_rect domain);

#endif
