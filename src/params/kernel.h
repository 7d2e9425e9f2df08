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

#define PXL_KERNEL_SYNTAX "'[W[xH][+X+Y]:] VALUES'"

#endif
