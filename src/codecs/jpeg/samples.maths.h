/* JPEG's transforms and colours, in the integers that libjpeg-turbo's give. A work-item runs them
 * on one number at a time, and the CPU on eight. */
#ifndef PXL_CODECS_JPEG_SAMPLES_MATHS_H
#define PXL_CODECS_JPEG_SAMPLES_MATHS_H

#include "codecs/jpeg/frame.maths.h"

#ifdef __OPENCL_VERSION__
typedef int pxl_ints;
typedef float pxl_floats;
#define pxl_as_floats convert_float
#define pxl_as_ints convert_int
#else
typedef int pxl_ints __attribute__((vector_size(32), aligned(4), may_alias));
typedef float pxl_floats __attribute__((vector_size(32), aligned(4), may_alias));
#define pxl_as_floats(v) __builtin_convertvector(v, pxl_floats)
#define pxl_as_ints(v) __builtin_convertvector(v, pxl_ints)
#endif

/* Transforms. Each is done on a line of eight numbers, `step` apart, with weights in units of
 * 2^-13. */

/* The weights between the odd frequencies and a line's differences, which serve both ways. */
PXL_INLINE void pxl_jpeg_odd_part(pxl_ints a, pxl_ints b, pxl_ints c, pxl_ints d, pxl_ints *out)
{
    const pxl_ints all = (a + c + (b + d)) * 9633;
    const pxl_ints ad = (a + d) * -7373, bc = (b + c) * -20995;
    const pxl_ints ac = (a + c) * -3196 + all, bd = (b + d) * -16069 + all;
    out[0] = a * 12299 + ad + ac;
    out[1] = b * 25172 + bc + bd;
    out[2] = c * 16819 + bc + ac;
    out[3] = d * 2446 + ad + bd;
}

/* The same for the frequencies 2 and 6. */
PXL_INLINE void pxl_jpeg_even_part(pxl_ints a, pxl_ints b, pxl_ints *out)
{
    const pxl_ints both = (a + b) * 4433;
    out[0] = both + a * 6270;
    out[1] = both - b * 15137;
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
        even[0] = mean + (f2 * 15137 - f6 * 6270);
        even[1] = mean - (f2 * 15137 - f6 * 6270);
        odd[0] = f1 * 20995 + f3 * 7373 - f5 * 4926 - f7 * 4176;
        odd[1] = f1 * 8697 - f3 * 17799 + f5 * 11893 - f7 * 1730;
    } else {
        odd[0] = f1 * 29692 - f3 * 10426 + f5 * 6967 - f7 * 5906;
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

/* A frequency's magnitude in steps, with halves rounded up. `inverse` is 1 / (8 step). The sum is
 * kept a half from any multiple of the step, which is far more than floats are off by. */
PXL_INLINE pxl_ints pxl_jpeg_quantize(pxl_ints magnitude, pxl_floats inverse)
{
    return pxl_as_ints((pxl_as_floats(magnitude) + 0.5f) * inverse + 0.5f);
}

/* Colours */

/* `ycc` has 128 taken from its chroma. `rgb` is yet to be clamped. */
PXL_INLINE void pxl_jpeg_to_rgb(const pxl_ints *ycc, pxl_ints *rgb)
{
    rgb[0] = ycc[0] + ((ycc[2] * 91881 + 32768) >> 16);
    rgb[1] = ycc[0] + ((32768 - ycc[1] * 22554 - ycc[2] * 46802) >> 16);
    rgb[2] = ycc[0] + ((ycc[1] * 116130 + 32768) >> 16);
}

/* All of `ycc` has 128 taken from it. The weights are applied to differences from green, which
 * gives the same sums with fewer products. */
PXL_INLINE void pxl_jpeg_from_rgb(const pxl_ints *rgb, pxl_ints *ycc)
{
    const pxl_ints red = rgb[0] - rgb[1], blue = rgb[2] - rgb[1];
    ycc[0] = rgb[1] + ((red * 19595 + blue * 7471 + (32768 - (128 << 16))) >> 16);
    ycc[1] = (blue * 32768 - red * 11059 + 32767) >> 16;
    ycc[2] = (red * 32768 - blue * 5329 + 32767) >> 16;
}

#endif
