/* The kernel of a pass whose work-items share nothing. They lie in rows of COLUMNS, and each takes
 * some pixels of one column. */

KERNEL
{
    BEGIN;
    const int item = (int)get_local_id(0);
    const int x = launch->x.begin + (int)get_group_id(0) * COLUMNS + item % COLUMNS;
    const int y = top + group_row(launch) * ROWS + (COLUMNS < GROUP ? item / COLUMNS : 0);
    if (x < launch->x.end)
        finish_batch(0, x, y, GROUP / COLUMNS, bottom, ARGUMENTS);
}
