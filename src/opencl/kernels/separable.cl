/* A short separable filter, with both directions in registers. The weights are the first words:
 * those for x, then those for y.
 *
 * Each work-item sums a column of ROWS outputs straight from global memory. Then each takes RUN
 * neighbouring outputs of one row, so that it reads every column once. The results go back through
 * the tile, so that the store program again runs on neighbouring pixels. */
#include "opencl/kernels/tile.cl"

KERNEL
{
    BEGIN;
    __local cell tile[ROWS][GROUP + 1];
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_group_id(0) * launch->group_width + item;
    const int y = top + (int)get_group_id(1) * ROWS;
    float pixel[LANES];

    float down[ROWS][LANES];
    const int from_x = READ_X(x + launch->x.to_core + launch->x.first);
    const int upper = y + launch->y.to_core + launch->y.first;
    UNROLLED
    for (int i = 0; i < ROWS + TAPS_Y - 1; i++) {
        load(pixel, from_x, READ_Y(upper + i), ARGUMENTS);
        UNROLLED
        for (int j = 0; j < ROWS; j++) {
            if (i >= j && i - j < TAPS_Y) {
                EACH_LANE
                down[j][c] = fold(FOLD, down[j][c], NUMBERS[TAPS_X + i - j], pixel[c], i - j);
            }
        }
        if (i >= TAPS_Y - 1)
            tile[i - (TAPS_Y - 1)][item] = to_cell(down[i - (TAPS_Y - 1)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float along[RUN][LANES];
    __local cell *run = &tile[item % ROWS][item / ROWS * RUN];
    UNROLLED
    for (int i = 0; i < RUN + TAPS_X - 1; i++) {
        from_cell(pixel, run[i]);
        UNROLLED
        for (int j = 0; j < RUN; j++) {
            if (i >= j && i - j < TAPS_X) {
                EACH_LANE
                along[j][c] = fold(FOLD, along[j][c], NUMBERS[i - j], pixel[c], i - j);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (int j = 0; j < RUN; j++)
        run[j] = to_cell(along[j]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item >= launch->group_width || x >= launch->x.end)
        return;
#pragma unroll 1
    for (int j = 0; j < ROWS && y + j < bottom; j += AT_ONCE) {
        float results[AT_ONCE][LANES];
        UNROLLED
        for (int k = 0; k < AT_ONCE; k++)
            from_cell(results[k], tile[j + k][item]);
        finish_batch(results[0], x, y + j, 1, bottom, ARGUMENTS);
    }
}
