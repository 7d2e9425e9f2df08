/* The kernel of a pass whose work-items share nothing. Each takes one column of pixels. */

KERNEL
{
    BEGIN;
    const int x = launch->x.begin + (int)get_global_id(0);
    if (x < launch->x.end)
        finish_batch(0, x, top + (int)get_group_id(1) * ROWS, 1, bottom, ARGUMENTS);
}
