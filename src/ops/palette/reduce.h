/* What the operations on palettes share. An error that is diffused reaches every later pixel, so
 * these compute their input when they are applied, and hold their result. */
#ifndef PXL_OPS_PALETTE_REDUCE_H
#define PXL_OPS_PALETTE_REDUCE_H

#include "color/quantize.h"

/* The picture with at most `most` colours, which are chosen for it. */
pxl_picture pxl_with_few_colors(struct pxl_builder *b, pxl_picture in, int most,
                                enum pxl_dither dither);

/* The picture in the colours of `palette`. */
pxl_picture pxl_with_palette(struct pxl_builder *b, pxl_picture in,
                             const struct pxl_palette *palette, enum pxl_dither dither);

/* Adds the picture's colours to `palette`, or refuses it if there are too many. */
void pxl_collect_colors(struct pxl_builder *b, pxl_picture picture, struct pxl_palette *palette);

#endif
