/* The CPU back end. */
#ifndef PXL_CPU_CPU_H
#define PXL_CPU_CPU_H

#include "base/log.h"
#include "base/pool.h"
#include "graph/plan.h"

struct pxl_cpu {
    struct pxl_pool *pool;
    enum pxl_isa isa;
    int tile_width, tile_height; /* 0 to let the back end choose */
};

/* Tells a job's owner how far it is. `cancelled` runs only on the thread that started the job. */
struct pxl_watch {
    bool (*cancelled)(void *user, double done);
    void *user;
};

/* Computes `area` of a plan. `buffers` gives the pixels of each source and, at the last pass's
 * index, of the target. Tallies are merged into `totals`, and each pass's time is added to
 * `seconds`. */
pixcl_status pxl_cpu_run(const struct pxl_cpu *cpu, const struct pxl_plan *plan,
                         struct pxl_rect area, const struct pxl_pixels *buffers, int64_t *totals,
                         double *seconds, struct pxl_watch watch, pixcl_error *err);

#endif
