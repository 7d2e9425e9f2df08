/* Applying operations to a script's list. */
#ifndef PXL_STEPS_APPLY_H
#define PXL_STEPS_APPLY_H

#include "steps/script.h"

/* `args` is copied, but not what it points to.
 */
void pxl_script_each(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                     const pixcl_arg *args, int count);

/* What the text of an argument stands for. Two of ImageMagick's names of colours are not CSS's. */
const char *pxl_script_meaning(const struct pxl_script *s, const struct pxl_param *param,
                               const char *text);

/* A step with the words that follow it, and with the settings. An input adds its image, and a step
 * that joins images takes the whole list. */
void pxl_script_step(struct pxl_script *s, struct pxl_range range, const struct pxl_op *op,
                     const struct pxl_step *step, const char *const *words);

/* The same by the step's name. */
void pxl_script_named(struct pxl_script *s, struct pxl_range range, const char *name,
                      const char *word);

#endif
