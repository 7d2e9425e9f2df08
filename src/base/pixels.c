#include "base/pixels.h"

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

void pxl_pixels_copy(const struct pxl_pixels *to, const struct pxl_pixels *from,
                     struct pxl_rect rect)
{
    const size_t row_size = (size_t)pxl_rect_width(rect) * pxl_pixel_size(to->layout);
    for (int y = rect.y0; y < rect.y1; y++)
        memcpy(pxl_pixel_at(to, rect.x0, y), pxl_pixel_at(from, rect.x0, y), row_size);
}

bool pxl_pixels_overlap(const struct pxl_pixels *a, struct pxl_rect rect,
                        const struct pxl_pixels *b)
{
    const uintptr_t first = (uintptr_t)b->data;
    const uintptr_t first_end = (uintptr_t)pxl_pixel_at(b, b->rect.x1, b->rect.y0);
    for (int y = rect.y0; y < rect.y1; y++) {
        const uintptr_t begin = (uintptr_t)pxl_pixel_at(a, rect.x0, y);
        const uintptr_t end = (uintptr_t)pxl_pixel_at(a, rect.x1, y);
        /* The first row of `b` that ends after this one begins. */
        const size_t row = begin < first_end ? 0 : (begin - first_end) / b->stride + 1;
        if (row >= (size_t)pxl_rect_height(b->rect))
            break;
        if (first + row * b->stride < end)
            return true;
    }
    return false;
}

const char *pxl_sample_name(enum pxl_sample sample)
{
    return sample == PXL_U8 ? "u8" : sample == PXL_U16 ? "u16" : "f32";
}
