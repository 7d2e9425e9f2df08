/* An expression after parsing: a list of instructions, each of which reads earlier ones. Variables,
 * branches and most functions are gone by then. */
#ifndef PXL_OPS_FX_CODE_H
#define PXL_OPS_FX_CODE_H

#include "graph/builder.h"

enum pxl_fx_opcode {
    PXL_FX_CONSTANT,
    PXL_FX_PRIMITIVE, /* `which` of pxl_fx_primitives */
    PXL_FX_COLUMN,
    PXL_FX_ROW,
    PXL_FX_RANDOM,     /* `which` tells one draw from another */
    PXL_FX_CHANNEL,    /* the channel `which` of its input, in all */
    PXL_FX_BY_CHANNEL, /* each channel from its own input */
    /* The first input of these is a picture's place in the list. */
    PXL_FX_PIXEL_AT,   /* and then x and y */
    PXL_FX_PIXEL_NEAR, /* and then offsets */
    PXL_FX_PROPERTY    /* `which` is an enum pxl_fx_property */
};

enum pxl_fx_property {
    PXL_FX_COUNT,
    PXL_FX_CURRENT,
    PXL_FX_WIDTH,
    PXL_FX_HEIGHT,
    PXL_FX_DEPTH,
    PXL_FX_QUALITY,
    PXL_FX_PAGE_X,
    PXL_FX_PAGE_Y,
    PXL_FX_PAGE_WIDTH,
    PXL_FX_PAGE_HEIGHT,
    PXL_FX_RESOLUTION_X,
    PXL_FX_RESOLUTION_Y,
    PXL_FX_PRINT_WIDTH,
    PXL_FX_PRINT_HEIGHT,
    /* These need the pixels. */
    PXL_FX_MINIMUM,
    PXL_FX_MAXIMUM,
    PXL_FX_MEAN,
    PXL_FX_DEVIATION
};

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
