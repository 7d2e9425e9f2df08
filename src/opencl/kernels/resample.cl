/* A resampling of ROWS rows, from at most GROUP columns and SPAN rows of input.
 *
 * Each work-item walks down one input column and adds every pixel to all ROWS sums, with a weight
 * of zero where a run does not reach. That changes no sum, and needs no branch. Then SPLIT
 * work-items share each output column. */
#include "opencl/kernels/tile.cl"

/* Input rows that are read together. SPAN is a multiple of it. */
#define BATCH 4

KERNEL
{
    BEGIN;
    __local cell tile[ROWS][GROUP + 1];
    __local float4 weights[SPAN][ROWS / 4];
    ARGUMENT_SPACE struct pxl_launch_axis *across = &launch->x, *down = &launch->y;
    const int item = (int)get_local_id(0);
    const int x0 = across->begin + (int)get_group_id(0) * launch->group_width;
    const int x1 = min(x0 + launch->group_width, across->end);
    const int y = top + (int)get_group_id(1) * ROWS;
    const int left = run_start(across, tables, run_index(across, x0 + across->to_core));
    const int right =
        run_start(across, tables, run_index(across, x1 - 1 + across->to_core)) + across->taps;
    const int upper = run_start(down, tables, run_index(down, y + down->to_core));
    const int lower =
        run_start(down, tables, run_index(down, min(y + ROWS, bottom) - 1 + down->to_core)) +
        down->taps;
    const int span = (lower - upper + BATCH - 1) / BATCH * BATCH;

    const int own_run = run_index(down, min(y + item % ROWS, bottom - 1) + down->to_core);
    const int own_start = run_start(down, tables, own_run) - upper;
    for (int i = item / ROWS; i < span; i += GROUP / ROWS) {
        const int k = i - own_start;
        const bool reached = k >= 0 && k < down->taps;
        ((__local float *)weights[i])[item % ROWS] =
            reached ? tables[down->weights + (size_t)own_run * down->taps + k] : 0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (left + item < right) {
        float sums[ROWS][LANES] = {{0}};
        const int from_x = READ_X(left + item);
        for (int i = 0; i < span; i += BATCH) {
            float pixels[BATCH][LANES], row_weights[ROWS];
            UNROLLED
            for (int b = 0; b < BATCH; b++)
                load(pixels[b], from_x, READ_Y(upper + i + b), ARGUMENTS);
            UNROLLED
            for (int b = 0; b < BATCH; b++) {
                UNROLLED
                for (int j = 0; j < ROWS; j += 4)
                    spread(&row_weights[j], weights[i + b][j / 4]);
                UNROLLED
                for (int j = 0; j < ROWS; j++) {
                    EACH_LANE
                    sums[j][c] = fma(row_weights[j], pixels[b][c], sums[j][c]);
                }
            }
        }
        UNROLLED
        for (int j = 0; j < ROWS; j++)
            tile[j][item] = to_cell(sums[j]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int x = x0 + item / SPLIT; x < x1; x += GROUP / SPLIT) {
        const int run = run_index(across, x + across->to_core);
        __global const float *run_weights = tables + across->weights + (size_t)run * across->taps;
        const int start = run_start(across, tables, run) - left;
        float sums[ROWS / SPLIT][LANES] = {{0}}, pixel[LANES];
        for (int k = 0; k < across->taps; k++) {
            const float weight = run_weights[k];
            UNROLLED
            for (int j = 0; j < ROWS / SPLIT; j++) {
                from_cell(pixel, tile[j * SPLIT + item % SPLIT][start + k]);
                EACH_LANE
                sums[j][c] = fma(weight, pixel[c], sums[j][c]);
            }
        }
        UNROLLED
        for (int j = 0; j < ROWS / SPLIT; j += AT_ONCE)
            finish_batch(sums[j], x, y + j * SPLIT + item % SPLIT, SPLIT, bottom, ARGUMENTS);
    }
}
