/* A property's value after inheritance, the keywords that any property takes, and var(). */
#ifndef PXL_SVG_COMPUTED_H
#define PXL_SVG_COMPUTED_H

#include "svg/cascade.h"

struct pxl_computed {
    const char *text;                  /* NULL for the property's initial value */
    const struct pxl_element *element; /* that it was inherited from, if it was */
    unsigned long line;
};

/* `element` may be NULL, which is the root's parent. */
struct pxl_computed pxl_compute(struct pxl_cascade *cascade, const struct pxl_element *element,
                                const struct pxl_property *property);

/* Whether a value has a function, or is `inherit` or the like, so that any property may take it. */
bool pxl_may_suit_any_property(const char *value);

#endif
