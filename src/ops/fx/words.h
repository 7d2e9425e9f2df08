/* What the names and operators in an expression mean. */
#ifndef PXL_OPS_FX_WORDS_H
#define PXL_OPS_FX_WORDS_H

#include "ops/fx/code.h"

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
