/* An expression after parsing: a list of instructions, each of which reads earlier ones. Variables,
 * branches and most functions are gone by then. */
#ifndef PXL_OPS_FX_CODE_H
#define PXL_OPS_FX_CODE_H

#include "ops/fx/words.h"

struct pxl_fx_instruction {
    enum pxl_fx_opcode opcode;
    int which;
    int inputs[4];
    double constant;
};

struct pxl_fx_code {
    const struct pxl_fx_instruction *instructions;
    int count, result;
};

/* It lasts as long as the builder, and is empty after a refusal. */
struct pxl_fx_code pxl_fx_parse(struct pxl_builder *b, const char *text);

#endif
