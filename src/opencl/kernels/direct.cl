/* Cores that compute each pixel by itself, straight from global memory. They need no local memory
 * and no barrier, so they serve any filter on any device. */

#if defined(SEPARABLE) || defined(RESAMPLE)

/* The first position that output `v` reads, and its weights. */
PXL_INLINE int first_tap(ARGUMENT_SPACE struct pxl_launch_axis *axis, int v,
                         __global const float *tables, __global const float **weights)
{
#ifdef RESAMPLE
    const int run = run_index(axis, v);
    *weights = tables + axis->weights + (size_t)run * axis->taps;
    return run_start(axis, tables, run);
#else
    *weights = tables + axis->weights;
    return v + axis->first;
#endif
}

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    __global const float *weights_x, *weights_y;
    const int left = first_tap(&launch->x, x, tables, &weights_x);
    const int upper = first_tap(&launch->y, y, tables, &weights_y);
    float column[LANES] = {0}, row[LANES] = {0};
    for (int i = 0; i < TAPS_X; i++) {
        const int from_x = READ_X(left + i * launch->x.step);
        for (int k = 0; k < TAPS_Y; k++) {
            float pixel[LANES];
            load(pixel, from_x, READ_Y(upper + k * launch->y.step), ARGUMENTS);
            EACH_LANE
            column[c] = fold(FOLD, column[c], weights_y[k], pixel[c], k);
        }
        EACH_LANE
        row[c] = fold(FOLD, row[c], weights_x[i], column[c], i);
    }
    EACH_LANE
    out[c] = row[c];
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

#else /* a gather, whose stage is MAP */

PXL_INLINE int sample_at(float position, ARGUMENT_SPACE struct pxl_launch_axis *axis)
{
    return (int)floor(pxl_clamp(position, (float)axis->read_begin, (float)(axis->read_end - 1)));
}

PXL_INLINE void core(float *out, const float *controls, int x, int y, PARAMETERS)
{
    float in[1 + CONTROLS];
    PXL_UNROLL
    for (int i = 0; i < CONTROLS; i++)
        in[1 + i] = controls[i];
    EACH_LANE
    out[c] = 0;
    for (int k = 0; k < SAMPLES; k++) {
        float mapped[3], pixel[LANES];
        in[0] = (float)k;
        MAP(in, mapped, (ARGUMENT_SPACE void *)WORDS, tables + launch->table);
        load(pixel, sample_at(mapped[0], &launch->x), sample_at(mapped[1], &launch->y), ARGUMENTS);
        EACH_LANE
        out[c] = fma(mapped[2], pixel[c], out[c]);
        if (mapped[2] == 0)
            break;
    }
}

#endif
