/* The operators of -compose: W3C's, and those that only ImageMagick has. */
#ifndef PXL_OPS_COMPOSE_OPERATORS_H
#define PXL_OPS_COMPOSE_OPERATORS_H

#include "ops/core/blend.h"

struct pxl_operator {
    int mode;              /* the value of one of pxl_operators; W3C's are their enum pxl_blend */
    const char *arguments; /* as -define compose:args has them, or NULL */
    double fuzz;
};

extern const struct pxl_keyword pxl_operators[];

/* Puts `source` on `backdrop`, with its top left corner at (x, y). Beyond its edges it is
 * transparent. */
pxl_picture pxl_compose(struct pxl_builder *b, struct pxl_operator how, pxl_picture source,
                        pxl_picture backdrop, int x, int y);

/* Whether it can make an opaque backdrop transparent. */
bool pxl_operator_makes_holes(int mode);

/* 1 inside `rect` and 0 elsewhere, as far as `picture` reaches. */
pxl_value pxl_mask_of(struct pxl_builder *b, struct pxl_rect rect, const pxl_picture *picture);

#endif
