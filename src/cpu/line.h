/* A row of a picture that is only turned or mirrored lies on a line of the stored pixels. */
#ifndef PXL_CPU_LINE_H
#define PXL_CPU_LINE_H

#include "graph/node.h"

struct pxl_line {
    int x, y; /* of the first */
    const uint8_t *first;
    ptrdiff_t step;
    int count;
};

/* Of the `count` outputs from (x, y) on, or as many as come before it wraps round a ring of rows.
 */
static inline struct pxl_line pxl_line_of(const struct pxl_gather *g, const struct pxl_pixels *from,
                                          int x, int y, int count)
{
    struct pxl_line line = {(int)(g->xx * x + g->xy * y + g->x0),
                            (int)(g->yx * x + g->yy * y + g->y0), .count = count};
    line.first = pxl_pixel_at(from, line.x, line.y);
    line.step = (ptrdiff_t)g->xx * (ptrdiff_t)pxl_pixel_size(from->layout) +
                (ptrdiff_t)g->yx * (ptrdiff_t)from->stride;
    if (from->ring_rows && g->yx != 0) {
        const int row = (line.y - from->rect.y0) % from->ring_rows;
        line.count = PXL_MIN(count, g->yx > 0 ? from->ring_rows - row : row + 1);
    }
    return line;
}

#endif
