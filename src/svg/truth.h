/* Whether a rule applies, where pixcl may lack the means to tell. */
#ifndef PXL_SVG_TRUTH_H
#define PXL_SVG_TRUTH_H

enum pxl_truth { PXL_NO, PXL_MAYBE, PXL_YES };

static inline enum pxl_truth pxl_and(enum pxl_truth a, enum pxl_truth b)
{
    return a < b ? a : b;
}

static inline enum pxl_truth pxl_or(enum pxl_truth a, enum pxl_truth b)
{
    return a > b ? a : b;
}

static inline enum pxl_truth pxl_not(enum pxl_truth a)
{
    return (enum pxl_truth)(PXL_YES - a);
}

#endif
