/* What PXL_STAGE makes of a stage in C: a descriptor, and a vectorised loop per instruction set. */
#ifndef PXL_GRAPH_STAGE_H
#define PXL_GRAPH_STAGE_H

#include <string.h>

#include "base/common.h"
#include "base/isa.h"

/* The most inputs or outputs of a stage, and the most outputs of a node. */
enum { PXL_MAX_LANES = 64 };

/* Runs a stage over planes of `count` floats, a multiple of PXL_PADDING. An output may be the same
 * plane as an input. */
typedef void pxl_stage_loop(const float *const *in, float *const *out, const void *params,
                            const float *table, int count);

struct pxl_stage {
    const char *name;
    const char *file; /* where OpenCL finds its source */
    int inputs, outputs, cost;
    size_t params_size;
    pxl_stage_loop *loops[PXL_ISA_COUNT];
};

#define PXL_STAGE_FUNCTION(name, params)                                  \
    PXL_INLINE void name##_pixel(const float *in, float *out,             \
                                 const params *p __attribute__((unused)), \
                                 const float *table __attribute__((unused)))

/* Pointers and parameters are copied first, so that the compiler knows that no store changes them.
 */
#define PXL_STAGE_LOOP(target, loop, name, params, params_size, inputs, outputs)                 \
    target static inline void loop(const float *const *in, float *const *out, const void *given, \
                                   const float *table, int count)                                \
    {                                                                                            \
        const float *from[inputs];                                                               \
        float *to[outputs];                                                                      \
        params p;                                                                                \
        memset(&p, 0, sizeof p);                                                                 \
        if ((params_size) != 0)                                                                  \
            p = *(const params *)given;                                                          \
        PXL_UNROLL                                                                               \
        for (int k = 0; k < (inputs); k++)                                                       \
            from[k] = in[k];                                                                     \
        PXL_UNROLL                                                                               \
        for (int k = 0; k < (outputs); k++)                                                      \
            to[k] = out[k];                                                                      \
        const ptrdiff_t padded = count & -PXL_PADDING;                                           \
        PXL_INDEPENDENT                                                                          \
        for (ptrdiff_t i = 0; i < padded; i++) {                                                 \
            float a[inputs], b[outputs];                                                         \
            PXL_UNROLL                                                                           \
            for (int k = 0; k < (inputs); k++)                                                   \
                a[k] = from[k][i];                                                               \
            name##_pixel(a, b, &p, table);                                                       \
            PXL_UNROLL                                                                           \
            for (int k = 0; k < (outputs); k++)                                                  \
                to[k][i] = b[k];                                                                 \
        }                                                                                        \
    }

#ifdef __x86_64__
#define PXL_STAGE_LOOPS(name, ...)                                  \
    PXL_STAGE_LOOP(, name##_baseline, name, __VA_ARGS__)            \
    PXL_STAGE_LOOP(PXL_TARGET_AVX2, name##_avx2, name, __VA_ARGS__) \
    PXL_STAGE_LOOP(PXL_TARGET_AVX512, name##_avx512, name, __VA_ARGS__)
#define PXL_STAGE_LOOP_NAMES(name) name##_baseline, name##_avx2, name##_avx512
#else
#define PXL_STAGE_LOOPS(name, ...) PXL_STAGE_LOOP(, name##_baseline, name, __VA_ARGS__)
#define PXL_STAGE_LOOP_NAMES(name) name##_baseline
#endif

#define PXL_DEFINE_STAGE(name, params, params_size, inputs, outputs, cost)                  \
    PXL_STAGE_FUNCTION(name, params);                                                       \
    PXL_STAGE_LOOPS(name, params, params_size, inputs, outputs)                             \
    __attribute__((unused)) static const struct pxl_stage stage_##name = {                  \
        #name, __FILE__, inputs, outputs, cost, params_size, {PXL_STAGE_LOOP_NAMES(name)}}; \
    PXL_STAGE_FUNCTION(name, params)

#endif
