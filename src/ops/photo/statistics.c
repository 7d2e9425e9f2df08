/* Code values are counted where they are computed, and everything follows from their histogram.
 * Floats have no such bound, and are added up on the host, row after row so that the order never
 * changes. */
#include "ops/photo/statistics.h"

#include <math.h>

#include "engine/pipe.h"
#include "engine/render.h"
#include "ops/photo/statistics.maths.h"

enum { BINS = COUNT(((pixcl_statistics){0}).histogram) };

/* Some numbers. `squares` are of their distances from their mean, which loses nothing to a large
 * one. */
struct moments {
    double count, mean, squares;
};

static void merge(struct moments *all, struct moments more)
{
    if (!more.count)
        return;
    const double count = all->count + more.count, distance = more.mean - all->mean;
    all->squares += more.squares + distance * distance * (all->count * more.count / count);
    all->mean += distance * (more.count / count);
    all->count = count;
}

static void note(pixcl_statistics *statistics, double value, int64_t count)
{
    statistics->minimum = fmin(statistics->minimum, value);
    statistics->maximum = fmax(statistics->maximum, value);
    statistics->histogram[(int)PXL_CLAMP(value * BINS, 0, BINS - 1)] += count;
}

struct gathering {
    struct pxl_writer writer;
    int width, channels;
    pixcl_statistics *statistics;
    struct moments moments[4];
};

static void gather_row(struct gathering *g, const float *row, int c)
{
    struct moments own = {0};
    for (ptrdiff_t x = 0; x < g->width; x++) {
        const double value = row[x * g->channels];
        if (!isfinite(value))
            continue;
        note(&g->statistics[c], value, 1);
        own.count++;
        own.mean += value;
    }
    own.mean /= fmax(own.count, 1);
    for (ptrdiff_t x = 0; x < g->width; x++) {
        const double distance = row[x * g->channels] - own.mean;
        own.squares += isfinite(distance) ? distance * distance : 0;
    }
    merge(&g->moments[c], own);
}

static pixcl_status gather_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                                int count, pixcl_error *err)
{
    (void)err;
    struct gathering *g = (struct gathering *)writer;
    for (int y = 0; y < count; y++, rows += stride)
        for (int c = 0; c < g->channels; c++)
            gather_row(g, (const float *)rows + c, c);
    return PIXCL_OK;
}

static void count_codes(struct pxl_builder *b, pixcl_context *context, struct pxl_goal stored,
                        struct gathering *g)
{
    const int full = stored.layout.sample == PXL_U8 ? UINT8_MAX : UINT16_MAX;
    struct pxl_goal goal = {stored.area, .tally_count = g->channels};
    for (int c = 0; c < g->channels; c++)
        goal.tallies[c] = (struct pxl_tally){
            PXL_TALLY_HISTOGRAM,
            pxl_point1(b, PXL_CALL(stored_code, (float)full), &stored.channels[c])};
    int64_t *counts = PXL_SCRATCH(b, int64_t, g->channels * PXL_BINS);
    if (pxl_failed(b) || pxl_render_into(context, &goal, NULL, counts, &b->error) != PIXCL_OK)
        return;
    for (int c = 0; c < g->channels; c++, counts += PXL_BINS) {
        for (int code = 0; code <= full; code++) {
            if (counts[code])
                note(&g->statistics[c], (double)code / full, counts[code]);
            merge(&g->moments[c], (struct moments){(double)counts[code], (double)code / full});
        }
    }
}

pixcl_status pxl_take_statistics(pixcl_context *context, const pxl_picture *picture,
                                 pixcl_statistics statistics[4], pixcl_error *err)
{
    struct pxl_builder b = pxl_context_builder(context);
    pxl_picture scaled = *picture;
    scaled.datatype = (struct pxl_datatype){0}; /* so that full scale is 1 here too */
    scaled.depth = picture->is_calculated ? PXL_F32 : picture->depth;
    const struct pxl_goal goal = pxl_picture_goal(&b, scaled, pxl_natural_format(&scaled));
    struct gathering g = {{gather_rows}, picture->width, goal.layout.channels, statistics};
    for (int c = 0; c < 4; c++)
        statistics[c] = (pixcl_statistics){NAN, NAN, NAN, NAN};
    struct pxl_sink sink = pxl_writer_sink(&g.writer);
    if (goal.layout.sample != PXL_F32)
        count_codes(&b, context, goal, &g);
    else if (!pxl_failed(&b))
        pxl_render(context, &goal, &sink, &b.error);
    for (int c = 0; c < g.channels; c++) {
        statistics[c].mean = g.moments[c].count ? g.moments[c].mean : NAN;
        statistics[c].deviation = sqrt(g.moments[c].squares / g.moments[c].count);
    }
    return pxl_builder_finish(&b, err);
}
