/* A script's outputs: one file for its list, or a numbered one for each image. */
#ifndef PXL_STEPS_OUTPUTS_H
#define PXL_STEPS_OUTPUTS_H

#include "steps/script.h"

/* Writes the current list. If `is_pattern`, a %d in the name is each image's number. */
void pxl_script_write(struct pxl_script *s, const char *name, bool is_pattern);

/* The settings that are the encoder's. */
void pxl_script_save_options(const struct pxl_script *s, struct pxl_step_args *options);

#endif
