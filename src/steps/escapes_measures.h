/* The escapes that are measured from the pixels, such as %k and %[mean]. */
#ifndef PXL_STEPS_ESCAPES_MEASURES_H
#define PXL_STEPS_ESCAPES_MEASURES_H

#include "steps/escapes_inquiry.h"

/* By its letter or its long name. Returns false if there is no such measure. */
bool pxl_say_measure(struct pxl_inquiry *q, const char *name);

/* What the pixels turn out to be, such as "Palette"; and what their file says, or NULL. */
const char *pxl_found_type(struct pxl_inquiry *q);
const char *pxl_stated_type(const struct pxl_inquiry *q);

#endif
