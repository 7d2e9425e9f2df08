/* A short separable filter, with both directions in registers. The weights are the first words:
 * those for x, then those for y.
 *
 * Each work-item sums a column of ROWS outputs straight from global memory. Then each takes RUN
 * neighbouring outputs of one row, so that it reads every column once. The results go back through
 * the tile, so that the store program again runs on neighbouring pixels. */
#include "opencl/kernels/tile.cl"

/* Takes in[i], the latest pixel of a line, into the `count` results that slide along it. If the
 * kernel IS_PADDED, the filter has only `used` of its taps: the middle ones if they are paired, and
 * else the first. */
PXL_INLINE void slide(float results[][LANES], int count, float in[][LANES], int i,
                      ARGUMENT_SPACE float *weights, int taps, int used, bool paired)
{
    if (!paired) {
        UNROLLED
        for (int j = 0; j < count; j++) {
            if (i >= j && i - j < taps && (!IS_PADDED || i - j < used)) {
                EACH_LANE
                results[j][c] = fold(FOLD, results[j][c], weights[i - j], in[i][c], i - j);
            }
        }
    } else if (i >= taps - 1) {
        const int j = i - (taps - 1);
        EACH_LANE
        results[j][c] = -0.0f; /* which changes nothing that it is added to */
        UNROLLED
        for (int k = 0; k <= taps / 2; k++) {
            if (IS_PADDED && k < (taps - used) / 2)
                continue;
            EACH_LANE
            results[j][c] =
                fold(PAIRS, results[j][c], weights[k],
                     k < taps / 2 ? in[j + k][c] + in[i - k][c] : in[j + k][c], IS_PADDED ? 1 : k);
        }
    }
}

/* Each result replaces the last cell that it reads. The cells before the first are other
 * work-items' to replace, so all read those before any goes on. */
PXL_INLINE void sum_run(__local cell *run, PARAMETERS)
{
    float row[RUN + TAPS_X - 1][LANES], along[RUN][LANES];
    UNROLLED
    for (int i = 0; i < TAPS_X - 1; i++) {
        from_cell(row[i], run[i]);
        slide(along, RUN, row, i, NUMBERS, TAPS_X, launch->x.taps, PAIRED_X);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (int i = TAPS_X - 1; i < RUN + TAPS_X - 1; i++) {
        from_cell(row[i], run[i]);
        slide(along, RUN, row, i, NUMBERS, TAPS_X, launch->x.taps, PAIRED_X);
        run[i] = to_cell(along[i - (TAPS_X - 1)]);
    }
}

PXL_INLINE void finish_column(__local cell *results, int x, int y, int bottom, PARAMETERS)
{
    float lanes[AT_ONCE][LANES];
    int j = 0;
#pragma unroll 1
    for (; AT_ONCE > 1 && j < ROWS && y + j + AT_ONCE <= bottom; j += AT_ONCE) {
        UNROLLED
        for (int k = 0; k < AT_ONCE; k++)
            from_cell(lanes[k], results[(j + k) * PITCH]);
        finish_pixels(lanes[0], AT_ONCE, x, y + j, ARGUMENTS);
    }
#pragma unroll 1
    for (; j < ROWS && y + j < bottom; j++) {
        from_cell(lanes[0], results[j * PITCH]);
        finish_pixels(lanes[0], 1, x, y + j, ARGUMENTS);
    }
}

KERNEL
{
    BEGIN;
    __local cell tile[ROWS][PITCH];
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_group_id(0) * launch->group_width + item;
    const int y = top + group_row(launch) * ROWS;
    const int from_x = READ_X(x + launch->x.to_core + launch->x.first);
    const int upper = y + launch->y.to_core + launch->y.first;

    float column[ROWS + TAPS_Y - 1][LANES], down[ROWS][LANES];
    UNROLLED
    for (int i = 0; i < ROWS + TAPS_Y - 1; i++) {
        load(column[i], from_x, READ_Y(upper + i), ARGUMENTS);
        slide(down, ROWS, column, i, NUMBERS + TAPS_X, TAPS_Y, launch->y.taps, PAIRED_Y);
        if (i >= TAPS_Y - 1)
            tile[i - (TAPS_Y - 1)][item] = to_cell(down[i - (TAPS_Y - 1)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sum_run(&tile[item % ROWS][item / ROWS * RUN], ARGUMENTS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < launch->group_width && x < launch->x.end)
        finish_column(&tile[0][item + TAPS_X - 1], x, y, bottom, ARGUMENTS);
}
