/* JPEG's transforms and colours, in the integers that libjpeg-turbo's give. A work-item runs them
 * on one number at a time, and the CPU on eight. */
#ifndef PXL_CODECS_JPEG_SAMPLES_MATHS_H
#define PXL_CODECS_JPEG_SAMPLES_MATHS_H

#include "base/ints.maths.h"
#include "codecs/jpeg/frame.maths.h"

/* Transforms. Each is done on a line of eight numbers, `step` apart, with weights in units of
 * 2^-13. */

/* The weights between the odd frequencies and a line's differences, which serve both ways. */
PXL_INLINE void pxl_jpeg_odd_part(pxl_ints a, pxl_ints b, pxl_ints c, pxl_ints d, pxl_ints *out)
{
    const pxl_two low = pxl_two_of(a, b), high = pxl_two_of(c, d);
    out[0] = pxl_weigh(low, 11363, 9633) + pxl_weigh(high, 6437, 2260);
    out[1] = pxl_weigh(low, 9633, -2259) + pxl_weigh(high, -11362, -6436);
    out[2] = pxl_weigh(low, 6437, -11362) + pxl_weigh(high, 2261, 9633);
    out[3] = pxl_weigh(low, 2260, -6436) + pxl_weigh(high, 9633, -11363);
}

/* The same for the frequencies 2 and 6. */
PXL_INLINE void pxl_jpeg_even_part(pxl_ints a, pxl_ints b, pxl_ints *out)
{
    const pxl_two both = pxl_two_of(a, b);
    out[0] = pxl_weigh(both, 10703, 4433);
    out[1] = pxl_weigh(both, 4433, -10704);
}

/* Eight frequencies become `side` samples, which is 8, 4 or 2. Columns come first, and then
 * `is_last` rows, whose results are code values but for clamping. */
PXL_INLINE void pxl_jpeg_inverse_line(pxl_ints *v, int step, int side, bool is_last)
{
    const int scale = side == 8 ? 0 : side == 4 ? 1 : 2, shift = (is_last ? 18 : 11) + scale;
    const pxl_ints mean = v[0] * (8192 << scale) + ((is_last ? 257 : 1) << (shift - 1));
    const pxl_ints f1 = v[step], f2 = v[2 * step], f3 = v[3 * step], f4 = v[4 * step],
                   f5 = v[5 * step], f6 = v[6 * step], f7 = v[7 * step];
    pxl_ints even[4] = {mean}, odd[4];
    if (side == 8) {
        pxl_ints turned[2];
        pxl_jpeg_even_part(f2, f6, turned);
        even[0] = mean + f4 * 8192 + turned[0];
        even[1] = mean - f4 * 8192 + turned[1];
        even[2] = mean - f4 * 8192 - turned[1];
        even[3] = mean + f4 * 8192 - turned[0];
        pxl_jpeg_odd_part(f1, f3, f5, f7, odd);
    } else if (side == 4) {
        const pxl_two middle = pxl_two_of(f2, f6), low = pxl_two_of(f1, f3),
                      high = pxl_two_of(f5, f7);
        even[0] = mean + pxl_weigh(middle, 15137, -6270);
        even[1] = mean - pxl_weigh(middle, 15137, -6270);
        odd[0] = pxl_weigh(low, 20995, 7373) + pxl_weigh(high, -4926, -4176);
        odd[1] = pxl_weigh(low, 8697, -17799) + pxl_weigh(high, 11893, -1730);
    } else {
        odd[0] = pxl_weigh(pxl_two_of(f1, f3), 29692, -10426) +
                 pxl_weigh(pxl_two_of(f5, f7), 6967, -5906);
    }
    PXL_UNROLL
    for (int i = 0; i < side / 2; i++) {
        v[i * step] = (even[i] + odd[i]) >> shift;
        v[(side - 1 - i) * step] = (even[i] - odd[i]) >> shift;
    }
}

/* The one sample that a block shrinks to. */
PXL_INLINE int pxl_jpeg_inverse_mean(int dc)
{
    return 128 + ((dc + 4) >> 3);
}

/* No real picture gives coefficients, or columns, beyond these. libjpeg-turbo overflows there, in
 * ways that depend on the processor, so it is left to decode such a file. */
enum { PXL_JPEG_COEFFICIENT_BITS = 12, PXL_JPEG_COLUMN_BITS = 15 };

/* Below 2^bits if a number of that many bits and a sign holds `v`, and so also if many are ORed. */
#define PXL_JPEG_EXTENT(v, bits) ((v) + (1 << ((bits)-1)))

/* Samples less 128 become eight times their frequencies. Rows come first, and then `is_last`
 * columns. */
PXL_INLINE void pxl_jpeg_forward_line(pxl_ints *v, int step, bool is_last)
{
    const int shift = is_last ? 15 : 11, rounder = 1 << (shift - 1);
    pxl_ints sums[4], odd[4], turned[2];
    PXL_UNROLL
    for (int i = 0; i < 4; i++) {
        sums[i] = v[i * step] + v[(7 - i) * step];
        odd[i] = v[i * step] - v[(7 - i) * step];
    }
    pxl_jpeg_odd_part(odd[0], odd[1], odd[2], odd[3], odd);
    pxl_jpeg_even_part(sums[0] - sums[3], sums[1] - sums[2], turned);
    const pxl_ints outer = sums[0] + sums[3], inner = sums[1] + sums[2];
    v[0] = is_last ? (outer + inner + 2) >> 2 : (outer + inner) * 4;
    v[4 * step] = is_last ? (outer - inner + 2) >> 2 : (outer - inner) * 4;
    v[2 * step] = (turned[0] + rounder) >> shift;
    v[6 * step] = (turned[1] + rounder) >> shift;
    PXL_UNROLL
    for (int i = 0; i < 4; i++)
        v[(2 * i + 1) * step] = (odd[i] + rounder) >> shift;
}

/* A frequency in steps, with halves rounded away from zero. `inverse` is a shade over 1 / (8 step):
 * enough to tip a half, and too little to carry anything else across one. */
PXL_INLINE pxl_ints pxl_jpeg_quantize(pxl_ints frequency, pxl_floats inverse)
{
    return pxl_bits_of(pxl_to_floats(frequency) * inverse + 1.5f * PXL_ROUNDER) - 0x4b400000;
}

/* Colours */

/* `chroma` has 128 taken from it, and `rgb` is yet to be clamped. For every sample, red's and
 * blue's weights round as libjpeg's 91881 and 116130 in 2^16 do. */
PXL_INLINE void pxl_jpeg_to_rgb(pxl_ints luma, pxl_two chroma, pxl_ints *rgb)
{
    rgb[0] = luma + ((pxl_weigh(chroma, 0, 22971) + 8192) >> 14);
    rgb[1] = luma + ((pxl_weigh(chroma, -11277, -23401) + 16384) >> 15);
    rgb[2] = luma + ((pxl_weigh(chroma, 29033, 0) + 8192) >> 14);
}

/* All of `ycc` has 128 taken from it. The weights are applied to differences from green, which
 * gives the same sums with fewer products. */
PXL_INLINE void pxl_jpeg_from_rgb(const pxl_ints *rgb, pxl_ints *ycc)
{
    const pxl_two from_green = pxl_two_of(rgb[1] - rgb[0], rgb[1] - rgb[2]);
    ycc[0] = rgb[1] + ((pxl_weigh(from_green, -19595, -7471) + (32768 - (128 << 16))) >> 16);
    ycc[1] = (pxl_weigh(from_green, 11059, -32768) + 32767) >> 16;
    ycc[2] = (pxl_weigh(from_green, -32768, 5329) + 32767) >> 16;
}

#endif
