/* Copying and moving a list's images. Each is the word in its '-' form, or in its '+' form with no
 * argument. */
#ifndef PXL_STEPS_ORDER_H
#define PXL_STEPS_ORDER_H

#include "steps/script.h"

void pxl_script_clone(struct pxl_script *s, const char *const *words);
void pxl_script_delete(struct pxl_script *s, const char *const *words);
void pxl_script_swap(struct pxl_script *s, const char *const *words);
void pxl_script_insert(struct pxl_script *s, const char *const *words);
void pxl_script_reverse(struct pxl_script *s, const char *const *words);
void pxl_script_duplicate(struct pxl_script *s, const char *const *words);

#endif
