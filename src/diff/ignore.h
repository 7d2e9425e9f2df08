/* The areas that a comparison leaves out. */
#ifndef PXL_DIFF_IGNORE_H
#define PXL_DIFF_IGNORE_H

#include "params/param.h"

struct pxl_ignored {
    struct pxl_rect *rects; /* by their left edges */
    int count;
};

/* The type of such a field. Each argument adds areas, as x, y, width and height. */
extern const struct pxl_type pxl_areas;

/* 0 in the ignored areas, and 1 elsewhere. */
pxl_value pxl_compared_mask(struct pxl_builder *b, const struct pxl_ignored *ignored);

/* Counts the pixels of `area` that are not ignored, and grows `*box` around them. */
int64_t pxl_count_compared(const struct pxl_ignored *ignored, struct pxl_rect area,
                           struct pxl_rect *box);

#endif
