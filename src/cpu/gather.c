/* The gather primitive, which reads a whole buffer's stored pixels, a block at a time. */
#include "cpu/core.h"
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

/* A block of a picture that is only turned or mirrored lies on a line, and needs no map. Returns
 * false if the line leaves the region, or wraps round a ring of rows. */
static bool copy_line(struct pxl_core *core, float *const *planes, const struct pxl_pixels *from,
                      struct pxl_rect region, struct pxl_rect block)
{
    const struct pxl_gather *g = &core->pass->core->gather;
    if (!pxl_rect_contains(region, pxl_core_reach(core->pass->core, block)))
        return false;
    const int x = (int)(g->xx * block.x0 + g->xy * block.y0 + g->x0);
    const int y = (int)(g->yx * block.x0 + g->yy * block.y0 + g->y0);
    const int xx = (int)g->xx, yx = (int)g->yx, yy = (int)g->yy;
    const int last = pxl_rect_width(block) - 1;
    const uint8_t *first = pxl_pixel_at(from, x, y);
    const ptrdiff_t step =
        xx * (ptrdiff_t)pxl_pixel_size(from->layout) + yx * (ptrdiff_t)from->stride;
    if (pxl_pixel_at(from, x + xx * last, y + yx * last) - first != last * step)
        return false;
    if (yx == 0 && y + yy * PXL_GROUP_ROWS >= from->rect.y0)
        pxl_ahead_add(&core->workspace->ahead, from, PXL_MIN(x, x + xx * last),
                      y + yy * PXL_GROUP_ROWS, last + 1);
    core->workspace->kernels->stride(planes, first, step, from, region, last + 1);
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
