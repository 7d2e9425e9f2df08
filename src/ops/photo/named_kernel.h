/* Kernels by the names that ImageMagick gives them, as in "Disk:2.5" or "DoG:0,1,2". */
#ifndef PXL_OPS_PHOTO_NAMED_KERNEL_H
#define PXL_OPS_PHOTO_NAMED_KERNEL_H

#include "params/kernel.h"

/* The parameter type of a struct pxl_kernel: a name, or whatever pxl_kernel takes. */
extern const struct pxl_type pxl_named_kernel;

/* Scales the positive weights to a sum of 1, and the negative ones to -1. */
void pxl_balance_weights(double *weights, int count);

#endif
