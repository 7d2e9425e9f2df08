/* Pictures that are put together from rectangles of others. */
#ifndef PXL_OPS_GEOMETRY_PIECES_H
#define PXL_OPS_GEOMETRY_PIECES_H

#include "color/color.h"

/* A picture that is moved right by dx and down by dy, and then shows inside `rect`. */
struct pxl_piece {
    pxl_picture picture;
    int dx, dy;
    struct pxl_rect rect;
};

/* All of a picture, with its corner at (x, y). */
static inline struct pxl_piece pxl_piece_at(pxl_picture picture, int x, int y)
{
    return (struct pxl_piece){picture, x, y, pxl_rect_shift(pxl_bounds(&picture), x, y)};
}

/* `canvas` with the pixels of pieces that do not overlap, and `gaps` wherever there is none. A
 * pixel costs only the logarithm of their count. */
pxl_picture pxl_assemble(struct pxl_builder *b, pxl_picture canvas, const struct pxl_piece *pieces,
                         int count, struct pxl_rgba gaps);

/* The same for pieces that each go over those before them, and all over `background`. */
pxl_picture pxl_overlay(struct pxl_builder *b, pxl_picture canvas, const struct pxl_piece *pieces,
                        int count, struct pxl_rgba background);

#endif
