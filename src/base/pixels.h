/* Pixels as they are stored: channels of one sample type, on the host or on a device. */
#ifndef PXL_BASE_PIXELS_H
#define PXL_BASE_PIXELS_H

#include "base/pool.h"
#include "base/rect.h"

/* Each is its size in bytes. */
enum pxl_sample { PXL_U8 = 1, PXL_U16 = 2, PXL_F32 = 4 };

struct pxl_layout {
    enum pxl_sample sample;
    int channels;
};

/* Only the executor that made it knows more. It holds whole, packed rows of interleaved channels.
 */
struct pxl_device_memory {
    void (*release)(struct pxl_device_memory *memory);
};

/* A rectangle of a picture, and where it is held: on the host, on a device, on both, or as yet
 * nowhere. On the host it may be a ring that holds only the latest rows. */
struct pxl_pixels {
    uint8_t *data;
    size_t stride; /* from row to row; below 2^32 */
    struct pxl_layout layout;
    struct pxl_rect rect;
    int ring_rows;       /* 0 if every row of `rect` is held */
    size_t plane_stride; /* from channel to channel if they are planar; 0 if they are interleaved */
    struct pxl_device_memory *device;
};

static inline bool pxl_pixels_are_held(const struct pxl_pixels *pixels)
{
    return pixels->data || pixels->device;
}

static inline size_t pxl_pixel_size(struct pxl_layout layout)
{
    return (size_t)layout.sample * (size_t)layout.channels;
}

static inline int pxl_plane_count(const struct pxl_pixels *pixels)
{
    return pixels->plane_stride ? pixels->layout.channels : 1;
}

/* What one plane holds of a pixel. Interleaved channels are one plane. */
static inline struct pxl_layout pxl_plane_layout(const struct pxl_pixels *pixels)
{
    return (struct pxl_layout){pixels->layout.sample,
                               pixels->plane_stride ? 1 : pixels->layout.channels};
}

/* In the first plane. */
static inline uint8_t *pxl_pixel_at(const struct pxl_pixels *pixels, int x, int y)
{
    const int row = y - pixels->rect.y0;
    return pixels->data +
           (size_t)(pixels->ring_rows ? row % pixels->ring_rows : row) * pixels->stride +
           (size_t)(x - pixels->rect.x0) * pxl_pixel_size(pxl_plane_layout(pixels));
}

/* Allocates packed, interleaved rows for `rect`, or a ring of `ring_rows` of them. `data` is NULL
 * if memory ran out. */
struct pxl_pixels pxl_pixels_alloc(struct pxl_layout layout, struct pxl_rect rect, int ring_rows);
void pxl_pixels_free(struct pxl_pixels *pixels);
void pxl_pixels_leave_device(struct pxl_pixels *pixels);

/* Copies `rect`, which both hold on the host, between pixels of one layout. */
void pxl_pixels_copy(const struct pxl_pixels *to, const struct pxl_pixels *from,
                     struct pxl_rect rect);

/* The same on several threads, since one copies far more slowly than memory or a bus does. */
void pxl_pixels_copy_on(struct pxl_pool *pool, const struct pxl_pixels *to,
                        const struct pxl_pixels *from, struct pxl_rect rect);

/* Whether any byte of the pixels in `rect` of `a` is also one of the pixels of `b`. Neither may be
 * a ring. */
bool pxl_pixels_overlap(const struct pxl_pixels *a, struct pxl_rect rect,
                        const struct pxl_pixels *b);

const char *pxl_sample_name(enum pxl_sample sample);

#endif
