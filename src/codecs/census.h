/* For an encoder that must see a whole picture before it can say how that is stored: puts the rows
 * aside, and notes whether a palette or one clear colour would do for them. */
#ifndef PXL_CODECS_CENSUS_H
#define PXL_CODECS_CENSUS_H

#include "base/pixels.h"
#include "codecs/files/spool.h"
#include "color/palette.h"

/* Starts as {0}, with the first five members set. */
struct pxl_census {
    struct pxl_layout layout;
    int width, height;
    int most_colors; /* that are worth listing; it becomes 0 once there are more */
    /* Set it to learn whether all pixels are opaque, but for some clear ones of a single colour. */
    bool may_have_key;

    struct pxl_palette palette;
    bool has_clear;
    uint32_t clear; /* that colour */

    int row_count;
    struct pxl_spool spool;
    struct pxl_spooled *rows;
    uint32_t *colors; /* room for a row's */
    uint8_t *room;
};

/* Only rows of 8 bits are looked at. Free the census even after a failure. */
pixcl_status pxl_census_add(struct pxl_census *census, const uint8_t *row, pixcl_error *err);
void pxl_census_free(struct pxl_census *census);

/* Each gives a row that lasts until the next call. The second is for 8 bits. */
pixcl_status pxl_census_row(struct pxl_census *census, int y, const uint8_t **row,
                            pixcl_error *err);
pixcl_status pxl_census_colors(struct pxl_census *census, int y, const uint32_t **colors,
                               pixcl_error *err);

#endif
