/* Wide filters whose edges wrap round, at the cost of one period of the picture. */
#ifndef PXL_OPS_FE_WRAP_H
#define PXL_OPS_FE_WRAP_H

#include "graph/cores.h"

/* Weights that sum to 1, and what their result must be multiplied by. */
struct pxl_scaled_axis {
    struct pxl_axis axis;
    double gain;
};

/* Whether folding a filter is cheaper than repeating the picture as far as it reaches. */
static inline bool pxl_is_worth_folding(const struct pxl_axis *axis, int period)
{
    return axis->taps / 2 > period / 4;
}

/* A filter that gives, on one period with zeros beyond it, what `axis` gives on the picture that
 * repeats without end. It is three periods long, and as smooth as `axis`. */
struct pxl_scaled_axis pxl_fold_axis(struct pxl_builder *b, const struct pxl_axis *axis,
                                     int period);

#endif
