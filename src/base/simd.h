/* For the files that are built once for each instruction set, which PXL_ISA names. */
#ifndef PXL_BASE_SIMD_H
#define PXL_BASE_SIMD_H

#define PXL_JOIN_(a, b) a##_##b
#define PXL_JOIN(a, b) PXL_JOIN_(a, b)
#define KERNEL(name) PXL_JOIN(pxl_##name, PXL_ISA)

/* It may lie at any address. */
#define VECTOR_OF(type, count) \
    type __attribute__((vector_size((count) * sizeof(type)), aligned(1), may_alias))

#ifdef __clang__
#define SHUFFLE(index_type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(index_type, a, b, ...) __builtin_shuffle(a, b, (index_type){__VA_ARGS__})
#endif

#endif
