#include "cpu/direct.h"

#include <stdlib.h>

#include "cpu/line.h"
#include "graph/region.h"

/* A longer program is not examined. */
enum { MOST_REGISTERS = 256 };

/* Fewer operations on a sample are done in vectors as quickly as it is looked up. */
enum { LOOK_UP_COST = 16 };

/* NULL if there is none, or more than one. */
static const struct pxl_instruction *only(const struct pxl_program *program, enum pxl_opcode opcode)
{
    const struct pxl_instruction *found = NULL;
    for (int i = 0; i < program->length; i++) {
        if (program->code[i].opcode == opcode && found)
            return NULL;
        found = program->code[i].opcode == opcode ? &program->code[i] : found;
    }
    return found;
}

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

/* Whether each output in `area` depends on nothing but the same channel of the one load. */
static bool keeps_channels_apart(const struct pxl_program *program, struct pxl_rect area)
{
    uint8_t channels[MOST_REGISTERS]; /* a bit for each that a register depends on */
    if (program->register_count > MOST_REGISTERS)
        return false;
    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *instruction = &program->code[i];
        if (instruction->opcode == PXL_DO_POSITION ||
            (instruction->opcode != PXL_DO_SET && !pxl_rect_contains(instruction->view.clip, area)))
            return false;
        uint8_t read = 0;
        for (int k = 0; k < instruction->input_count; k++)
            read |= channels[instruction->inputs[k]];
        for (int k = 0; k < instruction->outputs; k++)
            channels[instruction->first_output + k] =
                instruction->opcode == PXL_DO_LOAD ? (uint8_t)(1 << k) : read;
    }
    for (int c = 0; c < program->output_count; c++)
        if (channels[program->outputs[c]] & ~(1 << c))
            return false;
    return true;
}

static bool are_alike(const struct pxl_pixels *a, const struct pxl_pixels *b)
{
    return a->layout.sample == b->layout.sample && a->layout.channels == b->layout.channels &&
           a->layout.channels <= 4 && !a->plane_stride && !b->plane_stride;
}

struct pxl_direct pxl_direct_find(const struct pxl_plan *plan, int index,
                                  const struct pxl_pixels *buffers, struct pxl_rect area)
{
    const struct pxl_pass *pass = &plan->passes[index];
    const struct pxl_node *core = pass->core;
    const struct pxl_instruction *load = only(core ? &pass->load : &pass->store, PXL_DO_LOAD);
    if (!load || !are_alike(&buffers[load->buffer], &buffers[index]) ||
        pass->store.output_count != buffers[index].layout.channels)
        return (struct pxl_direct){PXL_NOT_DIRECT};
    struct pxl_direct direct = {PXL_NOT_DIRECT, pass, load, &buffers[load->buffer],
                                &buffers[index]};
    const bool has_bytes = direct.to->layout.sample == PXL_U8;
    if (!core) {
        if (has_bytes && pxl_rect_width(area) >= PXL_BYTE_VALUES &&
            pass->store.cost >= LOOK_UP_COST * load->outputs &&
            keeps_channels_apart(&pass->store, area))
            direct.kind = PXL_DIRECT_CURVES;
        return direct;
    }
    const struct pxl_rect reach = pxl_core_reach(core, pxl_core_output(pass, area));
    const struct pxl_rect read = pxl_border_region(core->border, reach);
    if (load->outputs != direct.to->layout.channels || !hands_on(&pass->load, load, read) ||
        !hands_on(&pass->store, only(&pass->store, PXL_DO_CORE), area))
        return direct;
    if (core->kind == PXL_NODE_GATHER && core->gather.only_moves && pxl_rect_contains(read, reach))
        direct.kind = PXL_DIRECT_MOVES;
    if (core->kind == PXL_NODE_SEPARABLE && core->separable.fold != PXL_FOLD_SUM && has_bytes)
        direct.kind = PXL_DIRECT_EXTREMES;
    return direct;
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

/* Copies the columns from x0 up to x1 from where the border has them. `row` is at `origin`. */
static void extend(uint8_t *row, struct pxl_border border, int origin, int x0, int x1, size_t size)
{
    for (int x = x0; x < x1; x++) {
        const int inside = pxl_edge_index(border.x, x, border.domain.x0, border.domain.x1);
        memcpy(row + (size_t)(x - origin) * size, row + (size_t)(inside - origin) * size, size);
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
        extend(columns, border, held.x0, reach.x0, PXL_MIN(read.x0, reach.x1), size);
        extend(columns, border, held.x0, PXL_MAX(read.x1, reach.x0), reach.x1, size);
        for (int k = 0; k < across.taps; k++)
            taps[k] = columns + (size_t)(reach.x0 - held.x0 + k * across.step) * size;
        kernels->fold_bytes(pxl_pixel_at(direct->to, tile.x0, y), taps, across.taps,
                            core->separable.fold, (size_t)pxl_rect_width(tile) * size);
    }
    free(taps);
    free(columns);
    return has_room;
}

bool pxl_direct_run(const struct pxl_direct *direct, const struct pxl_kernels *kernels,
                    struct pxl_rect tile)
{
    if (direct->kind == PXL_DIRECT_EXTREMES)
        return fold_tile(direct, kernels, tile);
    for (int y = tile.y0; y < tile.y1; y++) {
        if (direct->kind == PXL_DIRECT_MOVES)
            move_row(direct, kernels, tile.x0, tile.x1, y);
        else
            kernels->look_up(pxl_pixel_at(direct->to, tile.x0, y), loaded_at(direct, tile.x0, y),
                             direct->curves, direct->to->layout.channels, pxl_rect_width(tile));
    }
    return true;
}
