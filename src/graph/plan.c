#include "graph/plan.h"

#include <stdlib.h>

void pxl_plan_free(struct pxl_plan *plan)
{
    pxl_arena_free(&plan->arena);
}

void pxl_totals_merge(const struct pxl_goal *goal, int64_t *totals, const int64_t *part)
{
    size_t at = 0;
    for (int i = 0; i < goal->tally_count; i++) {
        const bool largest = goal->tallies[i].kind == PXL_TALLY_MAX;
        for (const size_t end = pxl_totals_length(goal->tallies, i + 1); at < end; at++)
            totals[at] = largest ? PXL_MAX(totals[at], part[at]) : totals[at] + part[at];
    }
}

bool pxl_plan_only_copies(const struct pxl_plan *plan)
{
    const struct pxl_program *store = &plan->passes->store;
    if (plan->buffer_count != 2 || plan->pass_count != 1 || plan->passes->core ||
        plan->goal.tally_count || store->length != 1)
        return false;
    const struct pxl_instruction *load = store->code;
    const struct pxl_layout from = plan->buffers[1].layout, to = plan->goal.layout;
    bool copies =
        load->opcode == PXL_DO_LOAD && from.sample == to.sample && from.channels == to.channels &&
        load->view.dx == 0 && load->view.dy == 0 &&
        pxl_rect_contains(pxl_rect_intersect(load->view.clip, plan->buffers[1].source->pixels.rect),
                          plan->goal.area);
    for (int c = 0; copies && c < to.channels; c++)
        copies = store->outputs[c] == load->first_output + c;
    return copies;
}

enum pxl_primitive_kind pxl_pass_primitive(const struct pxl_plan *plan, int pass)
{
    if (plan->passes[pass].core)
        return pxl_core_kind(plan->passes[pass].core)->primitive;
    return pass == plan->pass_count - 1 && plan->goal.tally_count ? PXL_PRIMITIVE_REDUCE
                                                                  : PXL_PRIMITIVE_POINT;
}

const char *pxl_primitive_name(enum pxl_primitive_kind primitive)
{
    static const char *const names[PXL_PRIMITIVE_COUNT] = {
        "point", "separable", "resample", "stencil", "gather", "reduce", "codec"};
    return names[primitive];
}

static void describe_layout(struct pxl_layout layout, struct pxl_text *text)
{
    pxl_text_printf(text, "%sx%d", pxl_sample_name(layout.sample), layout.channels);
}

static void describe_program(const struct pxl_plan *plan, const struct pxl_program *program,
                             struct pxl_text *text)
{
    const struct pxl_stage *previous = NULL;
    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *instruction = &program->code[i];
        if (instruction->opcode == PXL_DO_STAGE && instruction->node->call.stage != previous) {
            previous = instruction->node->call.stage;
            pxl_text_printf(text, "%s > ", previous->name);
        } else if (instruction->opcode == PXL_DO_LOAD && instruction->buffer < plan->pass_count) {
            pxl_text_printf(text, "pass %d > ", instruction->buffer + 1);
        } else if (instruction->opcode == PXL_DO_LOAD) {
            describe_layout(plan->buffers[instruction->buffer].layout, text);
            pxl_text_printf(text, " > ");
        }
    }
}

static void describe_core(const struct pxl_plan *plan, int index, struct pxl_text *text)
{
    const struct pxl_pass *pass = &plan->passes[index];
    const struct pxl_node *core = pass->core;
    pxl_text_printf(text, "[%s ", pxl_primitive_name(pxl_pass_primitive(plan, index)));
    pxl_core_kind(core)->describe(core, text);
    pxl_text_printf(text, " on %d] > ", pass->load.output_count);
}

static void describe_pass(const struct pxl_plan *plan, int pass, struct pxl_text *text)
{
    describe_program(plan, &plan->passes[pass].load, text);
    if (plan->passes[pass].core)
        describe_core(plan, pass, text);
    describe_program(plan, &plan->passes[pass].store, text);

    const struct pxl_layout layout = plan->buffers[pass].layout;
    if (layout.channels)
        describe_layout(layout, text);
    if (pass == plan->pass_count - 1 && plan->goal.tally_count)
        pxl_text_printf(text, "%s[reduce %d]", layout.channels ? " and " : "",
                        plan->goal.tally_count);
}

void pxl_plan_explain(const struct pxl_plan *plan, const struct pxl_log *log)
{
    for (int i = 0; pxl_log_wants(log, PIXCL_LOG_EXPLAIN) && i < plan->pass_count; i++) {
        struct pxl_text text = {0};
        describe_pass(plan, i, &text);
        if (!text.failed)
            pxl_log(log, PIXCL_LOG_EXPLAIN, "pass %d: %s", i + 1, text.chars);
        free(text.chars);
    }
}

void pxl_log_pass_times(const struct pxl_plan *plan, const double *seconds,
                        const struct pxl_log *log)
{
    for (int i = 0; seconds && i < plan->pass_count; i++)
        if (seconds[i] > 0)
            pxl_log_time(log, seconds[i], "pass %d", i + 1);
}

const struct pxl_instruction *pxl_only_instruction(const struct pxl_program *program,
                                                   enum pxl_opcode opcode)
{
    const struct pxl_instruction *found = NULL;
    for (int i = 0; i < program->length; i++) {
        if (program->code[i].opcode == opcode && found)
            return NULL;
        found = program->code[i].opcode == opcode ? &program->code[i] : found;
    }
    return found;
}
