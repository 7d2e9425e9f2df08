/* Numbers of a list's images, as in "0", "1-3", "-1" or "4-2,0". */
#ifndef PXL_STEPS_SELECTION_H
#define PXL_STEPS_SELECTION_H

#include "graph/builder.h"

/* Whether the text has that form. */
bool pxl_is_selection(const char *text);

/* Calls `take` for each number in turn, from 0 up to `count`. One that is beyond them is refused,
 * but a range may end beyond them. */
void pxl_select(struct pxl_builder *b, const char *text, int count,
                void (*take)(void *user, int index), void *user);

#endif
