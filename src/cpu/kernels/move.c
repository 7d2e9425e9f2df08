/* Turning and mirroring stored pixels. */
#include "cpu/kernels/collect.h"
#include "cpu/kernels/rgb.h"

PXL_INLINE integers reversed(integers words)
{
#define FROM_END(q) \
    WIDTH - 1 - 4 * (q), WIDTH - 2 - 4 * (q), WIDTH - 3 - 4 * (q), WIDTH - 4 - 4 * (q)
    return SHUFFLE(integers, words, words, EACH_QUAD(FROM_END));
}

/* A vector reaches past its RGB pixels, so this many at each end of a row are left out. */
enum { SPARE = WIDTH / 3 + 1 };

/* Mirrors as many pixels of 3 or 4 bytes as it can in vectors, and returns where they end. */
PXL_INLINE ptrdiff_t mirror(uint8_t *out, const uint8_t *first, ptrdiff_t size, int count)
{
    ptrdiff_t i = SPARE;
    for (; i + WIDTH + SPARE <= count; i += WIDTH) {
        const integers stored = *(const integers *)(first - (i + WIDTH - 1) * size);
        *(integers *)(out + i * size) =
            size == 4 ? reversed(stored) : from_words((bytes)reversed((integers)to_words(stored)));
    }
    return i;
}

void KERNEL(move)(uint8_t *out, const uint8_t *first, ptrdiff_t step, struct pxl_layout layout,
                  int count)
{
    const ptrdiff_t size = (ptrdiff_t)pxl_pixel_size(layout);
    if (step == size) {
        memcpy(out, first, (size_t)(count * step));
        return;
    }
    ptrdiff_t done = 0;
    if (step == -size && (size == 3 || size == 4) && count > SPARE) {
        collect(out, (struct places){first, .step = step}, layout, SPARE);
        done = size == 3 ? mirror(out, first, 3, count) : mirror(out, first, 4, count);
    }
    collect(out + done * size, (struct places){first + done * step, .step = step}, layout,
            count - (int)done);
}
