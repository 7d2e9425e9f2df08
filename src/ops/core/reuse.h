/* What operations that are made of others, or of pixels that they need at once, share. */
#ifndef PXL_OPS_CORE_REUSE_H
#define PXL_OPS_CORE_REUSE_H

#include "graph/source.h"
#include "ops/core/op.h"

/* Lowers another operation within this one, with its defaults for whatever `args` leave out. */
pxl_picture pxl_lower(struct pxl_builder *b, const struct pxl_op *op, pxl_picture in,
                      const pixcl_arg *args, size_t count);

#define PXL_LOWER(b, op, in, ...)                             \
    pxl_lower(b, &(op), in, (const pixcl_arg[]){__VA_ARGS__}, \
              sizeof((const pixcl_arg[]){__VA_ARGS__}) / sizeof(pixcl_arg))

/* Computes values over `area` now, as packed pixels that last as long as the builder. NULL after a
 * failure. */
void *pxl_compute_now(struct pxl_builder *b, const pxl_value *values, struct pxl_layout layout,
                      struct pxl_rect area);

/* A source in memory, which the builder holds and the caller fills. NULL after a failure. */
struct pxl_source *pxl_new_source(struct pxl_builder *b, struct pxl_layout layout,
                                  struct pxl_rect area);

#endif
