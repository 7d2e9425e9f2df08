/* Making a script's settings, some of which act on its images at once. */
#ifndef PXL_STEPS_SETTINGS_H
#define PXL_STEPS_SETTINGS_H

#include "steps/script.h"

/* Whether it is for the inputs that follow it, if there are any. */
bool pxl_is_for_inputs(const struct pxl_param *setting);

/* `text` is NULL to restore the default. `input_follows` counts only for such a setting. */
void pxl_script_make_setting(struct pxl_script *s, const struct pxl_param *param, const char *text,
                             bool input_follows);

/* -define KEY=VALUE and +define KEY are the setting "-define KEY". */
void pxl_script_define(struct pxl_script *s, const char *const *words);

#endif
