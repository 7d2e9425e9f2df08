/* The arithmetic that C and OpenCL C share. Like every *.maths.h file, it is compiled by both.
 *
 * Only operations that round exactly are used: add, subtract, multiply, divide, square root and
 * explicit fma. Minimum and maximum are comparisons, since fmin() leaves signed zeros open. That is
 * what makes every device give the same bits. */
#ifndef PXL_BASE_SCALAR_MATHS_H
#define PXL_BASE_SCALAR_MATHS_H

#ifdef __OPENCL_VERSION__

#pragma OPENCL FP_CONTRACT OFF

typedef uint uint32_t;

#define PXL_INLINE static inline __attribute__((always_inline))
#define PXL_GLOBAL __global
#define PXL_UNROLL _Pragma("unroll")

#define pxl_fma fma
#define pxl_sqrt sqrt
#define pxl_abs fabs
#define pxl_floor floor
#define pxl_rint rint
#define pxl_copysign copysign
#define pxl_bits as_uint
#define pxl_from_bits as_float

#else

#include <stdbool.h>
#include <stdint.h>

#define PXL_INLINE static inline __attribute__((always_inline))
#define PXL_GLOBAL
/* A stage vectorises only if its own loops are unrolled away. */
#define PXL_UNROLL _Pragma("GCC unroll 64")

#define pxl_fma __builtin_fmaf
#define pxl_sqrt __builtin_sqrtf
#define pxl_abs __builtin_fabsf
#define pxl_floor __builtin_floorf
#define pxl_rint __builtin_rintf
#define pxl_copysign __builtin_copysignf

union pxl_float_bits {
    float number;
    uint32_t bits;
};

PXL_INLINE uint32_t pxl_bits(float number)
{
    return (union pxl_float_bits){.number = number}.bits;
}

PXL_INLINE float pxl_from_bits(uint32_t bits)
{
    return (union pxl_float_bits){.bits = bits}.number;
}

#endif

#define PXL_PI 3.14159265f

/* Adding this to a number from 0 to 2^23 leaves the nearest integer in the low bits. */
#define PXL_ROUNDER 8388608.0f

/* GCC makes one x86 instruction of a minimum or maximum only if neither side is a constant, and
 * up to five otherwise. So a constant is hidden behind a zero that it cannot see. */
#if defined(__x86_64__) && !defined(__clang__)
extern const uint32_t pxl_unseen_zero __attribute__((visibility("hidden")));
#define PXL_UNSEEN(v) (__builtin_constant_p(v) ? pxl_from_bits(pxl_bits(v) | pxl_unseen_zero) : (v))
#else
#define PXL_UNSEEN(v) (v)
#endif

/* Both give `b` if `a` is NaN. */
PXL_INLINE float pxl_min(float a, float b)
{
    const float limit = PXL_UNSEEN(b);
    return a < limit ? a : limit;
}

PXL_INLINE float pxl_max(float a, float b)
{
    const float limit = PXL_UNSEEN(b);
    return a > limit ? a : limit;
}

PXL_INLINE float pxl_min3(float a, float b, float c)
{
    return pxl_min(a, pxl_min(b, c));
}

PXL_INLINE float pxl_max3(float a, float b, float c)
{
    return pxl_max(a, pxl_max(b, c));
}

/* The larger magnitude. Neither may be NaN; then a GPU's one instruction gives the same bits. */
PXL_INLINE float pxl_max_abs(float a, float b)
{
#ifdef __OPENCL_VERSION__
    return fmax(fabs(a), fabs(b));
#else
    return pxl_max(pxl_abs(a), pxl_abs(b));
#endif
}

/* NaN becomes `low`, so the result is safe to convert to an index. */
PXL_INLINE float pxl_clamp(float v, float low, float high)
{
    return pxl_min(pxl_max(v, low), high);
}

/* The same for a number that becomes an integer, where the sign of a zero cannot show. */
PXL_INLINE float pxl_clamp_position(float v, int low, int high)
{
#ifdef __OPENCL_VERSION__
    return fmin(fmax(v, (float)low), (float)high);
#else
    return pxl_clamp(v, (float)low, (float)high);
#endif
}

PXL_INLINE float pxl_saturate(float v)
{
#ifdef __OPENCL_VERSION__
    return fmin(fmax(v, 0.0f), 1.0f); /* free on a GPU; only the sign of a zero could differ */
#else
    return pxl_clamp(v, 0.0f, 1.0f);
#endif
}

PXL_INLINE float pxl_mix(float from, float to, float share)
{
    return pxl_fma(to - from, share, from);
}

/* 1 / v to within an ulp, or 0 where v is too small or too large to divide by. A guess from v's
 * bits is refined by fma, which is faster than dividing, and the same even on a device whose
 * division is not exact.
 */
PXL_INLINE float pxl_reciprocal(float v)
{
    const float guess = pxl_from_bits(0x7ef311c7u - pxl_bits(v));
    const float miss = pxl_fma(-v, guess, 1.0f);
    const float better = pxl_fma(guess, pxl_fma(miss, miss, miss), guess);
    const float inverse = pxl_fma(better, pxl_fma(-v, better, 1.0f), better);
    const bool in_range = (pxl_abs(v) > 1e-30f) & (pxl_abs(v) < 1e30f);
    return in_range ? inverse : 0.0f;
}

/* The code value nearest to v, from 0 to `full`, in the low 16 bits; the high ones are not zero. */
PXL_INLINE uint32_t pxl_quantize(float v, float full)
{
    return pxl_bits(pxl_fma(pxl_saturate(v), full, PXL_ROUNDER));
}

/* The nearest integer within +-2^24. */
PXL_INLINE int pxl_whole(float v)
{
    return (int)pxl_rint(pxl_clamp(v, -16777216.0f, 16777216.0f));
}

/* 2^v, to 2 ulp. It stays finite and normal: v is limited to +-125. */
PXL_INLINE float pxl_exp2(float v)
{
    const float limited = pxl_clamp(v, -125.0f, 125.0f);
    const float whole = pxl_rint(limited);
    const float t = limited - whole;
    float sum = 1.5252734e-5f; /* Taylor's series: ln(2)^k / k! */
    sum = pxl_fma(sum, t, 1.5403530e-4f);
    sum = pxl_fma(sum, t, 1.3333558e-3f);
    sum = pxl_fma(sum, t, 9.6181291e-3f);
    sum = pxl_fma(sum, t, 5.5504109e-2f);
    sum = pxl_fma(sum, t, 2.4022651e-1f);
    sum = pxl_fma(sum, t, 6.9314718e-1f);
    sum = pxl_fma(sum, t, 1.0f);
    return pxl_from_bits(pxl_bits(sum) + ((uint32_t)(int)whole << 23));
}

/* log2(v), with v raised to at least 1e-37. */
PXL_INLINE float pxl_log2(float v)
{
    /* Split v into 2^exponent times a mantissa from sqrt(1/2) to sqrt(2). */
    const uint32_t root_half = 0x3f3504f3u;
    const uint32_t bits = pxl_bits(pxl_max(v, 1e-37f)) + (0x3f800000u - root_half);
    const float exponent = (float)((int)(bits >> 23) - 127);
    const float mantissa = pxl_from_bits((bits & 0x007fffffu) + root_half);

    const float t = (mantissa - 1.0f) / (mantissa + 1.0f);
    const float square = t * t;
    float sum = 0.32059890f; /* the series of 2 atanh(t) / ln(2) */
    sum = pxl_fma(sum, square, 0.41219858f);
    sum = pxl_fma(sum, square, 0.57707802f);
    sum = pxl_fma(sum, square, 0.96179669f);
    sum = pxl_fma(sum, square, 2.88539008f);
    return pxl_fma(sum, t, exponent);
}

PXL_INLINE float pxl_exp(float v)
{
    return pxl_exp2(v * 1.44269504f);
}

PXL_INLINE float pxl_ln(float v)
{
    return pxl_log2(v) * 0.69314718f;
}

/* base^exponent, and 0 where the base is not positive. */
PXL_INLINE float pxl_pow(float base, float exponent)
{
    const float power = pxl_exp2(exponent * pxl_log2(base));
    return base > 1e-37f ? power : 0.0f;
}

/* sin(2 pi turns), to 2e-7. */
PXL_INLINE float pxl_sin_turns(float turns)
{
    const float near = turns - pxl_rint(turns);
    const float t = pxl_copysign(pxl_min(pxl_abs(near), 0.5f - pxl_abs(near)), near);
    const float square = t * t;
    float sum = 3.8199526f; /* Taylor's series: +-(2 pi)^k / k! */
    sum = pxl_fma(sum, square, -15.094643f);
    sum = pxl_fma(sum, square, 42.058694f);
    sum = pxl_fma(sum, square, -76.705860f);
    sum = pxl_fma(sum, square, 81.605249f);
    sum = pxl_fma(sum, square, -41.341702f);
    sum = pxl_fma(sum, square, 6.2831853f);
    return sum * t;
}

PXL_INLINE float pxl_cos_turns(float turns)
{
    return pxl_sin_turns(turns + 0.25f);
}

#endif
