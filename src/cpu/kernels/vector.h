/* The vectors of the instruction set that PXL_ISA names, and this build's kernels. */
#ifndef PXL_CPU_KERNELS_VECTOR_H
#define PXL_CPU_KERNELS_VECTOR_H

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "base/simd.h"
#include "cpu/kernels.h"

pxl_unpack_fn KERNEL(unpack);
pxl_pack_fn KERNEL(pack);
pxl_unpack_premultiplied_fn KERNEL(unpack_premultiplied);
pxl_pack_premultiplied_fn KERNEL(pack_premultiplied);
pxl_fold_fn KERNEL(fold);
pxl_sum_along_fn KERNEL(sum_along);
pxl_sum_four_fn KERNEL(sum_four);
pxl_dense_fn KERNEL(dense);
pxl_pairs_down_fn KERNEL(pairs_down);
pxl_pairs_along_fn KERNEL(pairs_along);
pxl_across_fn KERNEL(across);
pxl_sample_fn KERNEL(sample);
pxl_add_fn KERNEL(add);
pxl_position_fn KERNEL(position);
pxl_stride_fn KERNEL(stride);
pxl_tally_fn KERNEL(tally);
pxl_move_fn KERNEL(move);
pxl_look_up_fn KERNEL(look_up);
pxl_fold_bytes_fn KERNEL(fold_bytes);
pxl_median_bytes_fn KERNEL(median_bytes);
pxl_sample_square_fn KERNEL(sample_square);

#if defined(__AVX512F__)
#define WIDTH 16
#elif defined(__AVX2__)
#define WIDTH 8
#else
#define WIDTH 4
#endif

typedef VECTOR_OF(float, WIDTH) vector;
typedef VECTOR_OF(float, 8) eight;

typedef VECTOR_OF(int32_t, WIDTH) integers;
typedef VECTOR_OF(uint8_t, 4 * WIDTH) bytes;

/* Lists a shuffle's indices for each 16 bytes of a vector. Within those, shuffles are cheapest. */
#if WIDTH == 16
#define EACH_QUAD(INDICES) INDICES(0), INDICES(1), INDICES(2), INDICES(3)
#elif WIDTH == 8
#define EACH_QUAD(INDICES) INDICES(0), INDICES(1)
#else
#define EACH_QUAD(INDICES) INDICES(0)
#endif

/* If `b` lies four floats after `a` in a row, the vector that lies `by` after `a`. Loading it would
 * often straddle two cache lines, which costs double, and another part of the processor shuffles.
 */
PXL_INLINE vector between(vector a, vector b, int by)
{
#if WIDTH == 16 /* GCC would take a general shuffle, which needs two more registers */
#define ALIGNED(by) (vector) _mm512_alignr_epi8((__m512i)b, (__m512i)a, 4 * (by))
    return by == 0 ? a : by == 1 ? ALIGNED(1) : by == 2 ? ALIGNED(2) : ALIGNED(3);
#else
#define AFTER(q, i) (4 * (q) + ((i) < 4 ? (i) : (i)-4 + WIDTH))
#define BY_1(q) AFTER(q, 1), AFTER(q, 2), AFTER(q, 3), AFTER(q, 4)
#define BY_2(q) AFTER(q, 2), AFTER(q, 3), AFTER(q, 4), AFTER(q, 5)
#define BY_3(q) AFTER(q, 3), AFTER(q, 4), AFTER(q, 5), AFTER(q, 6)
    return by == 0   ? a
           : by == 1 ? SHUFFLE(integers, a, b, EACH_QUAD(BY_1))
           : by == 2 ? SHUFFLE(integers, a, b, EACH_QUAD(BY_2))
                     : SHUFFLE(integers, a, b, EACH_QUAD(BY_3));
#endif
}

/* A load into a register. x86 compilers would rather repeat it in each instruction that uses it. */
PXL_INLINE vector load_once(const float *from)
{
    vector v = *(const vector *)from;
#ifdef __AVX2__
    __asm__("" : "+v"(v));
#endif
    return v;
}

/* a * b + c, rounded once. */
#ifdef __AVX2__
#define fma_eight _mm256_fmadd_ps
#else
#define FMA_EACH(name, type)                                  \
    PXL_INLINE type name(type a, type b, type c)              \
    {                                                         \
        PXL_UNROLL                                            \
        for (size_t i = 0; i < sizeof c / sizeof(float); i++) \
            c[i] = pxl_fma(a[i], b[i], c[i]);                 \
        return c;                                             \
    }
FMA_EACH(fma_eight, eight)
#endif

#if WIDTH == 16
#define fma_vector _mm512_fmadd_ps
#elif WIDTH == 8
#define fma_vector fma_eight
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#define fma_vector(a, b, c) vfmaq_f32(c, a, b)
#else
FMA_EACH(fma_vector, vector)
#endif

/* A float in every element. Taking zero away changes none, not even a negative zero. */
#define ALL(type, number) ((number) - (type){0})

/* sum + weight * v */
#define add_vector(sum, weight, v) fma_vector(ALL(vector, weight), v, sum)
#define add_eight(sum, weight, v) fma_eight(ALL(eight, weight), v, sum)

#endif
