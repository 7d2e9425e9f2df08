/* The command line's interpreter, which runs a script's words one by one. */
#ifndef PXL_STEPS_INTERPRETER_H
#define PXL_STEPS_INTERPRETER_H

#include "steps/script.h"

/* Starts with `in`, unless that is NULL. The words must outlast the script. Free it even after a
 * failure. */
pixcl_status pxl_script_run(struct pxl_script *s, pixcl_context *context, pixcl_image *in,
                            struct pxl_steps steps);

/* Goes on with more. */
pixcl_status pxl_script_go_on(struct pxl_script *s, const char *const *words, int count);

pixcl_status pxl_script_free(struct pxl_script *s, pixcl_error *err);

/* For steps that leave one image. `*settings` receives those for the encoder, whose texts are among
 * the words. */
pixcl_status pxl_run_steps(pixcl_context *context, pixcl_image *in, struct pxl_steps steps,
                           pixcl_image **out, struct pxl_step_args *settings, pixcl_error *err);

/* How many words a word takes, with itself. `*is_input` tells
 * whether it is neither a step nor a setting. */
int pxl_word_length(const char *word, bool *is_input);

#endif
