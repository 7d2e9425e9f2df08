#include "graph/curves.h"

/* A longer program is not examined. */
enum { MOST_REGISTERS = 256 };

/* Fewer operations on a sample are done as quickly as it is looked up. */
enum { LOOK_UP_COST = 16 };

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

const struct pxl_instruction *pxl_curves_load(const struct pxl_plan *plan, int index,
                                              struct pxl_rect area)
{
    const struct pxl_pass *pass = &plan->passes[index];
    const struct pxl_instruction *load = pxl_only_instruction(&pass->store, PXL_DO_LOAD);
    const bool are_curves = !pass->core && load &&
                            plan->buffers[load->buffer].layout.sample == PXL_U8 &&
                            load->outputs == pass->store.output_count && load->outputs <= 4 &&
                            load->outputs == plan->buffers[index].layout.channels &&
                            pass->store.cost >= LOOK_UP_COST * load->outputs &&
                            keeps_channels_apart(&pass->store, area);
    return are_curves ? load : NULL;
}
