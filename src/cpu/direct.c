#include "cpu/direct.h"

#include <stdlib.h>

#include "cpu/line.h"
#include "graph/curves.h"
#include "graph/median.h"
#include "graph/region.h"

/* Whether the program's outputs in `area` are just the instruction's. */
static bool hands_on(const struct pxl_program *program, const struct pxl_instruction *instruction,
                     struct pxl_rect area)
{
    bool same = instruction && instruction->outputs == program->output_count &&
                pxl_rect_contains(instruction->view.clip, area);
    for (int c = 0; same && c < program->output_count; c++)
        same = program->outputs[c] == instruction->first_output + c;
    return same;
}

static const struct pxl_instruction *only_load(const struct pxl_pass *pass)
{
    return pxl_only_instruction(pass->core ? &pass->load : &pass->store, PXL_DO_LOAD);
}

static bool are_alike(struct pxl_layout a, struct pxl_layout b)
{
    return a.sample == b.sample && a.channels == b.channels && a.channels <= 4;
}

enum pxl_direct_kind pxl_direct_kind(const struct pxl_plan *plan, int index, struct pxl_rect area)
{
    const struct pxl_pass *pass = &plan->passes[index];
    const struct pxl_node *core = pass->core;
    const struct pxl_instruction *load = only_load(pass);
    const struct pxl_layout layout = plan->buffers[index].layout;
    if (!load || !are_alike(plan->buffers[load->buffer].layout, layout) ||
        pass->store.output_count != layout.channels)
        return PXL_NOT_DIRECT;
    if (!core)
        return pxl_rect_width(area) >= PXL_BYTE_VALUES && pxl_curves_load(plan, index, area)
                   ? PXL_DIRECT_CURVES
                   : PXL_NOT_DIRECT;
    const struct pxl_rect reach = pxl_core_reach(core, pxl_core_output(pass, area));
    const struct pxl_rect read = pxl_border_region(core->border, reach);
    if (!hands_on(&pass->load, load, read) ||
        !hands_on(&pass->store, pxl_only_instruction(&pass->store, PXL_DO_CORE), area))
        return PXL_NOT_DIRECT;
    if (core->kind == PXL_NODE_GATHER && core->gather.only_moves && pxl_rect_contains(read, reach))
        return PXL_DIRECT_MOVES;
    if (layout.sample != PXL_U8)
        return PXL_NOT_DIRECT;
    if (core->kind == PXL_NODE_SEPARABLE && core->separable.fold != PXL_FOLD_SUM)
        return PXL_DIRECT_EXTREMES;
    return core->kind == PXL_NODE_MEDIAN ? PXL_DIRECT_MEDIANS : PXL_NOT_DIRECT;
}

struct pxl_direct pxl_direct_find(const struct pxl_plan *plan, int index,
                                  const struct pxl_pixels *buffers, struct pxl_rect area)
{
    const struct pxl_pass *pass = &plan->passes[index];
    const struct pxl_instruction *load = only_load(pass);
    if (!load || buffers[load->buffer].plane_stride || buffers[index].plane_stride)
        return (struct pxl_direct){PXL_NOT_DIRECT};
    return (struct pxl_direct){pxl_direct_kind(plan, index, area), pass, load,
                               &buffers[load->buffer], &buffers[index]};
}

static const uint8_t *loaded_at(const struct pxl_direct *direct, int x, int y)
{
    return pxl_pixel_at(direct->from, x + direct->load->view.dx, y + direct->load->view.dy);
}

static void move_row(const struct pxl_direct *direct, const struct pxl_kernels *kernels, int left,
                     int right, int y)
{
    const struct pxl_pass *pass = direct->pass;
    for (int x = left; x < right;) {
        const struct pxl_line line = pxl_line_of(&pass->core->gather, direct->from,
                                                 x + pass->core_dx, y + pass->core_dy, right - x);
        kernels->move(pxl_pixel_at(direct->to, x, y), line.first, line.step, direct->to->layout,
                      line.count);
        x += line.count;
    }
}

/* Fills the columns that `reach` has beyond `read`, in a row that starts with the first of either.
 */
static void extend(uint8_t *row, struct pxl_border border, struct pxl_rect reach,
                   struct pxl_rect read, size_t size)
{
    const int origin = PXL_MIN(reach.x0, read.x0);
    const int ends[2][2] = {{reach.x0, PXL_MIN(read.x0, reach.x1)},
                            {PXL_MAX(read.x1, reach.x0), reach.x1}};
    for (int end = 0; end < 2; end++) {
        for (int x = ends[end][0]; x < ends[end][1]; x++) {
            const int inside = pxl_edge_index(border.x, x, border.domain.x0, border.domain.x1);
            memcpy(row + (size_t)(x - origin) * size, row + (size_t)(inside - origin) * size, size);
        }
    }
}

static bool fold_tile(const struct pxl_direct *direct, const struct pxl_kernels *kernels,
                      struct pxl_rect tile)
{
    const struct pxl_node *core = direct->pass->core;
    const struct pxl_axis across = core->separable.x, down = core->separable.y;
    const struct pxl_border border = core->border;
    const struct pxl_rect reach = pxl_core_reach(core, pxl_core_output(direct->pass, tile));
    const struct pxl_rect read = pxl_border_region(border, reach),
                          held = pxl_rect_union(reach, read);
    const size_t size = pxl_pixel_size(direct->to->layout);
    uint8_t *columns = malloc((size_t)pxl_rect_width(held) * size);
    const uint8_t **taps = malloc((size_t)PXL_MAX(across.taps, down.taps) * sizeof *taps);
    const bool has_room = columns && taps;

    for (int y = tile.y0; has_room && y < tile.y1; y++) {
        for (int k = 0; k < down.taps; k++)
            taps[k] = loaded_at(direct, read.x0,
                                pxl_edge_index(border.y, reach.y0 + y - tile.y0 + k * down.step,
                                               border.domain.y0, border.domain.y1));
        kernels->fold_bytes(columns + (size_t)(read.x0 - held.x0) * size, taps, down.taps,
                            core->separable.fold, (size_t)pxl_rect_width(read) * size);
        extend(columns, border, reach, read, size);
        for (int k = 0; k < across.taps; k++)
            taps[k] = columns + (size_t)(reach.x0 - held.x0 + k * across.step) * size;
        kernels->fold_bytes(pxl_pixel_at(direct->to, tile.x0, y), taps, across.taps,
                            core->separable.fold, (size_t)pxl_rect_width(tile) * size);
    }
    free(taps);
    free(columns);
    return has_room;
}

/* Copies the latest rows, with their borders, into a ring. Two more rows after it are the padding.
 */
static bool median_tile(const struct pxl_direct *direct, const struct pxl_kernels *kernels,
                        struct pxl_rect tile)
{
    const struct pxl_node *core = direct->pass->core;
    const struct pxl_border border = core->border;
    const struct pxl_rect reach = pxl_core_reach(core, pxl_core_output(direct->pass, tile));
    const struct pxl_rect read = pxl_border_region(border, reach),
                          held = pxl_rect_union(reach, read);
    const int count = core->stencil.tap_count, side = pxl_median_side(count);
    const int width = pxl_rect_width(core->stencil.extent), height = count / width;
    const size_t size = pxl_pixel_size(direct->to->layout),
                 pitch = (size_t)pxl_rect_width(held) * size + PXL_SLACK;
    uint8_t *ring = calloc((size_t)height + 2, pitch);
    if (!ring)
        return false;
    const uint8_t *taps[PXL_LARGEST_MEDIAN * PXL_LARGEST_MEDIAN];
    memset(ring + (size_t)height * pitch, UINT8_MAX, pitch);
    for (int k = count; k < side * side; k++)
        taps[k] = ring + (size_t)(height + (pxl_median_padding(k - count) < 0)) * pitch;

    for (int i = 0; i < pxl_rect_height(reach); i++) {
        uint8_t *row = ring + (size_t)(i % height) * pitch;
        const int y = pxl_edge_index(border.y, reach.y0 + i, border.domain.y0, border.domain.y1);
        memcpy(row + (size_t)(read.x0 - held.x0) * size, loaded_at(direct, read.x0, y),
               (size_t)pxl_rect_width(read) * size);
        extend(row, border, reach, read, size);
        for (int k = 0; k < width; k++)
            taps[i % height * width + k] = row + (size_t)(reach.x0 - held.x0 + k) * size;
        if (i >= height - 1)
            kernels->median_bytes(pxl_pixel_at(direct->to, tile.x0, tile.y0 + i - (height - 1)),
                                  taps, side, (size_t)pxl_rect_width(tile) * size);
    }
    free(ring);
    return true;
}

bool pxl_direct_run(const struct pxl_direct *direct, const struct pxl_kernels *kernels,
                    struct pxl_rect tile)
{
    if (direct->kind == PXL_DIRECT_EXTREMES)
        return fold_tile(direct, kernels, tile);
    if (direct->kind == PXL_DIRECT_MEDIANS)
        return median_tile(direct, kernels, tile);
    for (int y = tile.y0; y < tile.y1; y++) {
        if (direct->kind == PXL_DIRECT_MOVES)
            move_row(direct, kernels, tile.x0, tile.x1, y);
        else
            kernels->look_up(pxl_pixel_at(direct->to, tile.x0, y), loaded_at(direct, tile.x0, y),
                             direct->curves, direct->to->layout.channels, pxl_rect_width(tile));
    }
    return true;
}
