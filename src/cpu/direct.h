/* Passes whose result follows from stored samples with no arithmetic, and so needs no floats. They
 * give the bytes that their programs would. */
#ifndef PXL_CPU_DIRECT_H
#define PXL_CPU_DIRECT_H

#include "cpu/kernels.h"
#include "graph/plan.h"

enum pxl_direct_kind {
    PXL_NOT_DIRECT,
    PXL_DIRECT_CURVES,   /* each byte depends only on the one that it replaces */
    PXL_DIRECT_MOVES,    /* a turn or a mirror */
    PXL_DIRECT_EXTREMES, /* the least or greatest byte of a window */
    PXL_DIRECT_MEDIANS   /* its middle one */
};

struct pxl_direct {
    enum pxl_direct_kind kind;
    const struct pxl_pass *pass;
    const struct pxl_instruction *load;
    const struct pxl_pixels *from, *to;
    pxl_curve_bytes curves[4]; /* for the caller to set */
};

/* What `area` of a pass is, if it reads stored pixels and none lie in planes. */
enum pxl_direct_kind pxl_direct_kind(const struct pxl_plan *plan, int pass, struct pxl_rect area);

/* The same for these very buffers. */
struct pxl_direct pxl_direct_find(const struct pxl_plan *plan, int pass,
                                  const struct pxl_pixels *buffers, struct pxl_rect area);

/* Returns false if memory ran out. */
bool pxl_direct_run(const struct pxl_direct *direct, const struct pxl_kernels *kernels,
                    struct pxl_rect tile);

#endif
