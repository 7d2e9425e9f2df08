/* The elements of the filter primitives, and their attributes as arguments. */
#ifndef PXL_SVG_ELEMENTS_H
#define PXL_SVG_ELEMENTS_H

#include "svg/cascade.h"
#include "svg/effect.h"

/* NULL if the element is not a primitive. */
const struct pxl_fe *pxl_element_kind(const struct pxl_element *element);

/* Overwrites the defaults in `args` with whatever a primitive's element says well. */
void pxl_element_read(struct pxl_cascade *cascade, const struct pxl_element *element,
                      const char *folder, void *args);

#endif
