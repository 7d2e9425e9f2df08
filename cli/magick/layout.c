#include "layout.h"

#include <math.h>

void montage_choose_grid(struct montage_grid *grid, int count)
{
    if (grid->columns && !grid->rows) {
        grid->rows = (count - 1) / grid->columns + 1;
    } else if (!grid->columns) {
        grid->rows = PXL_MAX(grid->rows ? grid->rows : (int)sqrt(count), 1);
        grid->columns = (count - 1) / grid->rows + 1;
    }
}

struct pxl_size montage_lay_out(const struct montage_grid *grid, struct montage_cell *cells,
                                int count)
{
    const double across = 2 * (grid->gap.width + grid->border);
    const double down = 2 * (grid->gap.height + grid->border) + grid->label_height + grid->shadow;
    struct pxl_size page = {0, grid->y}, room = grid->cell;
    int row = 0;
    for (int first = 0; first < count; first += grid->columns, row++) {
        const int filled = PXL_MIN(grid->columns, count - first);
        double x = grid->x;
        room.height = grid->concatenates ? 0 : room.height;
        for (struct montage_cell *cell = cells + first; cell < cells + first + filled; cell++) {
            if (grid->concatenates)
                room = (struct pxl_size){cell->tile.width, fmax(room.height, cell->tile.height)};
            *cell = (struct montage_cell){cell->tile, x + grid->gap.width,
                                          page.height + grid->gap.height, room};
            x += room.width + across;
        }
        /* An empty cell is as wide as the last full one. */
        page.width = fmax(page.width, x + (grid->columns - filled) * (room.width + across));
        page.height += room.height + down;
    }
    if (row < grid->rows)
        page.width = fmax(page.width, grid->x + grid->columns * (room.width + across));
    page.height += (grid->rows - row) * ((grid->concatenates ? 0 : room.height) + down);
    page.width += grid->shadow;
    return page;
}
