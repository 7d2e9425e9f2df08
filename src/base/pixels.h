/* Pixels as they are stored: interleaved channels of one sample type. */
#ifndef PXL_BASE_PIXELS_H
#define PXL_BASE_PIXELS_H

#include "base/rect.h"

/* Each is its size in bytes. */
enum pxl_sample { PXL_U8 = 1, PXL_U16 = 2, PXL_F32 = 4 };

struct pxl_layout {
    enum pxl_sample sample;
    int channels;
};

/* A rectangle of a picture in host memory. It may be a ring that holds only the latest rows. */
struct pxl_pixels {
    uint8_t *data;
    size_t stride; /* below 2^32 */
    struct pxl_layout layout;
    struct pxl_rect rect;
    int ring_rows; /* 0 if every row of `rect` is held */
};

static inline size_t pxl_pixel_size(struct pxl_layout layout)
{
    return (size_t)layout.sample * (size_t)layout.channels;
}

static inline uint8_t *pxl_pixel_at(const struct pxl_pixels *pixels, int x, int y)
{
    const int row = y - pixels->rect.y0;
    return pixels->data +
           (size_t)(pixels->ring_rows ? row % pixels->ring_rows : row) * pixels->stride +
           (size_t)(x - pixels->rect.x0) * pxl_pixel_size(pixels->layout);
}

/* Allocates packed rows for `rect`, or a ring of `ring_rows` of them. The caller frees `data`,
 * which is NULL if memory ran out. */
struct pxl_pixels pxl_pixels_alloc(struct pxl_layout layout, struct pxl_rect rect, int ring_rows);

/* Copies `rect`, which both hold, between pixels of one layout. */
void pxl_pixels_copy(const struct pxl_pixels *to, const struct pxl_pixels *from,
                     struct pxl_rect rect);

/* Whether any byte of the pixels in `rect` of `a` is also one of the pixels of `b`. Neither may be
 * a ring. */
bool pxl_pixels_overlap(const struct pxl_pixels *a, struct pxl_rect rect,
                        const struct pxl_pixels *b);

const char *pxl_sample_name(enum pxl_sample sample);

#endif
