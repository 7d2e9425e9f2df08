/* What the names and operators in an expression mean. */
#ifndef PXL_OPS_FX_WORDS_H
#define PXL_OPS_FX_WORDS_H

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

/* Arithmetic that is done both in double, on constants, and by a stage. */
struct pxl_fx_primitive {
    double (*on_host)(const double *in);
    struct pxl_call call;
};

enum { PXL_FX_MULTIPLY, PXL_FX_POWER, PXL_FX_SELECT, PXL_FX_ADD };

extern const struct pxl_fx_primitive pxl_fx_primitives[];

/* A function, an operator, or a name that stands alone. It is either one instruction, or defined by
 * an expression in which $1 to $4 are its arguments. */
struct pxl_fx_word {
    const char *name;
    int arguments;
    const char *definition;
    enum pxl_fx_opcode opcode;
    int which;
};

/* Each takes lower case, and gives NULL if there is no such word. */
const struct pxl_fx_word *pxl_fx_find_word(const char *name);

/* What may follow a dot, such as "r" or "hue": a function of the colour before it. */
const struct pxl_fx_word *pxl_fx_find_component(const char *name);

void pxl_fx_offer_words(struct pxl_nearest *nearest);

/* The 16-bit code value that a float is a rounding of, if there is one, so that 255 * r is whole.
 */
double pxl_fx_exact(float value);

#endif
