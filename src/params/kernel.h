/* Tables of weights, written as in ImageMagick: "3x3: 0,1,0 1,4,1 0,1,0". */
#ifndef PXL_PARAMS_KERNEL_H
#define PXL_PARAMS_KERNEL_H

#include "params/param.h"

enum { PXL_MAX_KERNEL_WEIGHTS = 65536 };

struct pxl_kernel {
    int width, height;
    int x, y;              /* the origin */
    const double *weights; /* row by row, within +-1e9 */
};

/* The parameter type of a struct pxl_kernel: text, or numbers whose count is a square. */
extern const struct pxl_type pxl_kernel;

/* Refuses too many weights, and returns whether all is well. */
bool pxl_check_weights(struct pxl_builder *b, double count);

/* Refuses weights that are too large. */
void pxl_check_kernel(struct pxl_builder *b, const struct pxl_kernel *kernel);

#define PXL_KERNEL_SYNTAX "'[W[xH][+X+Y]:] VALUES'"

#endif
