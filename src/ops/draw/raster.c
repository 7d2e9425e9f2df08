#include "ops/draw/raster.h"

#include <math.h>
#include <stdlib.h>

#include "base/cancel.h"

enum { STRIP_ROWS = 16 };

/* One row of one mark. Only the cells from `low` up to `high` are not zero, so that a thin line
 * costs its length and not its bounding box. */
struct row {
    struct cell {
        float winding; /* how it changes from the pixel before */
        float shade;
    } * cells; /* one more than the raster is wide */
    int low, high;
};

struct raster {
    struct pxl_reader reader;
    struct pxl_arena arena;
    const struct pxl_mark **marks; /* from the bottom */
    size_t mark_count;
    struct pxl_rect rect;
    int channels, next_row;
    struct row rows[STRIP_ROWS];
};

/* The whole number above `v`, within limits. */
static int after(double v, int low, int high)
{
    return (int)PXL_CLAMP(floor(v) + 1, low, high);
}

static void touch(struct row *row, int low, int high)
{
    row->low = PXL_MIN(row->low, low);
    row->high = PXL_MAX(row->high, high);
}

/* A line, from its upper end, with x counted from the raster's left. */
struct edge {
    struct pxl_spot top, bottom;
    float direction;
    int left, right; /* the columns that its mark may change */
};

/* The columns that an edge passes between two heights. */
struct range {
    double low, high;
};

static double x_at(const struct edge *e, double y)
{
    if (y <= e->top.y || y >= e->bottom.y)
        return y <= e->top.y ? e->top.x : e->bottom.x;
    return e->top.x + (y - e->top.y) / (e->bottom.y - e->top.y) * (e->bottom.x - e->top.x);
}

static struct range range_of(const struct edge *e, double above, double below)
{
    const double first = x_at(e, above), last = below >= e->bottom.y ? e->bottom.x : x_at(e, below);
    return (struct range){PXL_MIN(first, last), PXL_MAX(first, last)};
}

static void add_crossing(struct row *row, const struct edge *e, int y)
{
    if (y <= e->top.y || y > e->bottom.y)
        return;
    const int x = after(x_at(e, y), e->left, e->right);
    row->cells[x].winding += e->direction;
    touch(row, x, x + 1);
}

/* Shades the pixels from `inner` away, where they are full, to one further. */
static void add_fringe(struct row *row, const struct edge *e, int y, double inner)
{
    const double outer = inner + 1;
    const struct range range = range_of(e, y - outer, y + outer);
    const int low = after(range.low - outer, e->left, e->right);
    const int high = after(range.high + outer, e->left, e->right);
    const double dx = e->bottom.x - e->top.x, dy = e->bottom.y - e->top.y, down = y - e->top.y;
    const double per_square = 1 / PXL_MAX(dx * dx + dy * dy, 1e-30);
    for (int x = low; x < high; x++) {
        const double across = x - e->top.x;
        const double t = PXL_CLAMP((across * dx + down * dy) * per_square, 0, 1);
        const double off_x = across - t * dx, off_y = down - t * dy;
        const double depth = PXL_CLAMP(outer - sqrt(off_x * off_x + off_y * off_y), 0, 1);
        row->cells[x].shade = PXL_MAX(row->cells[x].shade, (float)(depth * depth));
    }
    touch(row, low, high);
}

/* The integral, up to `u`, of a ramp from 0 to 1. */
static double ramp_area(double u)
{
    return u <= 0 ? 0 : u < 1 ? u * u / 2 : u - 0.5;
}

/* Adds the signed area to the right of the edge, in each pixel's square. */
static void add_area(struct row *row, const struct edge *e, int y)
{
    const double rise = PXL_MIN(e->bottom.y, y + 0.5) - PXL_MAX(e->top.y, y - 0.5);
    if (rise <= 0)
        return;
    const struct range range = range_of(e, y - 0.5, y + 0.5);
    const double width = PXL_MAX(range.high - range.low, 1e-5);
    const int low = after(range.low - 0.5, e->left, e->right);
    const int high = after(range.high + 0.5, e->left, e->right);
    for (int x = low; x < high; x++) {
        const double u = x + 0.5 - range.low;
        row->cells[x].shade +=
            e->direction * (float)(rise * (ramp_area(u) - ramp_area(u - width)) / width);
    }
    row->cells[high].winding += e->direction * (float)rise;
    touch(row, low, high + 1);
}

static void add_edge(struct raster *raster, const struct pxl_ink *ink, struct pxl_rect part,
                     struct pxl_spot from, struct pxl_spot to)
{
    const int x0 = raster->rect.x0;
    from.x -= x0;
    to.x -= x0;
    const bool falls = from.y <= to.y;
    const struct edge e = {falls ? from : to, falls ? to : from, falls ? 1 : -1, part.x0 - x0,
                           part.x1 - x0};
    if (e.top.y - ink->reach >= part.y1 || e.bottom.y + ink->reach < part.y0)
        return;
    const int end = after(e.bottom.y + ink->reach, part.y0, part.y1);
    for (int y = after(e.top.y - ink->reach, part.y0, part.y1); y < end; y++) {
        struct row *row = &raster->rows[y - raster->next_row];
        if (ink->shading == PXL_SHADE_AREA)
            add_area(row, &e, y);
        else
            add_fringe(row, &e, y, ink->shading == PXL_SHADE_LINE ? ink->radius - 0.25 : 0);
        if (ink->shading == PXL_SHADE_FILL)
            add_crossing(row, &e, y);
    }
}

static pixcl_status add_edges(struct raster *raster, const struct pxl_mark *mark,
                              struct pxl_rect part, pixcl_error *err)
{
    const struct pxl_vertex *v = mark->vertices;
    for (int i = 1, first = 0; i < mark->count; i++) {
        TRY(pxl_check_cancelled(err));
        if (v[i].starts) {
            first = i;
            continue;
        }
        add_edge(raster, &mark->ink, part, v[i - 1].at, v[i].at);
        const bool is_last = i + 1 == mark->count || v[i + 1].starts;
        if (is_last && !v[i].closes && mark->ink.shading != PXL_SHADE_LINE)
            add_edge(raster, &mark->ink, part, v[i].at, v[first].at);
    }
    return PIXCL_OK;
}

static float coverage(const struct pxl_ink *ink, float winding, float shade)
{
    if (ink->shading == PXL_SHADE_AREA) {
        const float area = PXL_MIN(fabsf(winding + shade), 1);
        return ink->is_jagged ? (float)(area >= 0.5f) : area;
    }
    if ((int)winding & (ink->even_odd ? 1 : ~0))
        return 1;
    return ink->is_jagged ? (float)(shade >= 1.0f / 3) : shade;
}

/* Puts a row of the mark over the pixels, and leaves its cells zero. */
static inline void paint_channels(struct row *row, const struct pxl_ink *ink, int end,
                                  uint16_t *pixels, int channels)
{
    float paint[4], winding = 0;
    uint16_t solid[4];
    for (int c = 0; c < channels; c++) {
        paint[c] = 65535 * (c == channels - 1 ? 1 : ink->color.ch[c]);
        solid[c] = (uint16_t)(paint[c] + 0.5f);
    }
    for (int x = row->low; x < PXL_MIN(row->high, end); x++) {
        winding += row->cells[x].winding;
        const float alpha = coverage(ink, winding, row->cells[x].shade) * ink->color.ch[PXL_A];
        uint16_t *pixel = pixels + (ptrdiff_t)x * channels;
        if (alpha == 1)
            memcpy(pixel, solid, (size_t)channels * sizeof *pixel);
        else if (alpha > 0)
            for (int c = 0; c < channels; c++)
                pixel[c] =
                    (uint16_t)((float)pixel[c] + (paint[c] - (float)pixel[c]) * alpha + 0.5f);
    }
    if (row->low < row->high)
        memset(row->cells + row->low, 0, (size_t)(row->high - row->low) * sizeof *row->cells);
    *row = (struct row){row->cells, PXL_FAR, 0};
}

/* Each number of channels gets a loop of its own. */
static void paint_row(struct row *row, const struct pxl_ink *ink, int end, void *pixels,
                      int channels)
{
    if (channels == 1)
        paint_channels(row, ink, end, pixels, 1);
    else if (channels == 2)
        paint_channels(row, ink, end, pixels, 2);
    else
        paint_channels(row, ink, end, pixels, 4);
}

static pixcl_status read_strip(struct raster *raster, uint8_t *rows, size_t stride, int count,
                               pixcl_error *err)
{
    const struct pxl_rect strip = {raster->rect.x0, raster->next_row, raster->rect.x1,
                                   raster->next_row + count};
    for (int y = 0; y < count; y++)
        memset(rows + (size_t)y * stride, 0,
               (size_t)pxl_rect_width(strip) * (size_t)raster->channels * PXL_U16);
    for (size_t i = 0; i < raster->mark_count; i++) {
        const struct pxl_mark *mark = raster->marks[i];
        const struct pxl_rect part = pxl_rect_intersect(mark->rect, strip);
        if (pxl_rect_empty(part))
            continue;
        TRY(add_edges(raster, mark, part, err));
        for (int y = part.y0 - strip.y0; y < part.y1 - strip.y0; y++)
            paint_row(&raster->rows[y], &mark->ink, part.x1 - strip.x0, rows + (size_t)y * stride,
                      raster->channels);
    }
    raster->next_row = strip.y1;
    return PIXCL_OK;
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    for (int y = 0; y < count; y += STRIP_ROWS)
        TRY(read_strip((struct raster *)reader, rows + (size_t)y * stride, stride,
                       PXL_MIN(STRIP_ROWS, count - y), err));
    return PIXCL_OK;
}

static void close_raster(struct pxl_reader *reader)
{
    pxl_arena_free(&((struct raster *)reader)->arena);
    free(reader);
}

struct pxl_reader *pxl_raster_reader(const struct pxl_mark *top, struct pxl_rect rect, int channels)
{
    struct raster *raster = malloc(sizeof *raster);
    if (!raster)
        return NULL;
    *raster = (struct raster){
        {read_rows, close_raster}, .rect = rect, .channels = channels, .next_row = rect.y0};
    for (const struct pxl_mark *mark = top; mark; mark = mark->under)
        raster->mark_count++;
    const int row_count = PXL_MIN(STRIP_ROWS, pxl_rect_height(rect)),
              stride = pxl_rect_width(rect) + 1;
    raster->marks = PXL_NEW(&raster->arena, const struct pxl_mark *, raster->mark_count);
    struct cell *cells = PXL_NEW(&raster->arena, struct cell, row_count * stride);
    if (!raster->marks || !cells) {
        close_raster(&raster->reader);
        return NULL;
    }
    for (size_t i = raster->mark_count; top; top = top->under)
        raster->marks[--i] = top;
    for (int y = 0; y < row_count; y++)
        raster->rows[y] = (struct row){cells + (ptrdiff_t)y * stride, PXL_FAR, 0};
    return &raster->reader;
}
