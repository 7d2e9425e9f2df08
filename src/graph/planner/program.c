/* The planner's last phase: write each pass's programs, from its results back to the buffers. */
#include "graph/planner/state.h"

/* Registers that already hold some of a node's lanes, as seen through a view. */
struct pxl_emitted {
    struct pxl_emitted *next;
    const struct pxl_program *program;
    struct pxl_view view;
    int group, first_register;
};

struct writer {
    struct pxl_planner *planner;
    int pass;
    const struct pxl_entry *result; /* computed here, although it is stored */
    struct pxl_program *program;
    int capacity;
    bool failed;
};

static int emit_value(struct writer *w, pxl_value value, struct pxl_view view);

static void *allocate(struct writer *w, struct pxl_arena *arena, int count, size_t size)
{
    void *memory = pxl_arena_alloc(arena, (size_t)count, size);
    w->failed |= !memory;
    return memory;
}

/* Appends an instruction and returns its first register. */
static int append(struct writer *w, struct pxl_instruction instruction, const int *inputs, int cost)
{
    struct pxl_program *program = w->program;
    struct pxl_arena *arena = &w->planner->plan->arena;
    if (program->length == w->capacity) {
        struct pxl_instruction *code = allocate(w, arena, 4 * w->capacity + 8, sizeof *code);
        if (!code)
            return 0;
        if (program->length)
            memcpy(code, program->code, (size_t)program->length * sizeof *code);
        program->code = code;
        w->capacity = 4 * w->capacity + 8;
    }
    if (instruction.input_count) {
        instruction.inputs =
            pxl_arena_copy(arena, inputs, (size_t)instruction.input_count, sizeof(int));
        w->failed |= !instruction.inputs;
    }
    instruction.first_output = program->register_count;
    program->code[program->length++] = instruction;
    program->register_count += instruction.outputs;
    program->cost += cost;
    return instruction.first_output;
}

static int emit_constant(struct writer *w, float constant)
{
    /* Only 0 and 1 are shared: a kernel's shape must not depend on which other values are equal. */
    for (int i = 0; i < w->program->length && (constant == 0 || constant == 1); i++) {
        const struct pxl_instruction *set = &w->program->code[i];
        if (set->opcode == PXL_DO_SET && pxl_bits(set->constant) == pxl_bits(constant))
            return set->first_output;
    }
    const struct pxl_instruction set = {
        .opcode = PXL_DO_SET, .outputs = 1, .view = PXL_PLAIN_VIEW, .constant = constant};
    return append(w, set, NULL, 0);
}

static int emit_load(struct writer *w, struct pxl_entry *entry, struct pxl_view view)
{
    struct pxl_plan *plan = w->planner->plan;
    int buffer = plan->pass_count - 1 - entry->pass;
    if (!entry->stored) {
        struct pxl_source *source = entry->node->source;
        if (!entry->buffer) {
            entry->buffer = plan->buffer_count++;
            plan->buffers[entry->buffer] = (struct pxl_buffer){source->pixels.layout, source, 0};
        }
        buffer = entry->buffer;
        view.clip =
            pxl_rect_intersect(view.clip, pxl_rect_shift(source->pixels.rect, -view.dx, -view.dy));
    }
    plan->buffers[buffer].last_reader = w->pass;
    const int channels = plan->buffers[buffer].layout.channels;
    const struct pxl_instruction load = {
        .opcode = PXL_DO_LOAD, .outputs = channels, .view = view, .buffer = buffer};
    return append(w, load, NULL, 2 * channels);
}

static int emit_view(struct writer *w, const struct pxl_entry *entry, int lane,
                     struct pxl_view view)
{
    const struct pxl_view inside = pxl_view_inside(view, entry);
    if (!pxl_input_is_live(entry, lane) || pxl_rect_empty(inside.clip))
        return emit_constant(w, 0);
    const pxl_value value = entry->node->inputs[lane];
    const int input = emit_value(w, value, inside);
    const bool loads_zeros = value.node && value.node->kind == PXL_NODE_SOURCE;
    if (!pxl_view_clips(entry) || loads_zeros)
        return input;
    const struct pxl_instruction clip = {
        .opcode = PXL_DO_CLIP, .input_count = 1, .outputs = 1, .view = inside};
    return append(w, clip, &input, 1);
}

/* Emits `instruction` after its inputs, which are `values`. */
static int emit_with_inputs(struct writer *w, struct pxl_instruction instruction,
                            const pxl_value *values, int cost)
{
    int inputs[PXL_MAX_LANES];
    for (int i = 0; i < instruction.input_count; i++)
        inputs[i] = emit_value(w, values[i], instruction.view);
    return append(w, instruction, inputs, cost);
}

static int lanes_per_input(const struct pxl_node *core)
{
    return pxl_is_window(core) ? core->stencil.tap_count : 1;
}

static int live_inputs_before(const struct pxl_entry *entry, int end)
{
    int count = 0;
    for (int i = 0; i < end; i++)
        count += pxl_input_is_live(entry, i);
    return count;
}

static int emit_group(struct writer *w, struct pxl_entry *entry, int group, struct pxl_view view)
{
    const struct pxl_node *node = entry->node;
    struct pxl_instruction instruction = {.view = view, .node = node};
    switch (node->kind) {
    case PXL_NODE_SOURCE:
        return emit_load(w, entry, view);
    case PXL_NODE_POSITION:
        instruction.opcode = PXL_DO_POSITION;
        instruction.outputs = 2;
        return append(w, instruction, NULL, 2);
    case PXL_NODE_VIEW:
        return emit_view(w, entry, group, view);
    case PXL_NODE_POINT: {
        const struct pxl_stage *stage = node->call.stage;
        instruction.opcode = PXL_DO_STAGE;
        instruction.input_count = stage->inputs;
        instruction.outputs = stage->outputs;
        return emit_with_inputs(w, instruction, &node->inputs[group * stage->inputs], stage->cost);
    }
    default:
        instruction.opcode = PXL_DO_CORE;
        instruction.input_count = node->input_count - node->filtered;
        instruction.outputs = live_inputs_before(entry, node->filtered) * lanes_per_input(node) +
                              pxl_total_count(node);
        return emit_with_inputs(w, instruction, &node->inputs[node->filtered], 0);
    }
}

/* The register that holds `value`. One instruction gives a group of lanes, and is emitted once. */
static int emit_value(struct writer *w, pxl_value value, struct pxl_view view)
{
    if (!value.node)
        return emit_constant(w, value.constant);
    struct pxl_entry *entry = pxl_planner_entry(w->planner, value.node);
    const struct pxl_node *node = entry->node;
    if (!(entry->live >> value.lane & 1)) /* it was moved out of all reach */
        return emit_constant(w, 0);

    const bool loaded = entry->stored && entry != w->result;
    int group = 0, member = value.lane;
    if (loaded) {
        member = __builtin_popcountll(entry->live & ((UINT64_C(1) << value.lane) - 1));
    } else if (node->kind == PXL_NODE_VIEW || node->kind == PXL_NODE_POINT) {
        const int size = node->kind == PXL_NODE_POINT ? node->call.stage->outputs : 1;
        group = value.lane / size;
        member = value.lane % size;
    } else if (pxl_total_count(node) && value.lane >= node->filtered) {
        member = live_inputs_before(entry, node->filtered) + value.lane - node->filtered;
    } else if (pxl_is_core(node)) {
        const int size = lanes_per_input(node);
        member = live_inputs_before(entry, value.lane / size) * size + value.lane % size;
    }

    for (const struct pxl_emitted *e = entry->emitted; e && e->program == w->program; e = e->next)
        if (e->group == group && pxl_view_equal(e->view, view))
            return e->first_register + member;

    const int first = loaded ? emit_load(w, entry, view) : emit_group(w, entry, group, view);
    struct pxl_emitted *emitted = allocate(w, &w->planner->arena, 1, sizeof *emitted);
    if (emitted) {
        *emitted = (struct pxl_emitted){entry->emitted, w->program, view, group, first};
        entry->emitted = emitted;
    }
    return first + member;
}

static void write_program(struct writer *w, struct pxl_program *program, const pxl_value *values,
                          int count)
{
    w->program = program;
    w->capacity = 0;
    program->outputs = allocate(w, &w->planner->plan->arena, count, sizeof(int));
    if (!program->outputs)
        return;
    program->output_count = count;
    program->cost = 2 * count;
    for (int i = 0; i < count; i++)
        program->outputs[i] = emit_value(w, values[i], PXL_PLAIN_VIEW);
}

static bool write_pass(struct pxl_planner *planner, int index)
{
    struct pxl_plan *plan = planner->plan;
    const struct pxl_draft *draft = &planner->drafts[plan->pass_count - 1 - index];
    struct pxl_pass *pass = &plan->passes[index];
    *pass = (struct pxl_pass){
        .core = draft->core, .core_dx = draft->core_dx, .core_dy = draft->core_dy};
    struct writer w = {.planner = planner, .pass = index, .result = draft->result};
    pxl_value values[PXL_MAX_LANES];

    if (draft->core) {
        const struct pxl_entry *core = pxl_planner_entry(planner, draft->core);
        int count = 0;
        for (int i = 0; i < draft->core->filtered; i++)
            if (pxl_input_is_live(core, i))
                values[count++] = draft->core->inputs[i];
        write_program(&w, &pass->load, values, count);
    }

    if (!draft->result) {
        plan->buffers[index] = (struct pxl_buffer){plan->goal.layout, NULL, -1};
        write_program(&w, &pass->store, planner->wanted, planner->wanted_count);
        return !w.failed;
    }
    int count = 0;
    for (int lane = 0; lane < draft->result->node->lanes; lane++)
        if (draft->result->live >> lane & 1)
            values[count++] =
                (pxl_value){.node = (struct pxl_node *)draft->result->node, .lane = lane};
    plan->buffers[index] = (struct pxl_buffer){{PXL_F32, count}, NULL, -1};
    write_program(&w, &pass->store, values, count);
    return !w.failed;
}

bool pxl_planner_write(struct pxl_planner *planner)
{
    struct pxl_plan *plan = planner->plan;
    plan->pass_count = plan->buffer_count = planner->draft_count;
    plan->passes = PXL_NEW(&plan->arena, struct pxl_pass, plan->pass_count);
    plan->buffers = PXL_NEW(&plan->arena, struct pxl_buffer, planner->entry_count + 1);
    bool written = plan->passes && plan->buffers;
    for (int i = 0; written && i < plan->pass_count; i++)
        written = write_pass(planner, i);
    return written;
}
