/* Changing a picture's size or extent, so that its page follows. */
#ifndef PXL_OPS_GEOMETRY_PAGE_H
#define PXL_OPS_GEOMETRY_PAGE_H

#include "params/geometry.h"

/* `picture` on a page, which then follows it and is written with it. */
pxl_picture pxl_on_page(pxl_picture picture, struct pxl_rect page);

/* The page of `in`, grown in proportion to `out`. */
struct pxl_rect pxl_scaled_page(const pxl_picture *in, const pxl_picture *out);

/* `in` with another size, for its values to be resampled to. A stored page is scaled too. */
pxl_picture pxl_stretched(struct pxl_builder *b, pxl_picture in, struct pxl_size size);

/* The part `kept` of a picture, which remembers its place on the page. */
pxl_picture pxl_cut(struct pxl_builder *b, pxl_picture in, struct pxl_rect kept);

/* What ImageMagick leaves of a picture when nothing is kept: a transparent pixel, off the page. */
pxl_picture pxl_nothing_left(struct pxl_builder *b, pxl_picture in);

/* The reframing of `out`, which is `in` at another scale. */
unsigned pxl_rescaled(const pxl_picture *in, const pxl_picture *out);

#endif
