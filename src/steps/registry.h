/* Operations, steps and settings by name. */
#ifndef PXL_STEPS_REGISTRY_H
#define PXL_STEPS_REGISTRY_H

#include "ops/core/op.h"

extern const struct pxl_op *const pxl_ops[];
extern const int pxl_op_count;

/* Binds `args` and lowers `op`. `in` is NULL for an input such as xc:. */
pixcl_status pxl_apply_op(pixcl_context *context, const struct pxl_op *op, pixcl_image *in,
                          const pixcl_arg *args, size_t arg_count, pixcl_image **out,
                          pixcl_error *err);

/* How many images a step of `op` makes of `in`. */
int pxl_count_parts(struct pxl_builder *b, const struct pxl_op *op, const pixcl_image *in,
                    const pixcl_arg *args, size_t arg_count);

#endif
