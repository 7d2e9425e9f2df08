/* The gather primitive, which reads a whole buffer's stored pixels, a block at a time. */
#include <assert.h>
#include <math.h>

#include "cpu/core.h"
#include "cpu/line.h"
#include "graph/region.h"

/* The lanes of the scratch ring. */
enum {
    SAMPLE_NUMBER,
    MAP_X,
    MAP_Y,
    WEIGHTS, /* and then a sample's terms of the totals */
    TOTALS = WEIGHTS + PXL_LARGEST_SQUARE * PXL_LARGEST_SQUARE,
    GOING = TOTALS + PXL_MOST_TOTALS,
    SUMS,
    GATHER_PLANES = SUMS + 4
};

static bool init(struct pxl_core *core)
{
    assert(core->pass->load.length == 1 ||
           (core->pass->load.length == 2 && core->pass->load.register_count == 4 + 3));
    return pxl_ring_shape(&core->scratch, GATHER_PLANES, 0, PXL_BLOCK, 1);
}

/* How far the source moves, in one direction, while the result moves down a group. */
static ptrdiff_t drift(double a_row)
{
    return lround(PXL_CLAMP(a_row * PXL_GROUP_ROWS, -PXL_BLOCK, PXL_BLOCK));
}

static bool advance(struct pxl_core *core)
{
    const struct pxl_gather *g = &core->pass->core->gather;
    const struct pxl_pixels *from = &core->workspace->pixels[core->pass->load.code[0].buffer];
    core->sampled = (struct pxl_sampled){
        .pixels = from,
        .region = pxl_core_region(core->pass->core, core->output),
        .premultiplies = pxl_gather_premultiplies(core->pass),
        .ahead = drift(g->xy) * (ptrdiff_t)pxl_pixel_size(from->layout) +
                 drift(g->yy) * (ptrdiff_t)from->stride,
    };
    return true;
}

static void clear_sums(const struct pxl_core *core, float *const *planes, struct pxl_sampled from,
                       int count)
{
    for (int c = 0; c < from.pixels->layout.channels; c++)
        memset(planes[SUMS + c], 0, (size_t)count * sizeof(float));
    for (int t = 0; t < pxl_total_count(core->pass->core); t++)
        memset(planes[TOTALS + t], 0, (size_t)count * sizeof(float));
}

static void sum_square(struct pxl_core *core, float *const *planes, const float *const *controls,
                       struct pxl_sampled from, int count)
{
    const struct pxl_gather *gather = &core->pass->core->gather;
    const struct pxl_call *map = &gather->map;
    int first = 0;
    while (first < count && controls[0][first] == 0)
        first++;
    if (first == count) {
        clear_sums(core, planes, from, count);
        return;
    }
    const float *in[PXL_MAX_LANES] = {planes[SAMPLE_NUMBER]};
    memcpy(in + 1, controls, (size_t)(map->stage->inputs - 1) * sizeof *controls);
    float *out[GATHER_PLANES];
    const int before_totals = 2 + gather->side * gather->side;
    for (int i = 0; i < map->stage->outputs; i++)
        out[i] = planes[i < before_totals ? MAP_X + i : TOTALS + i - before_totals];
    map->stage->loops[core->workspace->isa](in, out, map->params, map->table,
                                            pxl_round_up(count, PXL_PADDING));
    core->workspace->kernels->sample_square(&planes[SUMS], out, gather->side, from, count);
}

static void sum_samples(struct pxl_core *core, float *const *planes, const float *const *controls,
                        struct pxl_sampled from, int count)
{
    const struct pxl_gather *gather = &core->pass->core->gather;
    const struct pxl_call *map = &gather->map;
    const struct pxl_workspace *workspace = core->workspace;
    const int padded = pxl_round_up(count, PXL_PADDING);
    const float *in[PXL_MAX_LANES] = {planes[SAMPLE_NUMBER]};
    memcpy(in + 1, controls, (size_t)(map->stage->inputs - 1) * sizeof *controls);
    const int totals = pxl_total_count(core->pass->core);
    clear_sums(core, planes, from, padded);
    for (int i = 0; i < padded; i++)
        planes[GOING][i] = 1; /* NOLINT(clang-analyzer-core.NullDereference): all are set */

    for (int k = 0; k < gather->samples; k++) {
        for (int i = 0; i < padded; i++)
            planes[SAMPLE_NUMBER][i] = (float)k;
        map->stage->loops[workspace->isa](in, &planes[MAP_X], map->params, map->table, padded);
        if (!workspace->kernels->sample(&planes[SUMS], planes[GOING], &planes[MAP_X], from, count,
                                        gather->only_moves))
            break;
        for (int t = 0; t < totals; t++)
            workspace->kernels->add(planes[TOTALS + t], planes[WEIGHTS + 1 + t], padded);
    }
}

/* A line needs no map. Returns false if it leaves the region, or wraps round a ring of rows. */
static bool copy_line(struct pxl_core *core, float *const *planes, const struct pxl_pixels *from,
                      struct pxl_rect region, struct pxl_rect block)
{
    const struct pxl_gather *g = &core->pass->core->gather;
    if (!pxl_rect_contains(region, pxl_core_reach(core->pass->core, block)))
        return false;
    const int count = pxl_rect_width(block);
    const struct pxl_line line = pxl_line_of(g, from, block.x0, block.y0, count);
    if (line.count < count)
        return false;
    const int later = line.y + (int)g->yy * PXL_GROUP_ROWS;
    if (g->yx == 0 && later >= from->rect.y0)
        pxl_ahead_add(&core->workspace->ahead, from, g->xx < 0 ? line.x - count + 1 : line.x, later,
                      count);
    core->workspace->kernels->stride(planes, line.first, line.step, from, region, count);
    return true;
}

static void give(struct pxl_core *core, const float *const *controls, const float **out, int x,
                 int y, int count)
{
    const struct pxl_node *node = core->pass->core;
    const struct pxl_program *load = &core->pass->load;
    const struct pxl_sampled from = core->sampled;
    float *planes[GATHER_PLANES];
    pxl_ring_planes(&core->scratch, 0, 0, planes);
    if (node->gather.side > 1)
        sum_square(core, planes, controls, from, count);
    else if (!node->gather.only_moves || !copy_line(core, &planes[SUMS], from.pixels, from.region,
                                                    (struct pxl_rect){x, y, x + count, y + 1}))
        sum_samples(core, planes, controls, from, count);
    /* Premultiplied colours have the registers after the four channels'. */
    for (int lane = 0; lane < load->output_count; lane++)
        out[lane] = planes[SUMS + load->outputs[lane] % 4];
    for (int t = 0; t < pxl_total_count(node); t++)
        out[load->output_count + t] = planes[TOTALS + t];
}

const struct pxl_core_functions pxl_gather_core = {init, advance, give};
