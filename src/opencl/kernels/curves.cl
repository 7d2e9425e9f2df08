/* A pass whose every sample depends only on one byte, in the registers from FIRST_BYTE on. A group
 * runs the store program on all their values, and then looks its ROWS rows up. */

KERNEL
{
    BEGIN;
    __local float curves[CHANNELS][256];
    const int item = (int)get_local_id(0);
    const int left = launch->x.begin + (int)get_group_id(0) * GROUP, x = left + item;
    const int y = top + group_row(launch) * ROWS;
    float out[OUTPUTS];
    for (int value = item; value < 256; value += GROUP) {
        float registers[REGISTERS] = {0};
        PXL_UNROLL
        for (int c = 0; c < CHANNELS; c++)
            registers[FIRST_BYTE + c] = byte_value(value, 0);
        compute(out, registers, 0, left, y, ARGUMENTS);
        PXL_UNROLL
        for (int c = 0; c < CHANNELS; c++)
            curves[c][value] = out[c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= launch->x.end)
        return;

    float registers[ROWS][REGISTERS];
    UNROLLED
    for (int j = 0; j < ROWS; j++)
        fetch(registers[j], x, min(y + j, bottom - 1), ARGUMENTS);
    UNROLLED
    for (int j = 0; j < ROWS; j++) {
        PXL_UNROLL
        for (int c = 0; c < CHANNELS; c++)
            out[c] = curves[c][pxl_quantize(registers[j][FIRST_BYTE + c], 255) & 0xff];
        if (y + j < bottom)
            write_pixel(out, x, y + j, ARGUMENTS);
    }
}
