/* Applying operations to a script's list. */
#ifndef PXL_STEPS_APPLY_H
#define PXL_STEPS_APPLY_H

#include "steps/script.h"

/* To each entry from `first` on in the current list. `args` is copied, but not what it points to.
 */
void pxl_script_each(struct pxl_script *s, int first, const struct pxl_op *op,
                     const pixcl_arg *args, int count);

/* A step with the words that follow it, and with the settings. An input adds its image. */
void pxl_script_step(struct pxl_script *s, const struct pxl_op *op, const struct pxl_step *step,
                     const char *const *words);

/* The same by the step's name, from `first` on if it works on each image. */
void pxl_script_named(struct pxl_script *s, int first, const char *name, const char *word);

#endif
