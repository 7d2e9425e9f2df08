/* The named texts that ImageMagick finds in a file, such as "exif:Make", and those that were set.
 */
#ifndef PXL_STEPS_ESCAPES_PROPERTIES_H
#define PXL_STEPS_ESCAPES_PROPERTIES_H

#include "steps/escapes_inquiry.h"

struct pxl_items {
    struct pxl_item *items;
    size_t count;
};

/* Those whose names match a pattern, in order and each once. The inquiry holds them. */
struct pxl_items pxl_find_properties(struct pxl_inquiry *q, const char *pattern);

/* NULL if there is none. */
const char *pxl_find_property(struct pxl_inquiry *q, const char *name);

#endif
