#include "cpu/machine.h"

#include <limits.h>

enum { SLOT_SIZE = PXL_BLOCK + PXL_SLACK + PXL_PADDING };

/* About as many as a core can wait for at once. They arrive while the stage computes. */
enum { LINES_A_STAGE = 14 };

static _Alignas(PXL_CACHE_LINE) const float zeros[SLOT_SIZE];

/* For each register, the last instruction that reads it; the program's length for an output. */
static int *find_last_uses(const struct pxl_program *program, struct pxl_arena *arena)
{
    int *last_use = PXL_NEW(arena, int, program->register_count);
    for (int i = 0; last_use && i < program->length; i++) {
        const struct pxl_instruction *instruction = &program->code[i];
        for (int k = 0; k < instruction->outputs; k++)
            last_use[instruction->first_output + k] = i;
        for (int k = 0; k < instruction->input_count; k++)
            last_use[instruction->inputs[k]] = i;
    }
    for (int i = 0; last_use && i < program->output_count; i++)
        last_use[program->outputs[i]] = program->length;
    return last_use;
}

/* Slots are handed on as soon as a register dies, so a long chain stays in the cache. */
struct slot_stack {
    float **slots;
    int count;
};

static void retire(struct pxl_machine *machine, struct slot_stack *idle, int *last_use, int reg,
                   int now)
{
    if (last_use[reg] == now && machine->slots[reg])
        idle->slots[idle->count++] = machine->slots[reg];
    if (last_use[reg] == now)
        last_use[reg] = -1;
}

static bool set_constant(struct pxl_machine *machine, const struct pxl_instruction *set,
                         struct pxl_arena *arena)
{
    float *plane = PXL_NEW(arena, float, SLOT_SIZE);
    for (int i = 0; plane && i < SLOT_SIZE; i++)
        plane[i] = set->constant;
    machine->values[set->first_output] = plane;
    return plane != NULL;
}

bool pxl_machine_init(struct pxl_machine *machine, const struct pxl_program *program,
                      const struct pxl_pixels *target, struct pxl_workspace *workspace)
{
    struct pxl_arena *arena = &workspace->arena;
    struct pxl_folded *folded = PXL_NEW(arena, struct pxl_folded, 1);
    if (!folded || !pxl_fold_alpha(folded, program, workspace->pixels, target, arena))
        return false;
    program = &folded->program;
    const int registers = program->register_count;
    *machine = (struct pxl_machine){
        .program = program,
        .folded = folded,
        .workspace = workspace,
        .values = PXL_NEW(arena, const float *, registers),
        .homes = PXL_NEW(arena, float *, registers),
        .slots = PXL_NEW(arena, float *, registers),
        .active = PXL_NEW(arena, const struct pxl_instruction *, program->length)};
    struct slot_stack idle = {PXL_NEW(arena, float *, registers), 0};
    int *last_use = find_last_uses(program, arena);
    if (!machine->values || !machine->homes || !machine->slots || !machine->active || !idle.slots ||
        !last_use)
        return false;

    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *instruction = &program->code[i];
        if (instruction->opcode == PXL_DO_SET && !set_constant(machine, instruction, arena))
            return false;
        for (int k = 0; k < instruction->input_count; k++)
            retire(machine, &idle, last_use, instruction->inputs[k], i);
        if (instruction->opcode == PXL_DO_SET || instruction->opcode == PXL_DO_CORE)
            continue;
        const int end = instruction->first_output + instruction->outputs;
        for (int reg = instruction->first_output; reg < end; reg++) {
            float *slot = idle.count ? idle.slots[--idle.count] : PXL_NEW(arena, float, SLOT_SIZE);
            if (!slot)
                return false;
            machine->homes[reg] = machine->slots[reg] = slot;
        }
        for (int reg = instruction->first_output; reg < end; reg++)
            retire(machine, &idle, last_use, reg, i);
    }
    return true;
}

/* The part of a block that lies inside an instruction's clip. */
struct block {
    int x, y, count;
    int begin, end; /* from the block's start */
};

static void clear_outside(float *plane, const struct block *block)
{
    if (block->begin > 0)
        memset(plane, 0, (size_t)block->begin * sizeof(float));
    if (block->end < block->count)
        memset(plane + block->end, 0, (size_t)(block->count - block->end) * sizeof(float));
}

static void copy_inside(float *to, const float *inside, const struct block *block)
{
    memmove(to + block->begin, inside, (size_t)(block->end - block->begin) * sizeof(float));
    clear_outside(to, block);
}

static void load(struct pxl_machine *machine, const struct pxl_instruction *instruction,
                 const struct block *block)
{
    struct pxl_workspace *workspace = machine->workspace;
    const struct pxl_ring *ring = &workspace->rings[instruction->buffer];
    float *const *homes = &machine->homes[instruction->first_output];
    const int x = block->x + block->begin + instruction->view.dx,
              y = block->y + instruction->view.dy;
    const int count = block->end - block->begin;
    float *planes[PXL_MAX_LANES];

    if (ring->data) {
        pxl_ring_planes(ring, x, y, planes);
        for (int c = 0; c < instruction->outputs; c++) {
            if (count == block->count)
                machine->values[instruction->first_output + c] = planes[c];
            else
                copy_inside(homes[c], planes[c], block);
        }
        return;
    }
    const struct pxl_pixels *pixels = &workspace->pixels[instruction->buffer];
    for (int c = 0; c < instruction->outputs; c++) {
        planes[c] = homes[c] + block->begin;
        clear_outside(homes[c], block);
    }
    pxl_ahead_add(&workspace->ahead, pixels, x, y + machine->rows_ahead, count);
    pxl_ahead_fetch(&workspace->ahead, LINES_A_STAGE);
    const struct pxl_kernels *kernels = workspace->kernels;
    if (machine->folded->premultiplies[instruction - machine->program->code])
        kernels->unpack_premultiplied(planes, pxl_pixel_at(pixels, x, y), count);
    else
        for (int i = 0; i < pxl_plane_count(pixels); i++)
            kernels->unpack(planes + i,
                            pxl_pixel_at(pixels, x, y) + (size_t)i * pixels->plane_stride,
                            pxl_plane_layout(pixels), count);
}

static void execute(struct pxl_machine *machine, const struct pxl_instruction *instruction, int x,
                    int y, int count)
{
    const struct pxl_rect clip = instruction->view.clip;
    const struct block block = {x, y, count, PXL_MAX(clip.x0 - x, 0), PXL_MIN(clip.x1 - x, count)};
    const bool outside = block.begin >= block.end;

    float *const *out = &machine->homes[instruction->first_output];
    const float **values = &machine->values[instruction->first_output];
    for (int k = 0; k < instruction->outputs; k++)
        values[k] = outside ? zeros : out[k];
    if (outside)
        return;

    const float *in[PXL_MAX_LANES];
    for (int k = 0; k < instruction->input_count; k++)
        in[k] = machine->values[instruction->inputs[k]];
    const int padded = (block.count + PXL_PADDING - 1) & -PXL_PADDING;
    switch (instruction->opcode) {
    case PXL_DO_STAGE: {
        pxl_ahead_fetch(&machine->workspace->ahead, LINES_A_STAGE);
        const struct pxl_call *call = &instruction->node->call;
        call->stage->loops[machine->workspace->isa](in, out, call->params,
                                                    pxl_node_table(instruction->node), padded);
        break;
    }
    case PXL_DO_LOAD:
        load(machine, instruction, &block);
        break;
    case PXL_DO_CORE:
        pxl_ahead_fetch(&machine->workspace->ahead, LINES_A_STAGE);
        machine->core(machine->user, in, values, block.x, block.y, block.count);
        break;
    case PXL_DO_CLIP:
        copy_inside(out[0], machine->values[instruction->inputs[0]] + block.begin, &block);
        break;
    default:
        machine->workspace->kernels->position(out, block.x + instruction->view.dx,
                                              block.y + instruction->view.dy, padded);
    }
}

/* Lists the instructions that row `y` needs, and makes the others' results zero. In a tall stack of
 * pictures they are few. */
static void select_active(struct pxl_machine *machine, int y)
{
    const struct pxl_program *program = machine->program;
    machine->active_count = 0;
    machine->top = INT_MIN;
    machine->bottom = INT_MAX;
    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *instruction = &program->code[i];
        if (instruction->opcode == PXL_DO_SET)
            continue;
        const int edges[] = {instruction->view.clip.y0, instruction->view.clip.y1};
        for (int e = 0; e < COUNT(edges); e++) {
            if (edges[e] <= y)
                machine->top = PXL_MAX(machine->top, edges[e]);
            else
                machine->bottom = PXL_MIN(machine->bottom, edges[e]);
        }
        if (edges[0] <= y && y < edges[1])
            machine->active[machine->active_count++] = instruction;
        for (int k = 0; k < instruction->outputs; k++)
            machine->values[instruction->first_output + k] = zeros;
    }
}

void pxl_machine_run(struct pxl_machine *machine, int x, int y, int count, const float **results)
{
    const struct pxl_program *program = machine->program;
    if (y < machine->top || y >= machine->bottom)
        select_active(machine, y);
    for (int i = 0; i < machine->active_count; i++)
        execute(machine, machine->active[i], x, y, count);
    for (int i = 0; i < program->output_count; i++)
        results[i] = machine->values[program->outputs[i]];
}

void pxl_machine_fill(struct pxl_machine *machine, int x, int y, int count, struct pxl_ring *ring,
                      int row)
{
    const struct pxl_program *program = machine->program;
    for (int at = 0; at < count; at += PXL_BLOCK) {
        const int some = PXL_MIN(PXL_BLOCK, count - at);
        float *planes[PXL_MAX_LANES];
        const float *results[PXL_MAX_LANES];
        pxl_ring_planes(ring, x + at, row, planes);
        for (int i = 0; i < program->output_count; i++)
            machine->homes[program->outputs[i]] = planes[i];
        pxl_machine_run(machine, x + at, y, some, results);
        /* GCC would turn a memcpy() of this bounded size into a slower `rep movs`. */
        for (int i = 0; i < program->output_count; i++)
            if (results[i] != planes[i])
                memmove(planes[i], results[i], (size_t)some * sizeof(float));
    }
}
