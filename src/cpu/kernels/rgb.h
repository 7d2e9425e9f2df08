/* An 8-bit pixel as one word: from and to packed RGB, and to floats. */
#ifndef PXL_CPU_KERNELS_RGB_H
#define PXL_CPU_KERNELS_RGB_H

#include "cpu/kernels/vector.h"
#include "graph/picture.maths.h"

PXL_INLINE void unpack_word(float v[4], uint32_t word, bool premultiplies)
{
    PXL_UNROLL
    for (int c = 0; c < 4; c++)
        v[c] = (float)(int)(word >> 8 * c & 0xff) * (1.0f / 255);
    if (premultiplies)
        premultiply_pixel(v, v, NULL, NULL);
}

/* A vector holds a third more bytes than the RGB pixels that it moves. */
PXL_INLINE bool vector_fits(ptrdiff_t pixels_left)
{
    return 3 * pixels_left >= (ptrdiff_t)sizeof(bytes);
}

#define TRIPLE(q, i) 16 * (q) + (i), 16 * (q) + (i) + 1, 16 * (q) + (i) + 2

PXL_INLINE bytes to_words(integers packed)
{
#define THREE_WORDS(q) 3 * (q), 3 * (q) + 1, 3 * (q) + 2, 3 * (q) + 3
#define SPREAD(q) \
    TRIPLE(q, 0), 16 * (q), TRIPLE(q, 3), 16 * (q), TRIPLE(q, 6), 16 * (q), TRIPLE(q, 9), 16 * (q)
    const bytes quads = (bytes)SHUFFLE(integers, packed, packed, EACH_QUAD(THREE_WORDS));
    return SHUFFLE(bytes, quads, quads, EACH_QUAD(SPREAD));
}

PXL_INLINE integers from_words(bytes words)
{
#define CLOSE_UP(q) TRIPLE(q, 0), TRIPLE(q, 4), TRIPLE(q, 8), TRIPLE(q, 12), TRIPLE(q, 0), 16 * (q)
#define FILLED_WORDS(q) 4 * (q), 4 * (q) + 1, 4 * (q) + 2
#define SPARE_WORD(q) 4 * (q) + 3
    const integers quads = (integers)SHUFFLE(bytes, words, words, EACH_QUAD(CLOSE_UP));
    return SHUFFLE(integers, quads, quads, EACH_QUAD(FILLED_WORDS), EACH_QUAD(SPARE_WORD));
}

#endif
