#include "codecs/census.h"

#include <stdlib.h>

#include "base/arena.h"
#include "base/cancel.h"

static size_t row_size(const struct pxl_census *census)
{
    return (size_t)census->width * pxl_pixel_size(census->layout);
}

static void look_for_key(struct pxl_census *census)
{
    for (int x = 0; census->may_have_key && x < census->width; x++) {
        const uint32_t color = census->colors[x];
        if (pxl_alpha(color) == UINT8_MAX)
            continue;
        census->may_have_key = !pxl_alpha(color) && (!census->has_clear || color == census->clear);
        census->has_clear = true;
        census->clear = color;
    }
}

static void look_at(struct pxl_census *census, const uint8_t *row)
{
    if (census->layout.sample != PXL_U8)
        census->most_colors = census->may_have_key = false;
    if (!census->most_colors && !census->may_have_key)
        return;
    pxl_pack_row(census->colors, row, census->layout.channels, census->width);
    if (census->most_colors &&
        (!pxl_palette_collect(&census->palette, census->colors, (size_t)census->width) ||
         census->palette.count > census->most_colors))
        census->most_colors = 0;
    look_for_key(census);
}

static pixcl_status start(struct pxl_census *census, pixcl_error *err)
{
    TRY(pxl_spool_open(&census->spool, row_size(census) * (uint64_t)census->height, err));
    census->colors = malloc((size_t)census->width * sizeof *census->colors);
    census->room = malloc(row_size(census));
    return census->colors && census->room ? PIXCL_OK : pxl_out_of_memory(err);
}

pixcl_status pxl_census_add(struct pxl_census *census, const uint8_t *row, pixcl_error *err)
{
    if (census->row_count == 0)
        TRY(start(census, err));
    look_at(census, row);
    struct pxl_spooled *rows = pxl_grow(census->rows, (size_t)census->row_count, sizeof *rows);
    if (!rows)
        return pxl_out_of_memory(err);
    census->rows = rows;
    return pxl_spool_put(&census->spool, row, row_size(census), &rows[census->row_count++], err);
}

void pxl_census_free(struct pxl_census *census)
{
    for (int y = 0; y < census->row_count; y++)
        free(census->rows[y].own);
    pxl_spool_close(&census->spool);
    free(census->rows);
    free(census->colors);
    free(census->room);
    *census = (struct pxl_census){0};
}

pixcl_status pxl_census_row(struct pxl_census *census, int y, const uint8_t **row, pixcl_error *err)
{
    TRY(pxl_check_cancelled(err));
    return pxl_spool_get(&census->spool, &census->rows[y], census->room, row, err);
}

pixcl_status pxl_census_colors(struct pxl_census *census, int y, const uint32_t **colors,
                               pixcl_error *err)
{
    const uint8_t *row;
    TRY(pxl_census_row(census, y, &row, err));
    pxl_pack_row(census->colors, row, census->layout.channels, census->width);
    *colors = census->colors;
    return PIXCL_OK;
}
