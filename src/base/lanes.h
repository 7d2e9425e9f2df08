/* Eight integers at a time, and the moves between their lanes, for files that are built for each
 * instruction set. */
#ifndef PXL_BASE_LANES_H
#define PXL_BASE_LANES_H

#include <string.h>

#include "base/common.h"
#include "base/ints.maths.h"
#include "base/simd.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "lanes and words are packed low byte first");

typedef VECTOR_OF(int16_t, 8) shorts;
typedef VECTOR_OF(uint8_t, 8) octet;
typedef VECTOR_OF(uint8_t, 32) bytes32;

#define EACH(i, count) \
    PXL_UNROLL         \
    for (int i = 0; i < (count); i++)
#define PICK(a, b, ...) SHUFFLE(pxl_ints, a, b, __VA_ARGS__)

/* Compilers take several instructions for what these take one. */
#ifdef __AVX2__
#define load_bytes(from) ((pxl_ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)(from))))
#define load_shorts(from) ((pxl_ints)_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)(from))))
#else
#define load_bytes(from) __builtin_convertvector(*(const octet *)(from), pxl_ints)
#define load_shorts(from) __builtin_convertvector(*(const shorts *)(from), pxl_ints)
#endif

PXL_INLINE bool is_zero(pxl_ints v)
{
#ifdef __AVX2__
    return _mm256_testz_si256((__m256i)v, (__m256i)v);
#else
    return !(v[0] | v[1] | v[2] | v[3] | v[4] | v[5] | v[6] | v[7]);
#endif
}

PXL_INLINE void transpose(pxl_ints v[8])
{
    pxl_ints pairs[8], quads[8];
    EACH (i, 4) {
        pairs[2 * i] = PICK(v[2 * i], v[2 * i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[2 * i + 1] = PICK(v[2 * i], v[2 * i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    EACH (i, 4) {
        const pxl_ints a = pairs[i / 2 * 4 + i % 2], b = pairs[i / 2 * 4 + i % 2 + 2];
        quads[2 * i] = PICK(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
        quads[2 * i + 1] = PICK(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
    }
    EACH (i, 4) {
        v[i] = PICK(quads[i], quads[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        v[i + 4] = PICK(quads[i], quads[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* Clamps four vectors to bytes. Each half holds four lanes of the first, then of the second, and so
 * on. */
PXL_INLINE bytes32 clamp_four(pxl_ints a, pxl_ints b, pxl_ints c, pxl_ints d)
{
#ifdef __AVX2__
    return (bytes32)_mm256_packus_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                        _mm256_packs_epi32((__m256i)c, (__m256i)d));
#else
    const pxl_ints all[4] = {a, b, c, d};
    int ordered[32];
    uint8_t clamped[32];
    EACH (i, 8)
        memcpy(ordered + 4 * i, (const int *)&all[i % 4] + i / 4 * 4, 4 * sizeof(int));
    for (int i = 0; i < 32; i++)
        clamped[i] = (uint8_t)PXL_CLAMP(ordered[i], 0, 255);
    return *(const bytes32 *)clamped;
#endif
}

/* Reorders the bytes of both halves alike. INDICES(first) lists those of one. */
#define PICK_BYTES(v, INDICES) SHUFFLE(bytes32, v, (bytes32){0}, INDICES(0), INDICES(16))

/* Four columns as clamp_four() leaves them become a word for each row. */
#define BY_ROWS(i)                                                                             \
    i, i + 4, i + 8, i + 12, i + 1, i + 5, i + 9, i + 13, i + 2, i + 6, i + 10, i + 14, i + 3, \
        i + 7, i + 11, i + 15

/* Clamps the first `side` columns of as many rows, which are lanes, and writes them as bytes. */
PXL_INLINE void store_columns(const pxl_ints v[8], int side, uint8_t *to, size_t stride)
{
    const pxl_ints left =
        (pxl_ints)PICK_BYTES(clamp_four(v[0], v[1], v[2 % side], v[3 % side]), BY_ROWS);
    if (side < 8) {
        EACH (y, side)
            memcpy(to + (size_t)y * stride, &(int){left[y]}, (size_t)side);
        return;
    }
    typedef VECTOR_OF(uint64_t, 4) rows;
    const pxl_ints right = (pxl_ints)PICK_BYTES(clamp_four(v[4], v[5], v[6], v[7]), BY_ROWS);
    const rows pairs[2] = {(rows)PICK(left, right, 0, 8, 1, 9, 4, 12, 5, 13),
                           (rows)PICK(left, right, 2, 10, 3, 11, 6, 14, 7, 15)};
    EACH (y, 8)
        memcpy(to + (size_t)y * stride, &(uint64_t){pairs[y / 2 % 2][y / 4 * 2 + y % 2]}, 8);
}

#endif
