/* Running the store program on up to AT_ONCE pixels of a column, `step` rows apart. All their reads
 * are issued before any arithmetic, which keeps enough loads in flight to fill the memory bus. */

/* `results` holds the core's lanes for each pixel, where a tile gives them. */
PXL_INLINE void compute_batch(float out[AT_ONCE][OUTPUTS], int count, const float *results, int x,
                              int y, int step, int bottom, PARAMETERS)
{
    float registers[AT_ONCE][REGISTERS] = {{0}};
    UNROLLED
    for (int j = 0; j < count; j++)
        fetch(registers[j], x, min(y + j * step, bottom - 1), ARGUMENTS);
    UNROLLED
    for (int j = 0; j < count; j++)
        compute(out[j], registers[j], results + j * RESULTS, x, min(y + j * step, bottom - 1),
                ARGUMENTS);
}

PXL_INLINE void finish_batch(const float *results, int x, int y, int step, int bottom, PARAMETERS)
{
    float out[AT_ONCE][OUTPUTS];
    compute_batch(out, AT_ONCE, results, x, y, step, bottom, ARGUMENTS);
    UNROLLED
    for (int j = 0; j < AT_ONCE; j++)
        if (y + j * step < bottom)
            write_pixel(out[j], x, y + j * step, ARGUMENTS);
}

/* The same for `count` neighbours that are all wanted, which then need no checks. */
PXL_INLINE void finish_pixels(const float *results, int count, int x, int y, PARAMETERS)
{
    float registers[AT_ONCE][REGISTERS] = {{0}}, out[OUTPUTS];
    UNROLLED
    for (int j = 0; j < count; j++)
        fetch(registers[j], x, y + j, ARGUMENTS);
    UNROLLED
    for (int j = 0; j < count; j++) {
        compute(out, registers[j], results + j * RESULTS, x, y + j, ARGUMENTS);
        write_pixel(out, x, y + j, ARGUMENTS);
    }
}
