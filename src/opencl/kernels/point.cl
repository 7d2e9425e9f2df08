/* The kernel of a pass whose work-items share nothing. Each takes one column of ROWS pixels, and
 * reads them all before it writes any, which keeps enough loads in flight to fill the memory bus.
 */

KERNEL
{
    const int x = launch->x.begin + (int)get_global_id(0);
    const int y = top + (int)get_group_id(1) * ROWS;
    if (x >= launch->x.end)
        return;
    float out[ROWS][OUTPUTS];
    UNROLLED
    for (int j = 0; j < ROWS; j++)
        compute(out[j], 0, x, min(y + j, bottom - 1), ARGUMENTS);
    UNROLLED
    for (int j = 0; j < ROWS; j++)
        if (y + j < bottom)
            write_pixel(out[j], x, y + j, ARGUMENTS);
}
