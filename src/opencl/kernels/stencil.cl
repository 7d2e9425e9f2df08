/* A small dense stencil, whose weights are the first words. The load program runs once for each
 * pixel of the tile. Then each work-item sums a column of ROWS outputs, which share their reads. */
#include "opencl/kernels/tile.cl"

KERNEL
{
    BEGIN;
    __local cell tile[ROWS + TAPS_Y - 1][GROUP];
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_group_id(0) * launch->group_width + item;
    const int y = top + group_row(launch) * ROWS;
    float pixel[LANES];

    const int from_x = READ_X(x + launch->x.to_core + launch->x.first);
    const int upper = y + launch->y.to_core + launch->y.first;
    UNROLLED
    for (int i = 0; i < ROWS + TAPS_Y - 1; i++) {
        load(pixel, from_x, READ_Y(upper + i), ARGUMENTS);
        tile[i][item] = to_cell(pixel);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= launch->group_width || x >= launch->x.end)
        return;

    float sums[ROWS][LANES] = {{0}};
    UNROLLED
    for (int k = 0; k < TAPS_X; k++) {
        UNROLLED
        for (int i = 0; i < ROWS + TAPS_Y - 1; i++) {
            from_cell(pixel, tile[i][item + k]);
            UNROLLED
            for (int j = 0; j < ROWS; j++) {
                if (i >= j && i - j < TAPS_Y) {
                    EACH_LANE
                    sums[j][c] = fma(NUMBERS[k * TAPS_Y + i - j], pixel[c], sums[j][c]);
                }
            }
        }
    }
    UNROLLED
    for (int j = 0; j < ROWS; j += AT_ONCE)
        finish_batch(sums[j], x, y + j, 1, bottom, ARGUMENTS);
}
