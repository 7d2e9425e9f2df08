/* Passes in words, for --explain. */
#include <stdlib.h>

#include "graph/plan.h"

enum pxl_primitive_kind pxl_pass_primitive(const struct pxl_plan *plan, int pass)
{
    static const enum pxl_primitive_kind of_core[] = {[PXL_NODE_SEPARABLE] =
                                                          PXL_PRIMITIVE_SEPARABLE,
                                                      [PXL_NODE_RESAMPLE] = PXL_PRIMITIVE_RESAMPLE,
                                                      [PXL_NODE_STENCIL] = PXL_PRIMITIVE_STENCIL,
                                                      [PXL_NODE_GATHER] = PXL_PRIMITIVE_GATHER};
    if (plan->passes[pass].core)
        return of_core[plan->passes[pass].core->kind];
    return pass == plan->pass_count - 1 && plan->goal.tally_count ? PXL_PRIMITIVE_REDUCE
                                                                  : PXL_PRIMITIVE_POINT;
}

const char *pxl_primitive_name(enum pxl_primitive_kind primitive)
{
    static const char *const names[PXL_PRIMITIVE_COUNT] = {"point",   "separable", "resample",
                                                           "stencil", "gather",    "reduce"};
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
    if (core->kind == PXL_NODE_SEPARABLE)
        pxl_text_printf(text, "%dx%d", core->separable.x.taps, core->separable.y.taps);
    else if (core->kind == PXL_NODE_RESAMPLE)
        pxl_text_printf(text, "%dx%d", core->resample.x.taps, core->resample.y.taps);
    else if (core->kind == PXL_NODE_STENCIL)
        pxl_text_printf(text, "%d", core->stencil.tap_count);
    else
        pxl_text_printf(text, "%s %d", core->gather.map.stage->name, core->gather.samples);
    pxl_text_printf(text, " on %d] > ", pass->load.output_count);
}

void pxl_pass_describe(const struct pxl_plan *plan, int pass, struct pxl_text *text)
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
        pxl_pass_describe(plan, i, &text);
        if (!text.failed)
            pxl_log(log, PIXCL_LOG_EXPLAIN, "pass %d: %s", i + 1, text.chars);
        free(text.chars);
    }
}
