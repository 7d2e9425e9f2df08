/* Cache lines that will be needed soon. A strip's rows lie too far apart for the processor to
 * foresee the next, and asking for a whole row at once only stalls it sooner. So loads and stores
 * queue the lines of later rows here, and the sums, which need no memory, ask for a few at a time.
 */
#ifndef PXL_CPU_AHEAD_H
#define PXL_CPU_AHEAD_H

#include "base/pixels.h"

enum { PXL_CACHE_LINE = 64, PXL_AHEAD_ROWS = 64 };

/* Starts as {0}. When it is full, the oldest row is forgotten. */
struct pxl_ahead {
    struct pxl_ahead_row {
        uintptr_t next, end;
    } current, rows[PXL_AHEAD_ROWS];
    unsigned taken, added;
};

static inline void pxl_ahead_add(struct pxl_ahead *ahead, const struct pxl_pixels *pixels, int x,
                                 int y, int count)
{
    if (y >= pixels->rect.y1)
        return;
    const uintptr_t row = (uintptr_t)pxl_pixel_at(pixels, x, y);
    ahead->rows[ahead->added++ % PXL_AHEAD_ROWS] =
        (struct pxl_ahead_row){row & -(uintptr_t)PXL_CACHE_LINE,
                               row + (size_t)count * pxl_pixel_size(pxl_plane_layout(pixels))};
    ahead->taken += ahead->added - ahead->taken > PXL_AHEAD_ROWS;
}

static inline void pxl_ahead_fetch(struct pxl_ahead *ahead, int lines)
{
    if (ahead->current.next >= ahead->current.end) {
        if (ahead->taken == ahead->added)
            return;
        ahead->current = ahead->rows[ahead->taken++ % PXL_AHEAD_ROWS];
    }
    for (int i = 0; i < lines; i++, ahead->current.next += PXL_CACHE_LINE)
        __builtin_prefetch((const void *)ahead->current.next, 0, 2);
}

#endif
