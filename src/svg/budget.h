/* A bound on the time and memory that a document's styles may take. A step is about the work of
 * comparing a few letters, and a byte of memory counts as one. */
#ifndef PXL_SVG_BUDGET_H
#define PXL_SVG_BUDGET_H

#include "graph/builder.h"

enum { PXL_MOST_STYLE_STEPS = 1 << 28 };

/* Starts with `b` set. */
struct pxl_budget {
    struct pxl_builder *b;
    uint64_t spent;
};

/* Returns whether all is well. */
static inline bool pxl_spend(struct pxl_budget *budget, size_t steps)
{
    budget->spent += steps;
    if (budget->spent > PXL_MOST_STYLE_STEPS)
        pxl_refuse(budget->b, PIXCL_ERR_LIMIT, "the styles are past the limit of %d steps",
                   PXL_MOST_STYLE_STEPS);
    return !pxl_failed(budget->b);
}

/* As pxl_scratch(). */
static inline void *pxl_budget_alloc(struct pxl_budget *budget, size_t size)
{
    enum { OVERHEAD = 64 };
    return pxl_spend(budget, size + OVERHEAD) ? pxl_scratch(budget->b, 1, size) : NULL;
}

#define PXL_BUDGET_NEW(budget, type) ((type *)pxl_budget_alloc(budget, sizeof(type)))

#endif
