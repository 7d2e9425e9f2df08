/* A scan's bytes as they are stored, to those that are walked. */
#include "codecs/jpeg/kernels/names.h"

enum { STEP = 2 * sizeof(bytes32) };

/* Copies STEP bytes, and returns how many come before the first that is all ones. */
PXL_INLINE size_t copy_plain(const uint8_t *from, uint8_t *to)
{
#ifdef __AVX2__
    uint64_t ones = 0;
    EACH (i, 2) {
        const bytes32 v = ((const bytes32 *)from)[i];
        ((bytes32 *)to)[i] = v;
        ones |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(v == 0xff)) << 32 * i;
    }
    return ones ? (size_t)__builtin_ctzll(ones) : STEP;
#else
    memcpy(to, from, STEP);
    const uint8_t *ones = memchr(from, 0xff, STEP);
    return ones ? (size_t)(ones - from) : STEP;
#endif
}

size_t KERNEL(jpeg_unstuff)(struct pxl_blob *given, uint8_t *start)
{
    uint8_t *from = given->bytes, *to = start;
    const uint8_t *end = from + given->size;
    while (end - from > STEP + 2) {
        const size_t plain = copy_plain(from, to);
        if (plain == STEP) { /* a branch, so that the next load need not wait for this one */
            from += STEP;
            to += STEP;
            continue;
        }
        from += plain;
        to += plain;
        if (from[1] != 0 || from[2] == 0xff)
            break;
        from += 2;
        to++;
    }
    *given = (struct pxl_blob){from, (size_t)(end - from)};
    return (size_t)(to - start);
}
