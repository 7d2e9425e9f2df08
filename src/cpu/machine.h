/* Runs a program on a block of one row, stage by stage, over planes that stay in the first cache.
 */
#ifndef PXL_CPU_MACHINE_H
#define PXL_CPU_MACHINE_H

#include "cpu/peephole.h"
#include "cpu/ring.h"
#include "graph/plan.h"

/* What one thread's programs read: a buffer is in its ring if that has data, and else in `pixels`.
 */
struct pxl_workspace {
    const struct pxl_kernels *kernels;
    enum pxl_isa isa;
    const struct pxl_pixels *pixels;
    struct pxl_ring *rings;
    struct pxl_ahead ahead;
    struct pxl_arena arena;
};

struct pxl_machine {
    const struct pxl_program *program;
    const struct pxl_folded *folded;
    struct pxl_workspace *workspace;
    const float **values; /* where each register's value is now */
    float **homes;        /* where each register is written */
    int rows_ahead;       /* that it runs on before the next sums */
    float **slots;        /* its home, unless it is written straight to the caller's plane */

    /* The instructions that are not clipped away, on the rows from `top` up to `bottom` */
    const struct pxl_instruction **active;
    int active_count, top, bottom;

    /* Points `out` at the core's results for a block, given its controls. */
    void (*core)(void *user, const float *const *controls, const float **out, int x, int y,
                 int count);
    void *user;
};

/* `target` is what the results are packed into, or NULL. Returns false if memory ran out. */
bool pxl_machine_init(struct pxl_machine *machine, const struct pxl_program *program,
                      const struct pxl_pixels *target, struct pxl_workspace *workspace);

/* Computes at most PXL_BLOCK pixels, and points `results` at the program's outputs. */
void pxl_machine_run(struct pxl_machine *machine, int x, int y, int count, const float **results);

/* Computes any number of pixels into the ring's row `row`. */
void pxl_machine_fill(struct pxl_machine *machine, int x, int y, int count, struct pxl_ring *ring,
                      int row);

#endif
