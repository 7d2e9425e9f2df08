/* Where `montage` puts its tiles, by ImageMagick's rules. */
#ifndef CLI_MAGICK_LAYOUT_H
#define CLI_MAGICK_LAYOUT_H

#include "params/geometry.h"

/* Lengths are in pixels. They are doubles so that no sum overflows before it meets the limits. */
struct montage_grid {
    int columns, rows;
    double x, y;          /* of the first cell */
    struct pxl_size cell; /* without what surrounds it */
    bool concatenates;    /* each cell is as wide as its tile, and each row as high as it needs */
    struct pxl_size gap;  /* on each side of a cell */
    double border;        /* likewise */
    double label_height;  /* under each row */
    double shadow;        /* under each row, and right of the sheet */
};

struct montage_cell {
    struct pxl_size tile; /* which is given */
    double x, y;          /* of the corner of its border */
    struct pxl_size room; /* inside that border */
};

/* Fills in whichever of the columns and the rows is 0, so that `count` tiles fit. */
void montage_choose_grid(struct montage_grid *grid, int count);

/* Places the tiles of one page, and returns its size. */
struct pxl_size montage_lay_out(const struct montage_grid *grid, struct montage_cell *cells,
                                int count);

#endif
