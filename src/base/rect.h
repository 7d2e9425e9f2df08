/* Rectangles of pixels: x0 <= x < x1 and y0 <= y < y1. */
#ifndef PXL_BASE_RECT_H
#define PXL_BASE_RECT_H

#include "base/common.h"

struct pxl_rect {
    int x0, y0, x1, y1;
};

/* Coordinates stay within +-PXL_FAR, so that the sum of a few fits an int. */
enum { PXL_FAR = 1 << 28 };

#define PXL_EVERYWHERE ((struct pxl_rect){-PXL_FAR, -PXL_FAR, PXL_FAR, PXL_FAR})

static inline struct pxl_rect pxl_rect_sized(int width, int height)
{
    return (struct pxl_rect){0, 0, width, height};
}

static inline int pxl_rect_width(struct pxl_rect r)
{
    return r.x1 - r.x0;
}

static inline int pxl_rect_height(struct pxl_rect r)
{
    return r.y1 - r.y0;
}

static inline bool pxl_rect_empty(struct pxl_rect r)
{
    return r.x0 >= r.x1 || r.y0 >= r.y1;
}

static inline int64_t pxl_rect_area(struct pxl_rect r)
{
    return pxl_rect_empty(r) ? 0 : (int64_t)pxl_rect_width(r) * pxl_rect_height(r);
}

static inline bool pxl_rect_equal(struct pxl_rect a, struct pxl_rect b)
{
    return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

static inline bool pxl_rect_contains(struct pxl_rect outer, struct pxl_rect inner)
{
    return pxl_rect_empty(inner) || (outer.x0 <= inner.x0 && outer.y0 <= inner.y0 &&
                                     outer.x1 >= inner.x1 && outer.y1 >= inner.y1);
}

static inline struct pxl_rect pxl_rect_intersect(struct pxl_rect a, struct pxl_rect b)
{
    const struct pxl_rect both = {PXL_MAX(a.x0, b.x0), PXL_MAX(a.y0, b.y0), PXL_MIN(a.x1, b.x1),
                                  PXL_MIN(a.y1, b.y1)};
    return pxl_rect_empty(both) ? (struct pxl_rect){0} : both;
}

/* The smallest rectangle around both. */
static inline struct pxl_rect pxl_rect_union(struct pxl_rect a, struct pxl_rect b)
{
    if (pxl_rect_empty(a) || pxl_rect_empty(b))
        return pxl_rect_empty(a) ? b : a;
    return (struct pxl_rect){PXL_MIN(a.x0, b.x0), PXL_MIN(a.y0, b.y0), PXL_MAX(a.x1, b.x1),
                             PXL_MAX(a.y1, b.y1)};
}

static inline struct pxl_rect pxl_rect_shift(struct pxl_rect r, int dx, int dy)
{
    const struct pxl_rect moved = {r.x0 + dx, r.y0 + dy, r.x1 + dx, r.y1 + dy};
    return pxl_rect_intersect(moved, PXL_EVERYWHERE);
}

static inline struct pxl_rect pxl_rect_grow(struct pxl_rect r, int dx, int dy)
{
    if (pxl_rect_empty(r))
        return r;
    const struct pxl_rect grown = {r.x0 - dx, r.y0 - dy, r.x1 + dx, r.y1 + dy};
    return pxl_rect_intersect(grown, PXL_EVERYWHERE);
}

#endif
