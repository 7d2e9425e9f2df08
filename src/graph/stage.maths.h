/* Stages: the per-pixel functions that operations are made of, written once for every device.
 *
 *     struct level { float black, gain; };
 *
 *     PXL_STAGE_WITH(level, 1, 1, 2)
 *     {
 *         out[0] = (in[0] - p->black) * p->gain;
 *     }
 *
 * defines `stage_level`, with one input, one output and a cost of about two arithmetic operations.
 * `p` points to a `struct level`, whose fields must all be 4 bytes wide; PXL_STAGE has no `p`.
 * Either may index `table`, an array of floats. A stage also runs on padding, so an index must be
 * in range for any input, NaN included. Select with `?:` between values that are already computed,
 * and put PXL_UNROLL on loops, or the CPU's build will not vectorise. Hand a struct within `*p` to
 * a function as an ARGUMENT_SPACE pointer, since copying it crashes Mesa's compiler. */
#ifndef PXL_GRAPH_STAGE_MATHS_H
#define PXL_GRAPH_STAGE_MATHS_H

#include "base/scalar.maths.h"

struct pxl_no_params {
    int unused;
};

#define PXL_STAGE(name, inputs, outputs, cost) \
    PXL_DEFINE_STAGE(name, struct pxl_no_params, 0, inputs, outputs, cost)

#define PXL_STAGE_WITH(name, inputs, outputs, cost) \
    PXL_DEFINE_STAGE(name, struct name, sizeof(struct name), inputs, outputs, cost)

#ifdef __OPENCL_VERSION__ /* the kernel defines where its arguments lie */
#define PXL_DEFINE_STAGE(name, params, params_size, inputs, outputs, cost)              \
    PXL_INLINE void name##_pixel(const float *in, float *out, ARGUMENT_SPACE params *p, \
                                 __global const float *table)
#else
#define ARGUMENT_SPACE const
#include "graph/stage.h"
#endif

#endif
