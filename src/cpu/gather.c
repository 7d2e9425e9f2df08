/* The gather primitive, which reads a whole buffer's stored pixels, a block at a time. */
#include "cpu/core.h"
#include "graph/region.h"

/* The lanes of the scratch ring. */
enum { SAMPLE_NUMBER, MAP_X, MAP_Y, MAP_WEIGHT, GOING, SUMS, GATHER_PLANES = SUMS + 4 };

static bool init(struct pxl_core *core)
{
    return pxl_ring_shape(&core->scratch, GATHER_PLANES, 0, PXL_BLOCK, 1);
}

static bool advance(struct pxl_core *core)
{
    (void)core;
    return true;
}

static void give(struct pxl_core *core, const float *const *controls, const float **out, int x,
                 int y, int count)
{
    (void)x, (void)y;
    const struct pxl_node *node = core->pass->core;
    const struct pxl_call *map = &node->gather.map;
    const struct pxl_program *load = &core->pass->load;
    const struct pxl_workspace *workspace = core->workspace;
    const struct pxl_pixels *from = &workspace->pixels[load->code[0].buffer];
    const struct pxl_rect region = pxl_core_region(node, core->output);
    const int padded = pxl_round_up(count, PXL_PADDING);

    float *planes[GATHER_PLANES];
    pxl_ring_planes(&core->scratch, 0, 0, planes);
    const float *in[PXL_MAX_LANES] = {planes[SAMPLE_NUMBER]};
    memcpy(in + 1, controls, (size_t)(map->stage->inputs - 1) * sizeof *controls);
    for (int c = 0; c < from->layout.channels; c++)
        memset(planes[SUMS + c], 0, (size_t)padded * sizeof(float));
    for (int i = 0; i < padded; i++)
        planes[GOING][i] = 1; /* NOLINT(clang-analyzer-core.NullDereference): all are set above */

    for (int k = 0; k < node->gather.samples; k++) {
        for (int i = 0; i < padded; i++)
            planes[SAMPLE_NUMBER][i] = (float)k;
        map->stage->loops[workspace->isa](in, &planes[MAP_X], map->params, map->table, padded);
        if (!workspace->kernels->sample(&planes[SUMS], planes[GOING], &planes[MAP_X], from, region,
                                        count))
            break;
    }
    for (int lane = 0; lane < load->output_count; lane++)
        out[lane] = planes[SUMS + load->outputs[lane]];
}

const struct pxl_core_kind pxl_gather_core = {init, advance, give};
