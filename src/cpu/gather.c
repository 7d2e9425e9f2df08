/* The gather primitive, which reads a whole buffer's stored pixels, a block at a time. */
#include "cpu/core.h"
#include "cpu/line.h"
#include "graph/region.h"

/* The lanes of the scratch ring. */
enum {
    SAMPLE_NUMBER,
    MAP_X,
    MAP_Y,
    MAP_WEIGHT,
    TERMS,
    TOTALS = TERMS + PXL_MOST_TOTALS,
    GOING = TOTALS + PXL_MOST_TOTALS,
    SUMS,
    GATHER_PLANES = SUMS + 4
};

static bool init(struct pxl_core *core)
{
    return pxl_ring_shape(&core->scratch, GATHER_PLANES, 0, PXL_BLOCK, 1);
}

static bool advance(struct pxl_core *core)
{
    (void)core;
    return true;
}

static void sum_samples(struct pxl_core *core, float *const *planes, const float *const *controls,
                        const struct pxl_pixels *from, struct pxl_rect region, int count)
{
    const struct pxl_gather *gather = &core->pass->core->gather;
    const struct pxl_call *map = &gather->map;
    const struct pxl_workspace *workspace = core->workspace;
    const int padded = pxl_round_up(count, PXL_PADDING);
    const float *in[PXL_MAX_LANES] = {planes[SAMPLE_NUMBER]};
    memcpy(in + 1, controls, (size_t)(map->stage->inputs - 1) * sizeof *controls);
    for (int c = 0; c < from->layout.channels; c++)
        memset(planes[SUMS + c], 0, (size_t)padded * sizeof(float));
    const int totals = pxl_total_count(core->pass->core);
    for (int t = 0; t < totals; t++)
        memset(planes[TOTALS + t], 0, (size_t)padded * sizeof(float));
    for (int i = 0; i < padded; i++)
        planes[GOING][i] = 1; /* NOLINT(clang-analyzer-core.NullDereference): all are set */

    for (int k = 0; k < gather->samples; k++) {
        for (int i = 0; i < padded; i++)
            planes[SAMPLE_NUMBER][i] = (float)k;
        map->stage->loops[workspace->isa](in, &planes[MAP_X], map->params, map->table, padded);
        if (!workspace->kernels->sample(&planes[SUMS], planes[GOING], &planes[MAP_X], from, region,
                                        count, gather->only_moves))
            break;
        for (int t = 0; t < totals; t++)
            workspace->kernels->add(planes[TOTALS + t], planes[TERMS + t], padded);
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
    const struct pxl_pixels *from = &core->workspace->pixels[load->code[0].buffer];
    const struct pxl_rect region = pxl_core_region(node, core->output);
    float *planes[GATHER_PLANES];
    pxl_ring_planes(&core->scratch, 0, 0, planes);
    if (!node->gather.only_moves ||
        !copy_line(core, &planes[SUMS], from, region, (struct pxl_rect){x, y, x + count, y + 1}))
        sum_samples(core, planes, controls, from, region, count);
    for (int lane = 0; lane < load->output_count; lane++)
        out[lane] = planes[SUMS + load->outputs[lane]];
    for (int t = 0; t < pxl_total_count(node); t++)
        out[load->output_count + t] = planes[TOTALS + t];
}

const struct pxl_core_functions pxl_gather_core = {init, advance, give};
