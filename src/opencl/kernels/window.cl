/* The cores whose taps are read one by one: a WINDOW, a MEDIAN, or a sum that is not dense. The
 * load program runs once for each pixel of the tile, which has a plane for each lane. Then each
 * work-item takes a column of ROWS outputs. */

/* If the lanes ARE_BYTES, they share one plane, and take a third of the reads. */
#define PLANES (ARE_BYTES ? 1 : LANES)

enum { HEIGHT = ROWS + TAPS_Y - 1, PLANE = HEIGHT * GROUP };

PXL_INLINE void put_pixel(__local float *cell, const float *pixel)
{
#if ARE_BYTES
    uint word = 0;
    EACH_LANE
    word |= (pxl_quantize(pixel[c], 255) & 0xff) << 8 * c;
    *cell = as_float(word);
#else
    EACH_LANE
    cell[c * PLANE] = pixel[c];
#endif
}

PXL_INLINE float lane_at(__local const float *cell, int lane)
{
    return ARE_BYTES ? byte_value(as_uint(*cell), lane) : cell[lane * PLANE];
}

#if defined(WINDOW)

PXL_INLINE void core(float results[ROWS][RESULTS], __local const float *corner, PARAMETERS)
{
    UNROLLED
    for (int k = 0; k < WINDOW; k++) {
        __local const float *tap = corner + WORDS[k];
        UNROLLED
        for (int j = 0; j < ROWS; j++) {
            EACH_LANE
            results[j][c * WINDOW + k] = lane_at(tap + j * GROUP, c);
        }
    }
}

#elif defined(MEDIAN)
#include "opencl/kernels/median.cl"

/* Unrolled, the outputs share the sorting of their common rows. */
PXL_INLINE void core(float results[ROWS][RESULTS], __local const float *corner, PARAMETERS)
{
#pragma unroll 1
    for (int lane = 0; lane < LANES; lane++, corner += PLANE) {
        UNROLLED
        for (int j = 0; j < ROWS; j++) {
            float values[MEDIAN * MEDIAN];
            PXL_UNROLL
            for (int k = 0; k < TAPS_X * TAPS_Y; k++)
                values[k] = corner[(j + k / TAPS_X) * GROUP + k % TAPS_X];
            const float median = median_of_taps(values);
            EACH_LANE
            results[j][c] = c == lane ? median : results[j][c];
        }
    }
}

#else

PXL_INLINE void core(float results[ROWS][RESULTS], __local const float *corner, PARAMETERS)
{
    __global const int *tap = (__global const int *)tables + launch->table;
    for (int k = 0; k < launch->count; k++, tap += 2) {
        __local const float *pixel = corner + tap[0];
        UNROLLED
        for (int j = 0; j < ROWS; j++) {
            EACH_LANE
            results[j][c] = fma(as_float(tap[1]), lane_at(pixel + j * GROUP, c), results[j][c]);
        }
    }
}

#endif

KERNEL
{
    BEGIN;
    __local float tile[PLANES * PLANE];
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_group_id(0) * launch->group_width + item;
    const int y = top + group_row(launch) * ROWS;
    const int from_x = READ_X(x + launch->x.to_core + launch->x.first);
    const int upper = y + launch->y.to_core + launch->y.first;

    float pixel[LANES];
    UNROLLED
    for (int i = 0; i < HEIGHT; i++) {
        load(pixel, from_x, READ_Y(upper + i), ARGUMENTS);
        put_pixel(&tile[i * GROUP + item], pixel);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= launch->group_width || x >= launch->x.end)
        return;

    float results[ROWS][RESULTS] = {{0}};
    core(results, tile + item, ARGUMENTS);
    UNROLLED
    for (int j = 0; j < ROWS; j += AT_ONCE)
        finish_batch(results[j], x, y + j, 1, bottom, ARGUMENTS);
}
