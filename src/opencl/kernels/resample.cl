/* A resampling of ROWS rows, from at most GROUP columns and SPAN rows of input. Each work-item sums
 * down one input column, and then SPLIT work-items share each output column. */
#include "opencl/kernels/tile.cl"

PXL_INLINE int run_down(int y, PARAMETERS)
{
    return run_index(&launch->y, y + launch->y.to_core);
}

/* Lists the weights that `span` input rows from `upper` on have in the rows from `y` on. */
PXL_INLINE void list_weights(__local float4 weights[][ROWS / 4], int upper, int span, int y,
                             int bottom, PARAMETERS)
{
    ARGUMENT_SPACE struct pxl_launch_axis *down = &launch->y;
    const int item = (int)get_local_id(0);
    const int run = run_down(min(y + item % ROWS, bottom - 1), ARGUMENTS);
    const int start = run_start(down, tables, run) - upper;
    __global const float *own = run_weights(down, tables, run);
#pragma unroll 1
    for (int i = item / ROWS; i < span; i += GROUP / ROWS) {
        const int k = i - start;
        ((__local float *)weights[i])[item % ROWS] =
            k >= 0 && k < down->taps ? own[k * down->tap_pitch] : 0.0f;
    }
}

/* Adds every pixel to all the sums, with a weight of zero where a run does not reach. That changes
 * no sum, and needs no branch. */
PXL_INLINE void sum_down(float sums[ROWS][LANES], __local float4 weights[][ROWS / 4], int x,
                         int upper, int span, PARAMETERS)
{
    for (int i = 0; i < span; i += BATCH) {
        float pixels[BATCH][LANES], weight[ROWS];
        UNROLLED
        for (int b = 0; b < BATCH; b++)
            load(pixels[b], x, READ_Y(upper + i + b), ARGUMENTS);
        UNROLLED
        for (int b = 0; b < BATCH; b++) {
            UNROLLED
            for (int j = 0; j < ROWS; j += 4)
                spread(&weight[j], weights[i + b][j / 4]);
            UNROLLED
            for (int j = 0; j < ROWS; j++) {
                EACH_LANE
                sums[j][c] = fma(weight[j], pixels[b][c], sums[j][c]);
            }
        }
    }
}

/* `cells` is the tile from the first of the rows on, which lie SPLIT apart. */
PXL_INLINE void sum_across(float sums[ROWS / SPLIT][LANES], __local const cell *cells, int left,
                           int x, PARAMETERS)
{
    ARGUMENT_SPACE struct pxl_launch_axis *across = &launch->x;
    const int run = run_index(across, x + across->to_core);
    __global const float *weights = run_weights(across, tables, run);
    const int start = run_start(across, tables, run) - left;
    for (int k = 0; k < TAPS_X; k++) {
        const float weight = weights[k * across->tap_pitch];
        UNROLLED
        for (int j = 0; j < ROWS / SPLIT; j++) {
            float pixel[LANES];
            from_cell(pixel, cells[j * SPLIT * PITCH + start + k]);
            EACH_LANE
            sums[j][c] = fma(weight, pixel[c], sums[j][c]);
        }
    }
}

/* In a shrink by a whole FACTOR, the runs away from the edges are even: they all have the same
 * EVEN_TAPS weights, which are the first words. Those need no loads, and no zeros. */

PXL_INLINE bool are_even(ARGUMENT_SPACE struct pxl_launch_axis *axis, int begin, int end)
{
    const int to_run = axis->to_core - axis->origin;
    return FACTOR && begin + to_run >= axis->even_begin && end + to_run <= axis->even_end;
}

/* Adds the pixel `i` of a line to those of `count` neighbouring sums that reach it. */
PXL_INLINE void add_evenly(float sums[][LANES], int count, const float *pixel, int i, PARAMETERS)
{
    UNROLLED
    for (int j = 0; j < count; j++) {
        if (i >= j * FACTOR && i - j * FACTOR < EVEN_TAPS) {
            EACH_LANE
            sums[j][c] = fma(NUMBERS[i - j * FACTOR], pixel[c], sums[j][c]);
        }
    }
}

PXL_INLINE void sum_down_evenly(float sums[ROWS][LANES], int x, int upper, PARAMETERS)
{
    UNROLLED
    for (int i = 0; i < (ROWS - 1) * FACTOR + EVEN_TAPS; i++) {
        float pixel[LANES];
        load(pixel, x, upper + i, ARGUMENTS);
        add_evenly(sums, ROWS, pixel, i, ARGUMENTS);
    }
}

/* Each work-item sums RUN neighbours in a row, which share their reads. The results replace the
 * first cells of the row. All must call it, but it does nothing for a `count` of 0. */
PXL_INLINE void sum_across_evenly(__local cell *tile, int count, PARAMETERS)
{
    const int item = (int)get_local_id(0), first = item / ROWS * RUN;
    __local cell *row = tile + item % ROWS * PITCH;
    float sums[RUN][LANES] = {{0}}, pixel[LANES];
    if (first < count) {
        UNROLLED
        for (int i = 0; i < (RUN - 1) * FACTOR + EVEN_TAPS; i++) {
            from_cell(pixel, row[first * FACTOR + i]);
            add_evenly(sums, RUN, pixel, i, ARGUMENTS);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (int j = 0; j < RUN; j++)
        if (first < count)
            row[first + j] = to_cell(sums[j]);
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Finishes the columns from x0 up to x1. If they `are_summed`, the tile holds their results. */
PXL_INLINE void finish_columns(__local const cell *tile, bool are_summed, int left, int x0, int x1,
                               int y, int bottom, PARAMETERS)
{
    const int item = (int)get_local_id(0), row = item % SPLIT;
#pragma unroll 1
    for (int x = x0 + item / SPLIT; x < x1; x += GROUP / SPLIT) {
        float sums[ROWS / SPLIT][LANES] = {{0}};
        if (are_summed) {
            UNROLLED
            for (int j = 0; j < ROWS / SPLIT; j++)
                from_cell(sums[j], tile[(j * SPLIT + row) * PITCH + x - x0]);
        } else {
            sum_across(sums, tile + row * PITCH, left, x, ARGUMENTS);
        }
        UNROLLED
        for (int j = 0; j < ROWS / SPLIT; j += AT_ONCE)
            finish_batch(sums[j], x, y + j * SPLIT + row, SPLIT, bottom, ARGUMENTS);
    }
}

KERNEL
{
    BEGIN;
    __local cell tile[ROWS * PITCH + (RUN - 1) * FACTOR]; /* the last run may reach past the end */
    __local float4 weights[SPAN][ROWS / 4];
    ARGUMENT_SPACE struct pxl_launch_axis *across = &launch->x, *down = &launch->y;
    const int item = (int)get_local_id(0);
    const int x0 = across->begin + (int)get_group_id(0) * launch->group_width;
    const int x1 = min(x0 + launch->group_width, across->end);
    const int y = top + group_row(launch) * ROWS;
    const int left = run_start(across, tables, run_index(across, x0 + across->to_core));
    const int upper = run_start(down, tables, run_down(y, ARGUMENTS));
    const int lower =
        run_start(down, tables, run_down(min(y + ROWS, bottom) - 1, ARGUMENTS)) + down->taps;
    const int span = (lower - upper + BATCH - 1) / BATCH * BATCH;
    const bool is_even = are_even(down, y, y + ROWS) && y + ROWS <= bottom &&
                         upper >= down->read_begin && lower <= down->read_end;
    if (!is_even)
        list_weights(weights, upper, span, y, bottom, ARGUMENTS);
    barrier(CLK_LOCAL_MEM_FENCE);

    float sums[ROWS][LANES] = {{0}};
    if (is_even)
        sum_down_evenly(sums, READ_X(left + item), upper, ARGUMENTS);
    else
        sum_down(sums, weights, READ_X(left + item), upper, span, ARGUMENTS);
    UNROLLED
    for (int j = 0; j < ROWS; j++)
        tile[j * PITCH + item] = to_cell(sums[j]);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool is_even_across = are_even(across, x0, x1);
#if FACTOR
    sum_across_evenly(tile, is_even_across ? x1 - x0 : 0, ARGUMENTS);
#endif
    finish_columns(tile, is_even_across, left, x0, x1, y, bottom, ARGUMENTS);
}
