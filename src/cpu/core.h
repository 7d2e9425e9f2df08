/* Runs a pass's core down a strip, a few rows at a time, from a ring of its load program's rows. */
#ifndef PXL_CPU_CORE_H
#define PXL_CPU_CORE_H

#include "cpu/machine.h"

struct pxl_core {
    const struct pxl_pass *pass;
    struct pxl_workspace *workspace;
    struct pxl_machine load;
    struct pxl_rect output;        /* the rows in `results`, in the core's coordinates */
    const struct pxl_ring *inputs; /* `loaded`, or an earlier pass's own ring */
    struct pxl_ring loaded, columns, results, scratch;
    const float **rows; /* the taps' rows */
    float *weights;     /* a stencil's */
};

/* These return false if memory ran out. Free the core even then. */
bool pxl_core_init(struct pxl_core *core, const struct pxl_pass *pass,
                   struct pxl_workspace *workspace);

/* How many rows pxl_core_advance() takes at once. */
int pxl_core_rows(const struct pxl_core *core);

/* Makes the core ready to give `output`, in the pass's coordinates. */
bool pxl_core_advance(struct pxl_core *core, struct pxl_rect output);

/* The `core` function of the pass's store machine. */
void pxl_core_results(void *core, const float *const *controls, const float **out, int x, int y,
                      int count);

void pxl_core_free(struct pxl_core *core);

#endif
