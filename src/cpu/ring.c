#include "cpu/ring.h"

#include <stdlib.h>

bool pxl_ring_shape(struct pxl_ring *ring, int lanes, int x0, int x1, int rows)
{
    if (ring->data && ring->x0 == x0 && ring->x1 == x1 && ring->rows >= rows)
        return true;
    /* An odd number of cache lines, so that a column spreads over the cache's sets. */
    const ptrdiff_t pitch =
        (ptrdiff_t)(pxl_ceil_div(x1 - x0 + PXL_SLACK, PXL_PADDING) | 1) * PXL_PADDING;
    rows = PXL_MAX(PXL_MAX(rows, 1), ring->rows);
    /* A margin before the first plane, and one after the last, whose slack may follow an extension.
     */
    const size_t size = (size_t)pitch * (size_t)lanes * (size_t)rows + (size_t)2 * PXL_MARGIN;
    if (size > ring->capacity) {
        free(ring->data);
        ring->data = pxl_alloc_large(size * sizeof(float));
        ring->capacity = ring->data ? size : 0;
        if (!ring->data)
            return false;
        /* Kernels run on the slack too, and stray denormals there would be slow. */
        memset(ring->data, 0, size * sizeof(float));
    }
    *ring = (struct pxl_ring){
        ring->data, ring->capacity, x0,    x1,
        lanes,      rows,           pitch, .reciprocal = UINT64_MAX / (unsigned)rows + 1};
    return true;
}

bool pxl_ring_shrink(struct pxl_ring *ring, int rows)
{
    struct pxl_ring small = {0};
    if (!pxl_ring_shape(&small, ring->lanes, ring->x0, ring->x1, rows))
        return false;
    small.begin = PXL_MAX(ring->begin, ring->end - rows);
    small.end = ring->end;
    for (int y = small.begin; y < small.end; y++)
        for (int lane = 0; lane < ring->lanes; lane++)
            memcpy(pxl_ring_at(&small, lane, ring->x0, y), pxl_ring_at(ring, lane, ring->x0, y),
                   (size_t)(ring->x1 - ring->x0) * sizeof(float));
    free(ring->data);
    *ring = small;
    return true;
}

int pxl_ring_advance(struct pxl_ring *ring, int y0, int y1)
{
    if (y0 < ring->begin || y0 > ring->end)
        ring->begin = ring->end = y0;
    const int first_new = PXL_MIN(ring->end, y1);
    ring->end = PXL_MAX(ring->end, y1);
    ring->begin = PXL_MAX(ring->begin, ring->end - ring->rows);
    return first_new;
}
