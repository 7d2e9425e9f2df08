#include "base/pixels.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

struct pxl_pixels pxl_pixels_alloc(struct pxl_layout layout, struct pxl_rect rect, int ring_rows)
{
    struct pxl_pixels pixels = {
        .stride = (size_t)pxl_rect_width(rect) * pxl_pixel_size(layout),
        .layout = layout,
        .rect = rect,
        .ring_rows = ring_rows < pxl_rect_height(rect) ? ring_rows : 0,
    };
    const int rows = pixels.ring_rows ? pixels.ring_rows : pxl_rect_height(rect);
    size_t size;
    if (!__builtin_mul_overflow(pixels.stride, (size_t)rows, &size) && size < PTRDIFF_MAX)
        pixels.data = pxl_alloc_large(size);
    return pixels;
}

void pxl_pixels_leave_device(struct pxl_pixels *pixels)
{
    if (pixels->device)
        pixels->device->release(pixels->device);
    pixels->device = NULL;
}

void pxl_pixels_free(struct pxl_pixels *pixels)
{
    pxl_pixels_leave_device(pixels);
    free(pixels->data);
    pixels->data = NULL;
}

static uint8_t *sample_at(const struct pxl_pixels *pixels, int x, int y, int channel)
{
    return pxl_pixel_at(pixels, x, y) +
           (size_t)channel * (pixels->plane_stride ? pixels->plane_stride : pixels->layout.sample);
}

void pxl_pixels_copy(const struct pxl_pixels *to, const struct pxl_pixels *from,
                     struct pxl_rect rect)
{
    const size_t row_size = (size_t)pxl_rect_width(rect) * pxl_pixel_size(to->layout);
    const bool planar = to->plane_stride || from->plane_stride;
    for (int y = rect.y0; y < rect.y1; y++) {
        if (!planar)
            memcpy(pxl_pixel_at(to, rect.x0, y), pxl_pixel_at(from, rect.x0, y), row_size);
        for (int c = 0; planar && c < to->layout.channels; c++)
            for (int x = rect.x0; x < rect.x1; x++)
                memcpy(sample_at(to, x, y, c), sample_at(from, x, y, c), to->layout.sample);
    }
}

struct copy {
    const struct pxl_pixels *to, *from;
    struct pxl_rect rect;
    int rows;
};

static void copy_some_rows(void *user, int index)
{
    const struct copy *copy = user;
    struct pxl_rect rect = copy->rect;
    rect.y0 += index * copy->rows;
    rect.y1 = PXL_MIN(rect.y1, rect.y0 + copy->rows);
    pxl_pixels_copy(copy->to, copy->from, rect);
}

void pxl_pixels_copy_on(struct pxl_pool *pool, const struct pxl_pixels *to,
                        const struct pxl_pixels *from, struct pxl_rect rect)
{
    enum { BYTES_PER_COPIER = 1 << 18 };
    const size_t row_size = (size_t)pxl_rect_width(rect) * pxl_pixel_size(to->layout);
    struct copy copy = {to, from, rect, (int)(BYTES_PER_COPIER / row_size) + 1};
    pxl_pool_for(pool, pxl_ceil_div(pxl_rect_height(rect), copy.rows), copy_some_rows, &copy);
}

/* Whether bytes from `begin` up to `end` are among those of a plane's pixels. */
static bool touches(uintptr_t begin, uintptr_t end, const struct pxl_pixels *pixels, int plane)
{
    const struct pxl_rect rect = pixels->rect;
    const uintptr_t first = (uintptr_t)sample_at(pixels, rect.x0, rect.y0, plane);
    const uintptr_t first_end = (uintptr_t)sample_at(pixels, rect.x1, rect.y0, plane);
    /* The first row that ends after they begin. */
    const size_t row = begin < first_end ? 0 : (begin - first_end) / pixels->stride + 1;
    return row < (size_t)pxl_rect_height(rect) && first + row * pixels->stride < end;
}

bool pxl_pixels_overlap(const struct pxl_pixels *a, struct pxl_rect rect,
                        const struct pxl_pixels *b)
{
    for (int y = rect.y0; a->data && b->data && y < rect.y1; y++)
        for (int i = 0; i < pxl_plane_count(a); i++)
            for (int j = 0; j < pxl_plane_count(b); j++)
                if (touches((uintptr_t)sample_at(a, rect.x0, y, i),
                            (uintptr_t)sample_at(a, rect.x1, y, i), b, j))
                    return true;
    return false;
}

const char *pxl_sample_name(enum pxl_sample sample)
{
    return sample == PXL_U8 ? "u8" : sample == PXL_U16 ? "u16" : "f32";
}
