/* Confining steps to a part of each image. They run on the whole, and what they were not to change
 * is put back afterwards. */
#ifndef PXL_STEPS_CONFINE_H
#define PXL_STEPS_CONFINE_H

#include "steps/script.h"

/* -region and +region */
void pxl_script_region(struct pxl_script *s, const char *const *words);

/* -write-mask and +write-mask */
void pxl_script_mask(struct pxl_script *s, const char *const *words);

/* Ends either, if there is one. */
void pxl_script_unconfine(struct pxl_script *s);

#endif
