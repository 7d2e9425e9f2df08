#include "diff/areas.h"

#include <stdlib.h>
#include <string.h>

#include "engine/image.h"
#include "engine/render.h"

enum { CELL_SIDE = 16, STRIP_BYTES = 1 << 22 };

/* Each cell has the box around its white pixels. Cells that touch belong to one area. */
struct grid {
    struct pxl_rect *cells;
    int columns, rows;
    size_t *pending; /* room for every cell's index */
    bool *taken;
};

static size_t cell_count(const struct grid *grid)
{
    return (size_t)grid->columns * (size_t)grid->rows;
}

static struct pxl_rect *cell_at(const struct grid *grid, int column, int row)
{
    return &grid->cells[(size_t)row * (size_t)grid->columns + (size_t)column];
}

static void add_row(struct grid *grid, struct pxl_rect box, const uint8_t *row, int y)
{
    const int width = pxl_rect_width(box);
    for (int x = 0; x < width; x += CELL_SIDE) {
        int end = PXL_MIN(x + CELL_SIDE, width);
        const uint8_t *first = memchr(row + x, UINT8_MAX, (size_t)(end - x));
        if (!first)
            continue;
        while (!row[end - 1])
            end--;
        const struct pxl_rect span = {box.x0 + (int)(first - row), y, box.x0 + end, y + 1};
        struct pxl_rect *cell = cell_at(grid, x / CELL_SIDE, (y - box.y0) / CELL_SIDE);
        *cell = pxl_rect_union(*cell, span);
    }
}

/* The mask is computed a strip at a time, so that it is never held twice. */
static pixcl_status fill(struct grid *grid, const pixcl_image *mask, struct pxl_rect box,
                         pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(mask->context);
    const size_t width = (size_t)pxl_rect_width(box);
    const int rows = PXL_MIN(STRIP_BYTES / (int)width + 1, pxl_rect_height(box));
    uint8_t *strip = PXL_SCRATCH(&b, uint8_t, width * (size_t)rows);
    struct pxl_goal goal = pxl_picture_goal(&b, mask->picture, PIXCL_GRAY | PIXCL_U8);
    for (int top = box.y0; top < box.y1 && !pxl_failed(&b); top += rows) {
        goal.area = (struct pxl_rect){box.x0, top, box.x1, PXL_MIN(top + rows, box.y1)};
        const struct pxl_pixels pixels = {strip, width, {PXL_U8, 1}, goal.area};
        if (pxl_render_into(mask->context, &goal, &pixels, NULL, &b.error) == PIXCL_OK)
            for (int y = top; y < goal.area.y1; y++)
                add_row(grid, box, strip + (size_t)(y - top) * width, y);
    }
    return pxl_builder_finish(&b, err);
}

/* Takes the cell `first` and all that it is joined to. */
static struct pxl_rect take_area(struct grid *grid, size_t first)
{
    struct pxl_rect area = {0};
    grid->pending[0] = first;
    grid->taken[first] = true;
    for (size_t count = 1; count;) {
        const size_t index = grid->pending[--count];
        const int column = (int)(index % (size_t)grid->columns),
                  row = (int)(index / (size_t)grid->columns);
        area = pxl_rect_union(area, grid->cells[index]);
        for (int y = PXL_MAX(row - 1, 0); y < PXL_MIN(row + 2, grid->rows); y++) {
            for (int x = PXL_MAX(column - 1, 0); x < PXL_MIN(column + 2, grid->columns); x++) {
                const size_t next = (size_t)(cell_at(grid, x, y) - grid->cells);
                if (!grid->taken[next] && !pxl_rect_empty(grid->cells[next])) {
                    grid->taken[next] = true;
                    grid->pending[count++] = next;
                }
            }
        }
    }
    return area;
}

/* Returns false if there are too many. */
static bool take_areas(struct grid *grid, struct pxl_changed_areas *areas)
{
    memset(grid->taken, 0, cell_count(grid) * sizeof *grid->taken);
    areas->count = 0;
    for (size_t i = 0; i < cell_count(grid); i++) {
        if (grid->taken[i] || pxl_rect_empty(grid->cells[i]))
            continue;
        if (areas->count == PXL_MOST_CHANGED_AREAS)
            return false;
        areas->rects[areas->count++] = take_area(grid, i);
    }
    return true;
}

/* Four cells become one, in place: none is written before it has been read. */
static void coarsen(struct grid *grid)
{
    const struct grid fine = *grid;
    grid->columns = pxl_ceil_div(fine.columns, 2);
    grid->rows = pxl_ceil_div(fine.rows, 2);
    for (int row = 0; row < fine.rows; row++) {
        for (int column = 0; column < fine.columns; column++) {
            struct pxl_rect *from = cell_at(&fine, column, row), box = *from;
            struct pxl_rect *to = cell_at(grid, column / 2, row / 2);
            *from = (struct pxl_rect){0};
            *to = pxl_rect_union(*to, box);
        }
    }
}

pixcl_status pxl_find_changed_areas(const pixcl_comparison *result, struct pxl_changed_areas *areas,
                                    pixcl_error *err)
{
    const struct pxl_rect box = pxl_changed_box(result);
    if (pxl_rect_empty(box))
        return PIXCL_OK;
    struct pxl_arena arena = {0};
    struct grid grid = {.columns = pxl_ceil_div(result->width, CELL_SIDE),
                        .rows = pxl_ceil_div(result->height, CELL_SIDE)};
    grid.cells = PXL_NEW(&arena, struct pxl_rect, cell_count(&grid));
    grid.pending = PXL_NEW(&arena, size_t, cell_count(&grid));
    grid.taken = PXL_NEW(&arena, bool, cell_count(&grid));
    areas->rects = calloc(PXL_MIN(cell_count(&grid), PXL_MOST_CHANGED_AREAS), sizeof *areas->rects);
    const pixcl_status status = grid.cells && grid.pending && grid.taken && areas->rects
                                    ? fill(&grid, result->mask, box, err)
                                    : pxl_out_of_memory(err);
    while (status == PIXCL_OK && !take_areas(&grid, areas))
        coarsen(&grid);
    pxl_arena_free(&arena);
    return status;
}
