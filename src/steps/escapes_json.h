/* The format "json:". */
#ifndef PXL_STEPS_ESCAPES_JSON_H
#define PXL_STEPS_ESCAPES_JSON_H

#include "steps/escapes.h"

/* Adds an item of an array, and the array's brackets if the subject is its list's first or last.
 * `unused` is there so that it is a pxl_describe_fn. */
pixcl_status pxl_identify_as_json(const struct pxl_subject *subject, const char *unused,
                                  struct pxl_text *text, pixcl_error *err);

#endif
