#include "cpu/peephole.h"

#include "graph/picture.maths.h"

enum { COLOURS = 3, ALPHA = 3 };

static bool is_rgba8(const struct pxl_pixels *pixels)
{
    return pixels && pixels->layout.sample == PXL_U8 && pxl_plane_layout(pixels).channels == 4;
}

/* By name, since each file that includes a stage has a descriptor of its own. */
static bool runs(const struct pxl_instruction *instruction, const struct pxl_stage *stage)
{
    return instruction->opcode == PXL_DO_STAGE &&
           strcmp(instruction->node->call.stage->name, stage->name) == 0;
}

static int count_colours(const int *registers, int count, const struct pxl_instruction *maker)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        found +=
            registers[i] >= maker->first_output && registers[i] < maker->first_output + COLOURS;
    return found;
}

/* Whether the instruction after `load` premultiplies its colours, which nothing else reads. */
static bool only_premultiplied(const struct pxl_program *program,
                               const struct pxl_instruction *load)
{
    const struct pxl_instruction *next = load + 1, *end = program->code + program->length;
    if (next == end || !runs(next, &stage_premultiply) ||
        next->inputs[ALPHA] != load->first_output + ALPHA ||
        count_colours(next->inputs, COLOURS, load) != COLOURS)
        return false;
    int others = count_colours(program->outputs, program->output_count, load);
    while (++next < end)
        others += count_colours(next->inputs, next->input_count, load);
    return others == 0;
}

static bool ends_unpremultiplied(const struct pxl_program *program)
{
    const struct pxl_instruction *last = &program->code[program->length - 1];
    return program->output_count == 4 && runs(last, &stage_unpremultiply) &&
           program->outputs[ALPHA] == last->inputs[ALPHA] &&
           count_colours(program->outputs, COLOURS, last) == COLOURS;
}

/* A register's stand-in is kept as a distance, so that all start as their own. */
static int *renamed(const int *registers, int count, const int *distances, struct pxl_arena *arena)
{
    int *copy = PXL_NEW(arena, int, count);
    for (int i = 0; copy && i < count; i++)
        copy[i] = registers[i] + distances[registers[i]];
    return copy;
}

bool pxl_fold_alpha(struct pxl_folded *folded, const struct pxl_program *program,
                    const struct pxl_pixels *buffers, const struct pxl_pixels *target,
                    struct pxl_arena *arena)
{
    struct pxl_program *to = &folded->program;
    *folded = (struct pxl_folded){*program, PXL_NEW(arena, bool, program->length),
                                  is_rgba8(target) && ends_unpremultiplied(program)};
    to->code = PXL_NEW(arena, struct pxl_instruction, program->length);
    to->length = 0;
    int *distances = PXL_NEW(arena, int, program->register_count);
    if (!folded->premultiplies || !to->code || !distances)
        return false;

    bool joins_load = false;
    for (int i = 0; i < program->length; i++) {
        struct pxl_instruction instruction = program->code[i];
        instruction.inputs = renamed(instruction.inputs, instruction.input_count, distances, arena);
        if (!instruction.inputs)
            return false;
        if (joins_load || (folded->unpremultiplies && i == program->length - 1)) {
            for (int c = 0; c < COLOURS; c++)
                distances[instruction.first_output + c] =
                    instruction.inputs[c] - (instruction.first_output + c);
            joins_load = false;
            continue;
        }
        joins_load = instruction.opcode == PXL_DO_LOAD && is_rgba8(&buffers[instruction.buffer]) &&
                     only_premultiplied(program, &program->code[i]);
        folded->premultiplies[to->length] = joins_load;
        to->code[to->length++] = instruction;
    }
    to->outputs = renamed(program->outputs, program->output_count, distances, arena);
    return to->outputs != NULL;
}
