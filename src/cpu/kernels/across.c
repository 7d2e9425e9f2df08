/* Resampling along rows. Neighbouring outputs have different weights, so eight rows are turned on
 * their side: then one weight serves a whole vector. */
#include "cpu/kernels/vector.h"

typedef VECTOR_OF(int, 8) indices;

PXL_INLINE void transpose(eight v[8])
{
    eight pairs[8], quads[8];
    PXL_UNROLL
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = SHUFFLE(indices, v[i], v[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = SHUFFLE(indices, v[i], v[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    PXL_UNROLL
    for (int i = 0; i < 4; i++) {
        const int from = i / 2 * 4 + i % 2;
        quads[2 * i] = SHUFFLE(indices, pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        quads[2 * i + 1] =
            SHUFFLE(indices, pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    PXL_UNROLL
    for (int i = 0; i < 4; i++) {
        v[i] = SHUFFLE(indices, quads[i], quads[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        v[i + 4] = SHUFFLE(indices, quads[i], quads[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* Four neighbouring outputs, from `x` on. Those past the last repeat it, to stay inside the input.
 */
PXL_INLINE void sum_columns(eight *sums, const struct pxl_across *job, int x)
{
    const struct pxl_runs *runs = job->runs;
    const eight *columns[4];
    const float *weights[4];
    PXL_UNROLL
    for (int j = 0; j < 4; j++) {
        const int run = pxl_run_index(runs, job->out_x + PXL_MIN(x + j, job->out_count - 1));
        columns[j] = (const eight *)job->scratch + (runs->starts[run] - job->in_x);
        weights[j] = runs->weights + (ptrdiff_t)run * runs->taps;
        sums[j] = (eight){0};
    }
    for (ptrdiff_t k = 0; k < runs->taps; k++) {
        PXL_UNROLL
        for (int j = 0; j < 4; j++)
            sums[j] = add_eight(sums[j], weights[j][k], columns[j][k]);
    }
}

void KERNEL(across)(float *const *out, const float *const *in, const struct pxl_across *given)
{
    const struct pxl_runs runs = *given->runs;
    struct pxl_across job = *given;
    job.runs = &runs;
    eight v[8];
    for (int x = 0; x < job.in_count; x += 8) {
        PXL_UNROLL
        for (int i = 0; i < 8; i++)
            v[i] = *(const eight *)(in[i] + x);
        transpose(v);
        PXL_UNROLL
        for (int i = 0; i < 8; i++)
            ((eight *)job.scratch)[x + i] = v[i];
    }
    for (int x = 0; x < job.out_count; x += 8) {
        sum_columns(v, &job, x);
        sum_columns(v + 4, &job, x + 4);
        transpose(v);
        PXL_UNROLL
        for (int i = 0; i < 8; i++)
            *(eight *)(out[i] + x) = v[i];
    }
}
