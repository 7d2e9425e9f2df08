/* PNG's row filters, which predict a byte from its neighbours: `a` to the left, `b` above, and `c`
 * above `a`. */
#include <stdlib.h>
#include <string.h>

#include "base/isa.h"
#include "codecs/png/format.h"

#define INLINE static inline __attribute__((always_inline))

/* Filtering reads only the original rows, so plain loops over bytes vectorise. */

INLINE uint8_t distance(uint8_t x, uint8_t y)
{
    return (uint8_t)(PXL_MAX(x, y) - PXL_MIN(x, y));
}

INLINE uint8_t paeth(uint8_t a, uint8_t b, uint8_t c)
{
    const uint8_t to_a = distance(b, c), to_b = distance(a, c);
    /* With `a` and `b` on one side of it, `c` is never the nearest. */
    const uint8_t to_c = (a < c) == (b < c) ? UINT8_MAX : distance(to_a, to_b);
    const uint8_t other = to_b <= to_c ? b : c, to_other = PXL_MIN(to_b, to_c);
    return to_a <= to_other ? a : other;
}

INLINE uint8_t residual(enum pxl_png_filter filter, const uint8_t *at, const uint8_t *above,
                        size_t pixel)
{
    const uint8_t a = *(at - pixel), b = *above, c = *(above - pixel);
    const uint8_t predictions[] = {0, a, b, (uint8_t)(((a + b + 1) >> 1) - ((a ^ b) & 1)),
                                   paeth(a, b, c)};
    return (uint8_t)(*at - predictions[filter]);
}

/* The sum of the residuals' magnitudes, which is how libpng too judges a filter. */
INLINE unsigned cost(enum pxl_png_filter filter, const uint8_t *row, const uint8_t *above,
                     size_t size, size_t pixel)
{
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += (unsigned)abs((residual(filter, row + i, above + i, pixel) ^ 0x80) - 0x80);
    return sum;
}

INLINE void apply(enum pxl_png_filter filter, uint8_t *restrict filtered, const uint8_t *row,
                  const uint8_t *above, size_t size, size_t pixel)
{
    for (size_t i = 0; i < size; i++)
        filtered[i] = residual(filter, row + i, above + i, pixel);
}

INLINE void filter_row(uint8_t *filtered, const uint8_t *row, const uint8_t *above, size_t size,
                       size_t pixel, enum pxl_png_filter best)
{
    unsigned costs[PXL_PNG_FILTER_COUNT] = {0};
    if (best == PXL_PNG_ANY) {
#pragma GCC unroll 5
        for (enum pxl_png_filter filter = PXL_PNG_NONE; filter <= PXL_PNG_PAETH; filter++)
            costs[filter] = cost(filter, row, above, size, pixel);
        best = PXL_PNG_NONE;
        for (enum pxl_png_filter filter = PXL_PNG_SUB; filter <= PXL_PNG_PAETH; filter++)
            best = costs[filter] < costs[best] ? filter : best;
    }
    filtered[0] = (uint8_t)best;
    /* Each call has a constant filter, for which its loop is specialised. */
    if (best == PXL_PNG_PAETH)
        apply(PXL_PNG_PAETH, filtered + 1, row, above, size, pixel);
    else if (best == PXL_PNG_UP)
        apply(PXL_PNG_UP, filtered + 1, row, above, size, pixel);
    else if (best == PXL_PNG_SUB)
        apply(PXL_PNG_SUB, filtered + 1, row, above, size, pixel);
    else if (best == PXL_PNG_AVERAGE)
        apply(PXL_PNG_AVERAGE, filtered + 1, row, above, size, pixel);
    else
        memcpy(filtered + 1, row, size);
}

/* Unfiltering needs each pixel before the next, so its vectors hold the bytes of one pixel. */

enum { LANES = 8, RUN_BYTES = 24 /* a whole number of pixels of any size */ };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a lane's low byte comes first");

typedef uint8_t bytes __attribute__((vector_size(2 * LANES)));
typedef int16_t lanes __attribute__((vector_size(2 * LANES)));
typedef uint64_t halves __attribute__((vector_size(2 * LANES)));

INLINE uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

INLINE lanes load(const uint8_t *at)
{
    return (lanes)__builtin_shufflevector((bytes)(halves){word_at(at)}, (bytes){0}, 0, 16, 1, 17, 2,
                                          18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

INLINE void store(uint8_t *at, lanes v)
{
    const bytes low = __builtin_shufflevector((bytes)v, (bytes)v, 0, 2, 4, 6, 8, 10, 12, 14, 0, 2,
                                              4, 6, 8, 10, 12, 14);
    memcpy(at, &low, LANES);
}

INLINE lanes choose(lanes mask, lanes if_set, lanes if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

INLINE lanes predict(enum pxl_png_filter filter, lanes a, lanes b, lanes c)
{
    if (filter != PXL_PNG_PAETH)
        return filter == PXL_PNG_SUB ? a : (a + b) >> 1;
    /* The three distances, compared with fewer steps that wait on `a`. */
    const lanes threshold = 3 * c - b - a, a_is_higher = a > b;
    const lanes low = choose(a_is_higher, b, a), high = choose(a_is_higher, a, b);
    return choose(threshold > low, choose(high > threshold, c, low), high);
}

INLINE void undo(enum pxl_png_filter filter, uint8_t *row, const uint8_t *filtered,
                 const uint8_t *above, size_t size, size_t pixel)
{
    const halves first_bytes = {pixel < 8 ? ((uint64_t)1 << 8 * pixel) - 1 : UINT64_MAX};
    const halves used = (halves)load((const uint8_t *)&first_bytes);
    lanes a = {0}, c = {0};
    for (size_t run = 0; run < size; run += RUN_BYTES) {
        /* Most of a drawing or screenshot repeats the row above, which Paeth's filter then keeps
         * predicting for as long as the residuals are zero. */
        const halves differs = (halves)(a ^ c) & used;
        if (filter == PXL_PNG_PAETH && !(word_at(filtered + run) | word_at(filtered + run + 8) |
                                         word_at(filtered + run + 16) | differs[0] | differs[1])) {
            memcpy(row + run, above + run, RUN_BYTES);
            a = c = load(above + run + RUN_BYTES - pixel);
            continue;
        }
        for (size_t i = run; i < run + RUN_BYTES; i += pixel) {
            const lanes b = load(above + i);
            a = (lanes)((bytes)predict(filter, a, b, c) + (bytes)load(filtered + i));
            c = b;
            store(row + i, a);
        }
    }
}

INLINE void unfilter_row(uint8_t *restrict row, const uint8_t *filtered, const uint8_t *above,
                         size_t size, size_t pixel)
{
    switch (*filtered++) {
    case PXL_PNG_NONE:
        memcpy(row, filtered, size);
        break;
    case PXL_PNG_SUB:
        undo(PXL_PNG_SUB, row, filtered, above, size, pixel);
        break;
    case PXL_PNG_UP:
        for (size_t i = 0; i < size; i++)
            row[i] = (uint8_t)(filtered[i] + above[i]);
        break;
    case PXL_PNG_AVERAGE:
        undo(PXL_PNG_AVERAGE, row, filtered, above, size, pixel);
        break;
    case PXL_PNG_PAETH:
        undo(PXL_PNG_PAETH, row, filtered, above, size, pixel);
        break;
    }
}

#ifdef __x86_64__
#define WIDE PXL_TARGET_AVX2
#else
#define WIDE
#endif

/* Each is built again for the widest instructions that it gains from. */

WIDE static void filter_wide(uint8_t *filtered, const uint8_t *row, const uint8_t *above,
                             size_t size, size_t pixel, enum pxl_png_filter filter)
{
    filter_row(filtered, row, above, size, pixel, filter);
}

void pxl_png_filter(uint8_t *filtered, const uint8_t *row, const uint8_t *above, size_t size,
                    size_t pixel, enum pxl_png_filter filter)
{
    if (pxl_best_isa() >= PXL_ISA_AVX2)
        filter_wide(filtered, row, above, size, pixel, filter);
    else
        filter_row(filtered, row, above, size, pixel, filter);
}

WIDE static void unfilter_wide(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                               size_t size, size_t pixel)
{
    unfilter_row(row, filtered, above, size, pixel);
}

void pxl_png_unfilter(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                      size_t pixel)
{
    if (pxl_best_isa() >= PXL_ISA_AVX2)
        unfilter_wide(row, filtered, above, size, pixel);
    else
        unfilter_row(row, filtered, above, size, pixel);
}
