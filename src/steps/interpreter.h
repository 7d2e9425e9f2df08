/* The command line's interpreter: the image list, parentheses and settings. */
#ifndef PXL_STEPS_INTERPRETER_H
#define PXL_STEPS_INTERPRETER_H

#include "ops/core/op.h"

/* The arguments of pixcl_apply_steps(). */
struct pxl_steps {
    const char *const *words;
    size_t word_count;
    const pixcl_arg *images;
    size_t image_count;
};

/* `*settings` receives those for the encoder, whose texts are among the words. */
pixcl_status pxl_run_steps(pixcl_context *context, pixcl_image *in, struct pxl_steps steps,
                           pixcl_image **out, struct pxl_step_args *settings, pixcl_error *err);

/* Refuses a file of several pictures, of which none was named. */
pixcl_status pxl_check_one_picture(const pixcl_image *image, const char *path, pixcl_error *err);

#endif
