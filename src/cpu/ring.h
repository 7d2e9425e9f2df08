/* The latest rows of a strip, as planes of floats. A pass writes each row once and its readers find
 * it still in the cache, so a chain of passes needs no full-size intermediate. */
#ifndef PXL_CPU_RING_H
#define PXL_CPU_RING_H

#include "cpu/kernels.h"

/* A reader may write this many floats to either side of a plane, to extend it past an edge. */
enum { PXL_MARGIN = PXL_SLACK / 2 };

/* Starts as {0}; free `data`. */
struct pxl_ring {
    float *data;
    size_t capacity; /* in floats */
    int x0, x1, lanes, rows;
    ptrdiff_t pitch;     /* from one plane to the next */
    int begin, end;      /* the rows that it holds */
    uint64_t reciprocal; /* of `rows`, times 2^64 and rounded up */
};

/* Shapes the ring for `rows` rows from x0 to x1. If it changes shape, it forgets its rows. Returns
 * false if memory ran out. */
bool pxl_ring_shape(struct pxl_ring *ring, int lanes, int x0, int x1, int rows);

/* Keeps only the latest `rows` rows, in less memory. Returns false if memory ran out. */
bool pxl_ring_shrink(struct pxl_ring *ring, int rows);

/* Prepares to hold the rows from y0 up to y1, and returns the first that the caller must write. */
int pxl_ring_advance(struct pxl_ring *ring, int y0, int y1);

static inline float *pxl_ring_at(const struct pxl_ring *ring, int lane, int x, int y)
{
    /* The remainder by `rows`, from the quotient's fraction, since dividing is slow. */
    const uint64_t fraction = ring->reciprocal * (unsigned)(y + 2 * PXL_FAR);
    const ptrdiff_t row = (ptrdiff_t)((__uint128_t)fraction * (unsigned)ring->rows >> 64);
    return ring->data + PXL_MARGIN + ((ptrdiff_t)lane * ring->rows + row) * ring->pitch +
           (x - ring->x0);
}

/* One lane's planes at x, in `count` rows that are `step` apart. No step passes all the ring's
 * rows. */
static inline void pxl_ring_rows(const struct pxl_ring *ring, int lane, int x, int y, int step,
                                 int count, float **rows)
{
    const ptrdiff_t stride = step * ring->pitch, lane_size = ring->rows * ring->pitch;
    const float *end = ring->data + PXL_MARGIN + (x - ring->x0) + (lane + 1) * lane_size;
    float *row = pxl_ring_at(ring, lane, x, y);
    for (int k = 0; k < count; k++) {
        rows[k] = row;
        row += end - row > stride ? stride : stride - lane_size;
    }
}

/* Each lane's plane at (x, y). */
static inline void pxl_ring_planes(const struct pxl_ring *ring, int x, int y, float **planes)
{
    float *first = pxl_ring_at(ring, 0, x, y);
    for (int lane = 0; lane < ring->lanes; lane++)
        planes[lane] = first + (ptrdiff_t)lane * ring->rows * ring->pitch;
}

#endif
