/* Pixels with no header, as "rgb:-" or "frame.gray" name them. Samples of 16 bits are in the
 * machine's order. Both functions return false, and do nothing, for any other name. */
#ifndef PXL_STEPS_RAW_H
#define PXL_STEPS_RAW_H

#include "steps/script.h"

/* Adds each picture of -size and -depth that the file holds. Without -size, only a prefix counts.
 * It refuses any `pages`. */
bool pxl_script_read_raw(struct pxl_script *s, const char *name, const char *pages);

/* Writes the list's pictures one after another. */
bool pxl_script_write_raw(struct pxl_script *s, const char *name);

#endif
