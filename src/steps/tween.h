/* Adding frames between an animation's, and dropping those that repeat. */
#ifndef PXL_STEPS_TWEEN_H
#define PXL_STEPS_TWEEN_H

#include "steps/script.h"

/* -morph */
void pxl_script_morph(struct pxl_script *s, const char *const *words);

/* -layers RemoveDups. The frame that is kept is shown for as long as they all were. */
void pxl_script_remove_repeats(struct pxl_script *s);

#endif
