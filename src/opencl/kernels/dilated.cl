/* A separable filter of a few taps that lie apart. Its weights are the first words. A group takes
 * rows that lie as far apart as the taps, so that they share their inputs, and neighbouring groups
 * take the rows between. */
#include "opencl/kernels/tile.cl"

KERNEL
{
    BEGIN;
    __local cell tile[ROWS][GROUP];
    const int item = (int)get_local_id(0), step = launch->y.step;
    const int x = launch->x.begin + (int)get_group_id(0) * launch->group_width + item;
    const int y = top + group_row(launch) / step * step * ROWS + group_row(launch) % step;
    const int from_x = READ_X(x + launch->x.to_core + launch->x.first);
    const int upper = y + launch->y.to_core + launch->y.first;

    float column[ROWS + TAPS_Y - 1][LANES], sums[ROWS][LANES] = {{0}}, pixel[LANES];
    UNROLLED
    for (int i = 0; i < ROWS + TAPS_Y - 1; i++)
        load(column[i], from_x, READ_Y(upper + i * step), ARGUMENTS);
    UNROLLED
    for (int j = 0; j < ROWS; j++) {
        UNROLLED
        for (int k = 0; k < TAPS_Y; k++) {
            EACH_LANE
            sums[j][c] = fold(FOLD, sums[j][c], NUMBERS[TAPS_X + k], column[j + k][c], k);
        }
        tile[j][item] = to_cell(sums[j]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= launch->group_width || x >= launch->x.end)
        return;

    UNROLLED
    for (int j = 0; j < ROWS; j++) {
        UNROLLED
        for (int k = 0; k < TAPS_X; k++) {
            from_cell(pixel, tile[j][item + k * launch->x.step]);
            EACH_LANE
            sums[j][c] = fold(FOLD, sums[j][c], NUMBERS[k], pixel[c], k);
        }
    }
    UNROLLED
    for (int j = 0; j < ROWS; j += AT_ONCE)
        finish_batch(sums[j], x, y + j * step, step, bottom, ARGUMENTS);
}
