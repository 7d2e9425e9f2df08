/* Most passes over 8-bit RGBA begin by weighting colour by alpha, and end by undoing that. Both are
 * so little work that a loop of their own would double their cost, so they join the loops that
 * unpack and pack the pixels. */
#ifndef PXL_CPU_PEEPHOLE_H
#define PXL_CPU_PEEPHOLE_H

#include "graph/plan.h"

struct pxl_folded {
    struct pxl_program program;
    bool *premultiplies;  /* for each instruction: it is a load that does so */
    bool unpremultiplies; /* the outputs are to be, as they are packed */
};

/* `buffers` gives the layouts that are loaded, and `target` is what the outputs are packed into, or
 * NULL. Returns false if memory ran out. */
bool pxl_fold_alpha(struct pxl_folded *folded, const struct pxl_program *program,
                    const struct pxl_pixels *buffers, const struct pxl_pixels *target,
                    struct pxl_arena *arena);

#endif
