/* Resampling along rows. Neighbouring outputs have different weights, so eight rows are turned on
 * their side: then one weight serves a whole vector. AVX-512's holds those of two lanes. */
#include "cpu/kernels/vector.h"

#if WIDTH == 16
enum { TOGETHER = 2 };
#define add_column add_vector
#define FROM(i) ((i) < 8 ? (i) : (i) + 8)
#define EACH_HALF(a, b, c, d, e, f, g, h)                                                \
    FROM(a), FROM(b), FROM(c), FROM(d), FROM(e), FROM(f), FROM(g), FROM(h), FROM(a) + 8, \
        FROM(b) + 8, FROM(c) + 8, FROM(d) + 8, FROM(e) + 8, FROM(f) + 8, FROM(g) + 8, FROM(h) + 8
#else
enum { TOGETHER = 1 };
#define add_column add_eight
#define EACH_HALF(...) __VA_ARGS__
#endif

typedef VECTOR_OF(float, 8 * TOGETHER) column;
typedef VECTOR_OF(int, 8 * TOGETHER) indices;

/* Shuffles each lane's eight floats alike. */
#define PICK(a, b, ...) SHUFFLE(indices, a, b, EACH_HALF(__VA_ARGS__))

PXL_INLINE column load_row(const float *const *in, int row, int x)
{
    const eight first = *(const eight *)(in[row] + x);
#if WIDTH == 16
    return _mm512_insertf32x8(_mm512_castps256_ps512(first), *(const eight *)(in[8 + row] + x), 1);
#else
    return first;
#endif
}

PXL_INLINE void store_row(float *const *out, int row, int x, column v)
{
#if WIDTH == 16
    *(eight *)(out[row] + x) = _mm512_castps512_ps256(v);
    *(eight *)(out[8 + row] + x) = _mm512_extractf32x8_ps(v, 1);
#else
    *(eight *)(out[row] + x) = v;
#endif
}

PXL_INLINE void transpose(column v[8])
{
    column pairs[8], quads[8];
    PXL_UNROLL
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = PICK(v[i], v[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = PICK(v[i], v[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    PXL_UNROLL
    for (int i = 0; i < 4; i++) {
        const int from = i / 2 * 4 + i % 2;
        quads[2 * i] = PICK(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        quads[2 * i + 1] = PICK(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    PXL_UNROLL
    for (int i = 0; i < 4; i++) {
        v[i] = PICK(quads[i], quads[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        v[i + 4] = PICK(quads[i], quads[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* Four neighbouring outputs, given their starts and the first one's weights. */
PXL_INLINE void sum_columns(column *sums, const column *columns, const int *starts,
                            const float *weights, ptrdiff_t taps)
{
    const column *from[4];
    PXL_UNROLL
    for (int j = 0; j < 4; j++) {
        from[j] = columns + starts[j];
        sums[j] = (column){0};
    }
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < taps; k++) {
        PXL_UNROLL
        for (int j = 0; j < 4; j++)
            sums[j] = add_column(sums[j], weights[j * taps + k], from[j][k]);
    }
}

PXL_INLINE void store_rows(float *const *out, int x, column v[8])
{
    transpose(v);
    PXL_UNROLL
    for (int i = 0; i < 8; i++)
        store_row(out, i, x, v[i]);
}

/* Eight outputs at a time, for as long as each has a run of its own. Returns where it stopped. */
PXL_INLINE int sum_blocks(float *const *out, const struct pxl_across *job, int x, int taps)
{
    const struct pxl_runs runs = *job->runs;
    const column *columns = (const column *)job->scratch - job->in_x;
    const int first_run = job->out_x - runs.origin,
              end = PXL_MIN(job->out_count, runs.length - first_run);
    for (; x + first_run >= 0 && x + 8 <= end; x += 8) {
        const ptrdiff_t run = first_run + x;
        column v[8];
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
    const column *from = (const column *)job->scratch + (runs->starts[run] - job->in_x);
    column sum = {0};
    for (int k = 0; k < runs->taps; k++)
        sum = add_column(sum, runs->weights[run * runs->taps + k], from[k]);
    for (int i = 0; i < 8 * TOGETHER; i++)
        out[i][x] = sum[i];
}

static void across(float *const *out, const float *const *in, const struct pxl_across *job)
{
    column *columns = (column *)job->scratch;
    for (int x = 0, count = job->in_count; x < count; x += 8) {
        column v[8];
        PXL_UNROLL
        for (int i = 0; i < 8; i++)
            v[i] = load_row(in, i, x);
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

void KERNEL(across)(float *const *out, const float *const *in, const struct pxl_across *job)
{
    for (ptrdiff_t lane = 0; lane < job->lanes; lane += TOGETHER)
        across(out + 8 * lane, in + 8 * lane, job);
}
