/* The escapes that need no pixel, such as %w and %[colorspace]. */
#ifndef PXL_STEPS_ESCAPES_ATTRIBUTES_H
#define PXL_STEPS_ESCAPES_ATTRIBUTES_H

#include "steps/escapes_inquiry.h"

/* By its letter or its long name. Returns false if there is no such attribute. */
bool pxl_say_attribute(struct pxl_inquiry *q, const char *name);

/* As in "79972B", "7.2MB" or, in powers of 1024, "6.87MiB". */
void pxl_say_size(struct pxl_inquiry *q, double count, bool is_binary, const char *unit);

#endif
