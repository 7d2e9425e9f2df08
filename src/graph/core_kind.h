/* What the graph knows of each kind of core. Each executor has a table of its own to run them. */
#ifndef PXL_GRAPH_CORE_KIND_H
#define PXL_GRAPH_CORE_KIND_H

#include "base/text.h"
#include "graph/node.h"

enum pxl_primitive_kind {
    PXL_PRIMITIVE_POINT,
    PXL_PRIMITIVE_SEPARABLE,
    PXL_PRIMITIVE_RESAMPLE,
    PXL_PRIMITIVE_STENCIL,
    PXL_PRIMITIVE_GATHER,
    PXL_PRIMITIVE_REDUCE,
    PXL_PRIMITIVE_CODEC, /* no pass, but a device is judged on its codecs too */
    PXL_PRIMITIVE_COUNT
};

/* Pixels of input to one of output. */
struct pxl_scale {
    double x, y;
};

struct pxl_core_kind {
    enum pxl_primitive_kind primitive;
    /* See pxl_core_reach(). `output` is not empty. */
    struct pxl_rect (*reach)(const struct pxl_node *core, struct pxl_rect output);
    /* Operations on all its lanes, for `pixels` of output that come from `columns` sums. */
    double (*work)(const struct pxl_node *core, int lanes, double pixels, double columns);
    void (*describe)(const struct pxl_node *core, struct pxl_text *text);
    struct pxl_scale (*scale)(const struct pxl_node *core); /* NULL if it keeps the scale */
    bool
        gathers; /* it reads stored pixels where it likes, and so has no load program to speak of */
};

const struct pxl_core_kind *pxl_core_kind(const struct pxl_node *core);

static inline struct pxl_scale pxl_core_scale(const struct pxl_node *core)
{
    return pxl_core_kind(core)->scale ? pxl_core_kind(core)->scale(core) : (struct pxl_scale){1, 1};
}

#endif
