/* The vectors of the instruction set that PXL_ISA names, and this build's kernels. */
#ifndef PXL_CPU_KERNELS_VECTOR_H
#define PXL_CPU_KERNELS_VECTOR_H

#include "cpu/kernels.h"

#define PXL_JOIN_(a, b) a##_##b
#define PXL_JOIN(a, b) PXL_JOIN_(a, b)
#define KERNEL(name) PXL_JOIN(pxl_##name, PXL_ISA)

pxl_unpack_fn KERNEL(unpack);
pxl_pack_fn KERNEL(pack);
pxl_fold_fn KERNEL(fold);
pxl_sum_four_fn KERNEL(sum_four);
pxl_across_fn KERNEL(across);
pxl_sample_fn KERNEL(sample);
pxl_tally_fn KERNEL(tally);

#if defined(__AVX512F__)
#define WIDTH 16
#elif defined(__AVX2__)
#define WIDTH 8
#else
#define WIDTH 4
#endif

/* All of these may lie at any address. */
#define VECTOR_OF(type, count) \
    type __attribute__((vector_size((count) * sizeof(type)), aligned(1), may_alias))
typedef VECTOR_OF(float, WIDTH) vector;
typedef VECTOR_OF(float, 8) eight;
typedef VECTOR_OF(float, 4) four;
typedef VECTOR_OF(uint8_t, 16) bytes16;

#ifdef __clang__
#define SHUFFLE(index_type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(index_type, a, b, ...) __builtin_shuffle(a, b, (index_type){__VA_ARGS__})
#endif

/* sum + weight * v, rounded once. */
#ifdef __AVX2__
#include <immintrin.h>
#define add_four(sum, weight, v) _mm_fmadd_ps(_mm_set1_ps(weight), v, sum)
#define add_eight(sum, weight, v) _mm256_fmadd_ps(_mm256_set1_ps(weight), v, sum)
#else
#ifdef __ARM_NEON
#include <arm_neon.h>
#define add_four(sum, weight, v) vfmaq_n_f32(sum, v, weight)
#else
#define add_four(sum, weight, v) ADD_EACH(four, 4, sum, weight, v)
#endif
#define add_eight(sum, weight, v) ADD_EACH(eight, 8, sum, weight, v)
#define ADD_EACH(type, count, sum, weight, v)             \
    __extension__({                                       \
        type sum_ = (sum);                                \
        const type v_ = (v);                              \
        PXL_UNROLL                                        \
        for (int i_ = 0; i_ < (count); i_++)              \
            sum_[i_] = pxl_fma(weight, v_[i_], sum_[i_]); \
        sum_;                                             \
    })
#endif

#if WIDTH == 16
#define add_vector(sum, weight, v) _mm512_fmadd_ps(_mm512_set1_ps(weight), v, sum)
#elif WIDTH == 8
#define add_vector add_eight
#else
#define add_vector add_four
#endif

#endif
