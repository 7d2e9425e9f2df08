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

/* Four neighbouring outputs, given their starts and the first one's weights. */
PXL_INLINE void sum_columns(eight *sums, const eight *columns, const int *starts,
                            const float *weights, ptrdiff_t taps)
{
    const eight *from[4];
    PXL_UNROLL
    for (int j = 0; j < 4; j++) {
        from[j] = columns + starts[j];
        sums[j] = (eight){0};
    }
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < taps; k++) {
        PXL_UNROLL
        for (int j = 0; j < 4; j++)
            sums[j] = add_eight(sums[j], weights[j * taps + k], from[j][k]);
    }
}

PXL_INLINE void store_rows(float *const *out, int x, eight v[8])
{
    transpose(v);
    PXL_UNROLL
    for (int i = 0; i < 8; i++)
        *(eight *)(out[i] + x) = v[i];
}

/* Eight outputs at a time, for as long as each has a run of its own. Returns where it stopped. */
PXL_INLINE int sum_blocks(float *const *out, const struct pxl_across *job, int x, int taps)
{
    const struct pxl_runs runs = *job->runs;
    const eight *columns = (const eight *)job->scratch - job->in_x;
    const int first_run = job->out_x - runs.origin,
              end = PXL_MIN(job->out_count, runs.length - first_run);
    for (; x + first_run >= 0 && x + 8 <= end; x += 8) {
        const ptrdiff_t run = first_run + x;
        eight v[8];
        sum_columns(v, columns, runs.starts + run, runs.weights + run * taps, taps);
        sum_columns(v + 4, columns, runs.starts + run + 4, runs.weights + (run + 4) * taps, taps);
        store_rows(out, x, v);
    }
    return x;
}

static void sum_single(float *const *out, const struct pxl_across *job, int x)
{
    const struct pxl_runs *runs = job->runs;
    const ptrdiff_t run = pxl_run_index(runs, job->out_x + x);
    const eight *from = (const eight *)job->scratch + (runs->starts[run] - job->in_x);
    eight sum = {0};
    for (int k = 0; k < runs->taps; k++)
        sum = add_eight(sum, runs->weights[run * runs->taps + k], from[k]);
    for (int i = 0; i < 8; i++)
        out[i][x] = sum[i];
}

void KERNEL(across)(float *const *out, const float *const *in, const struct pxl_across *job)
{
    eight *columns = (eight *)job->scratch;
    for (int x = 0, count = job->in_count; x < count; x += 8) {
        eight v[8];
        PXL_UNROLL
        for (int i = 0; i < 8; i++)
            v[i] = *(const eight *)(in[i] + x);
        transpose(v);
        PXL_UNROLL
        for (int i = 0; i < 8; i++)
            columns[x + i] = v[i];
    }
    /* Every cubic enlargement has four taps, too few to hide a loop's own cost. */
    const int taps = job->runs->taps;
    for (int x = 0; x < job->out_count; x++) {
        x = taps == 4 ? sum_blocks(out, job, x, 4) : sum_blocks(out, job, x, taps);
        if (x < job->out_count)
            sum_single(out, job, x);
    }
}
