/* Smooth separable filters at a cost that does not grow with their radius. */
#ifndef PXL_OPS_CORE_SMOOTH_H
#define PXL_OPS_CORE_SMOOTH_H

#include "graph/cores.h"

struct pxl_smooth {
    struct pxl_axis x, y; /* weights that sum to 1, with a step of 1 */
    /* For zeros beyond a picture, clip it and clamp to a domain one pixel larger. With an open or
     * mirrored edge, the work grows with the margin that the filter reads around `area`. */
    struct pxl_border border;
    struct pxl_rect area; /* where the result is defined */
    double tolerance;     /* the most that a result may be off, for inputs from 0 to 1 */
    /* Negative weights fit a filter with corners better. They let a result leave its inputs' range,
     * so they must not be used on colour that is later divided by a faint alpha. */
    bool may_ring;
};

/* Half a code value at the picture's depth, for 16 bits a little more. Rounded, a result is then
 * within one 8-bit code value of the exact filter's. */
double pxl_smooth_tolerance(enum pxl_sample depth);

/* As pxl_separable(). Where that provably stays within the tolerance for any picture, it shrinks
 * the picture, filters it small and enlarges it again. */
void pxl_smooth(struct pxl_builder *b, struct pxl_smooth filter, const pxl_value *in, int count,
                pxl_value *out);

#endif
