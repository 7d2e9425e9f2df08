/* Runs a pass's core down a strip, a group of rows at a time. Rectangles and positions here are in
 * the core's coordinates, unless they are said to be the pass's. */
#ifndef PXL_CPU_CORE_H
#define PXL_CPU_CORE_H

#include "cpu/machine.h"

struct pxl_core {
    const struct pxl_pass *pass;
    const struct pxl_core_functions *kind;
    struct pxl_workspace *workspace;
    struct pxl_machine load;
    struct pxl_rect output;        /* the group that it is ready to give */
    struct pxl_sampled sampled;    /* what a gather reads for that */
    const struct pxl_ring *inputs; /* `loaded`, or an earlier pass's own ring */
    struct pxl_ring loaded, columns, results, scratch;
    float **rows;   /* the taps' rows */
    float *weights; /* a stencil's */
};

/* One primitive. The first two return false if memory ran out. */
struct pxl_core_functions {
    bool (*init)(struct pxl_core *core);
    /* Does what is best done for the whole of `core->output` at once. */
    bool (*advance)(struct pxl_core *core);
    /* Points `out` at each lane's results for a block of it. Where `out` already has a plane, they
     * are wanted there, and may as well be computed there. */
    void (*give)(struct pxl_core *core, const float *const *controls, const float **out, int x,
                 int y, int count);
};

extern const struct pxl_core_functions pxl_separable_core, pxl_resample_core, pxl_stencil_core,
    pxl_window_core, pxl_median_core, pxl_gather_core;

/* For the stream. These return false if memory ran out; free the core even then. */

bool pxl_core_init(struct pxl_core *core, const struct pxl_pass *pass,
                   struct pxl_workspace *workspace);

/* Makes the core ready to give up to a group of rows, in the pass's coordinates. */
bool pxl_core_advance(struct pxl_core *core, struct pxl_rect output);

/* The `core` function of the pass's store machine. */
void pxl_core_results(void *core, const float *const *controls, const float **out, int x, int y,
                      int count);

void pxl_core_free(struct pxl_core *core);

/* For the primitives. */

/* Readies the load program, and makes room for a list of `most_rows` rows. */
bool pxl_core_init_inputs(struct pxl_core *core, int most_rows);

/* Points `inputs` at a ring that holds every row that `output` reads. */
bool pxl_core_load(struct pxl_core *core, struct pxl_rect output);

/* Lists rows of `inputs` for a kernel. */
static inline const float *const *pxl_core_rows(struct pxl_core *core, int lane, int x, int y,
                                                int step, int count)
{
    pxl_ring_rows(core->inputs, lane, x, y, step, count, core->rows);
    return (const float *const *)core->rows;
}

static inline int pxl_core_lanes(const struct pxl_core *core)
{
    return core->pass->load.output_count;
}

/* The `give` of a core that has computed its whole group into `results`. */
void pxl_core_give_results(struct pxl_core *core, const float *const *controls, const float **out,
                           int x, int y, int count);

/* stencil.c: sums the rectangle of taps `extent` into `to`, for as many of the area's rows as come
 * in fours. Returns the first row that is left. */
int pxl_core_sum_dense(struct pxl_core *core, const struct pxl_ring *to, int lane,
                       struct pxl_rect area, struct pxl_rect extent, const float *weights);

#endif
