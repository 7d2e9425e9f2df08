/* Integer arithmetic that a work-item does on one number at a time, and the CPU on eight. */
#ifndef PXL_BASE_INTS_MATHS_H
#define PXL_BASE_INTS_MATHS_H

#include "base/scalar.maths.h"

#ifdef __OPENCL_VERSION__
typedef int pxl_ints;
typedef float pxl_floats;
#define pxl_to_floats convert_float
#define pxl_bits_of as_int
#else
typedef int pxl_ints __attribute__((vector_size(32), aligned(4), may_alias));
typedef float pxl_floats __attribute__((vector_size(32), aligned(4), may_alias));
#define pxl_to_floats(v) __builtin_convertvector(v, pxl_floats)
#define pxl_bits_of(v) ((pxl_ints)(v))
#endif

/* A pxl_two holds two numbers of 16 bits, for x86 to weigh and add in one instruction. */
#if defined(__AVX2__) && !defined(__OPENCL_VERSION__)
#include <immintrin.h>
typedef __m256i pxl_two;
#define pxl_two_of(a, b) \
    _mm256_blend_epi16((__m256i)(a), _mm256_bslli_epi128((__m256i)(b), 2), 0xaa)
#define pxl_weigh(two, first, second) \
    ((pxl_ints)_mm256_madd_epi16(two, _mm256_set1_epi32((second)*65536 + (uint16_t)(first))))
#else
typedef struct {
    pxl_ints a, b;
} pxl_two;
#define pxl_two_of(a, b) ((pxl_two){a, b})
#define pxl_weigh(two, first, second) ((two).a * (first) + (two).b * (second))
#endif

#endif
