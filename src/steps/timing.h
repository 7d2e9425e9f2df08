/* The steps and settings of animations. */
#ifndef PXL_STEPS_TIMING_H
#define PXL_STEPS_TIMING_H

#include "steps/script.h"

/* Gives entries the text of "-delay", "-dispose" or "-loop". */
void pxl_script_time(struct pxl_script *s, struct pxl_range range, const char *setting,
                     const char *text);

/* -coalesce and -layers */
void pxl_script_coalesce(struct pxl_script *s, const char *const *words);
void pxl_script_layers(struct pxl_script *s, const char *const *words);

#endif
