/* The CPU executor. */
#ifndef PXL_CPU_CPU_H
#define PXL_CPU_CPU_H

#include "graph/executor.h"

struct pxl_cpu {
    struct pxl_pool *pool;
    enum pxl_isa isa;
    int tile_width, tile_height; /* 0 to let the executor choose */
};

struct pxl_executor pxl_cpu_executor(struct pxl_cpu *cpu);

/* Whether it would run all of the plan on stored samples, which is several times as fast. */
bool pxl_cpu_is_direct(const struct pxl_plan *plan);

#endif
