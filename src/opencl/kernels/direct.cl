/* Cores that compute each pixel by itself, straight from global memory. They need no local memory
 * and no barrier, so they serve any filter on any device. */

#if defined(SEPARABLE) || defined(RESAMPLE)

/* The first position that output `v` reads, and its weights. */
PXL_INLINE int first_tap(ARGUMENT_SPACE struct pxl_launch_axis *axis, int v,
                         __global const float *tables, __global const float **weights)
{
#ifdef RESAMPLE
    const int run = run_index(axis, v);
    *weights = run_weights(axis, tables, run);
    return run_start(axis, tables, run);
#else
    *weights = tables + axis->weights;
    return v + axis->first;
#endif
}

/* A paired axis has a term for each pair of taps, and one for the middle. */
PXL_INLINE int terms(int taps, bool paired)
{
    return paired ? taps / 2 + 1 : taps;
}

PXL_INLINE void fold_column(float *sums, int x, int upper, __global const float *weights,
                            PARAMETERS)
{
    const int from_x = READ_X(x);
    for (int k = 0; k < terms(TAPS_Y, PAIRED_Y); k++) {
        float term[LANES], twin[LANES];
        load(term, from_x, READ_Y(upper + k * launch->y.step), ARGUMENTS);
        if (PAIRED_Y && k < TAPS_Y / 2) {
            load(twin, from_x, READ_Y(upper + TAPS_Y - 1 - k), ARGUMENTS);
            EACH_LANE
            term[c] += twin[c];
        }
        EACH_LANE
        sums[c] =
            fold(PAIRED_Y ? PAIRS : FOLD, sums[c], weights[k * launch->y.tap_pitch], term[c], k);
    }
}

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    __global const float *weights_x, *weights_y;
    const int left = first_tap(&launch->x, x, tables, &weights_x);
    const int upper = first_tap(&launch->y, y, tables, &weights_y);
    float sums[LANES] = {0};
    for (int k = 0; k < terms(TAPS_X, PAIRED_X); k++) {
        float term[LANES] = {0}, twin[LANES] = {0};
        fold_column(term, left + k * launch->x.step, upper, weights_y, ARGUMENTS);
        if (PAIRED_X && k < TAPS_X / 2) {
            fold_column(twin, left + TAPS_X - 1 - k, upper, weights_y, ARGUMENTS);
            EACH_LANE
            term[c] += twin[c];
        }
        EACH_LANE
        sums[c] =
            fold(PAIRED_X ? PAIRS : FOLD, sums[c], weights_x[k * launch->x.tap_pitch], term[c], k);
    }
    EACH_LANE
    out[c] = sums[c];
}

#elif defined(WINDOW)

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    PXL_UNROLL
    for (int k = 0; k < WINDOW; k++) {
        float pixel[LANES];
        load(pixel, READ_X(x + WORDS[2 * k]), READ_Y(y + WORDS[2 * k + 1]), ARGUMENTS);
        EACH_LANE
        out[c * WINDOW + k] = pixel[c];
    }
}

#elif defined(MEDIAN)
#include "opencl/kernels/median.cl"

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
#pragma unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float values[MEDIAN * MEDIAN], pixel[LANES];
        UNROLLED
        for (int k = 0; k < TAPS_X * TAPS_Y; k++) {
            load(pixel, READ_X(x + launch->x.first + k % TAPS_X),
                 READ_Y(y + launch->y.first + k / TAPS_X), ARGUMENTS);
            values[k] = pixel[lane];
        }
        out[lane] = median_of_taps(values);
    }
}

#elif defined(STENCIL)

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    EACH_LANE
    out[c] = 0;
    __global const int *tap = (__global const int *)tables + launch->table;
    for (int k = 0; k < launch->count; k++, tap += 3) {
        float pixel[LANES];
        load(pixel, READ_X(x + tap[0]), READ_Y(y + tap[1]), ARGUMENTS);
        EACH_LANE
        out[c] = fma(as_float(tap[2]), pixel[c], out[c]);
    }
}

#elif SIDE > 1 /* a gather of a square, whose stage is MAP */

PXL_INLINE int square_at(float position, int k, ARGUMENT_SPACE struct pxl_launch_axis *axis)
{
    const int low = axis->read_begin, high = axis->read_end;
    return pxl_square_index(pxl_square_start(position, SIDE, low, high), k, SIDE, low, high);
}

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    float in[1 + CONTROLS] = {0}, mapped[2 + SIDE * SIDE + TOTALS], pixel[LANES];
    PXL_UNROLL
    for (int c = 0; c < LANES + TOTALS; c++)
        out[c] = 0;
    if (SIDE > 2 && controls[0] == 0) /* four pixels take less time than a branch */
        return;
    PXL_UNROLL
    for (int i = 0; i < CONTROLS; i++)
        in[1 + i] = controls[i];
    MAP(in, mapped, (ARGUMENT_SPACE void *)WORDS, tables + launch->table);
    UNROLLED
    for (int k = 0; k < SIDE * SIDE; k++) {
        load(pixel, square_at(mapped[0], k % SIDE, &launch->x),
             square_at(mapped[1], k / SIDE, &launch->y), ARGUMENTS);
        EACH_LANE
        out[c] = fma(mapped[2 + k], pixel[c], out[c]);
    }
    PXL_UNROLL
    for (int t = 0; t < TOTALS; t++)
        out[LANES + t] = mapped[2 + SIDE * SIDE + t];
}

#else /* any other gather */

PXL_INLINE int sample_at(float position, ARGUMENT_SPACE struct pxl_launch_axis *axis)
{
    return (int)floor(pxl_clamp_position(position, axis->read_begin, axis->read_end - 1));
}

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    float in[1 + CONTROLS];
    PXL_UNROLL
    for (int i = 0; i < CONTROLS; i++)
        in[1 + i] = controls[i];
    PXL_UNROLL
    for (int c = 0; c < LANES + TOTALS; c++)
        out[c] = 0;
    for (int k = 0; k < SAMPLES; k++) {
        float mapped[3 + TOTALS], pixel[LANES];
        in[0] = (float)k;
        MAP(in, mapped, (ARGUMENT_SPACE void *)WORDS, tables + launch->table);
        load(pixel, sample_at(mapped[0], &launch->x), sample_at(mapped[1], &launch->y), ARGUMENTS);
        EACH_LANE
        out[c] = ONLY_MOVES ? pixel[c] : fma(mapped[2], pixel[c], out[c]);
        PXL_UNROLL
        for (int t = 0; t < TOTALS; t++)
            out[LANES + t] += mapped[3 + t];
        if (mapped[2] == 0)
            break;
    }
}

#endif
