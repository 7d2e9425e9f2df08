/* The words of the command line: steps and settings by name, and what their arguments stand for. */
#ifndef PXL_STEPS_GRAMMAR_H
#define PXL_STEPS_GRAMMAR_H

#include "steps/registry.h"

/* The step that `word` names, with its operation; or NULL. */
const struct pxl_step *pxl_find_step(const char *word, const struct pxl_op **op);

/* The first parameter that the setting `word` gives, in its "-" or its "+" form; or NULL. */
const struct pxl_param *pxl_find_setting(const char *word);

/* Every operation's parameters, the output's and the script's own, one by one; NULL past the last.
 */
const struct pxl_param *pxl_any_param(int index);

/* Reports a mistake in text that is kept for later, even if no step comes to read it. */
void pxl_check_text(struct pxl_builder *b, const struct pxl_param *param, const char *text);

static inline int pxl_step_words(const struct pxl_step *step)
{
    return step->syntax ? PXL_MAX(step->words, 1) : 0;
}

/* Adds the arguments that a step's words stand for. */
void pxl_step_parse(struct pxl_step_args *args, const struct pxl_step *step,
                    const char *const *words);

#endif
