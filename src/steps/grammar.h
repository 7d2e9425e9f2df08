/* The words of the command line: steps and settings by name, and what their arguments stand for. */
#ifndef PXL_STEPS_GRAMMAR_H
#define PXL_STEPS_GRAMMAR_H

#include "steps/registry.h"

/* Words that work on the image list itself, and belong to no operation. */
enum pxl_list_word { PXL_OPEN, PXL_CLOSE, PXL_CLONE, PXL_GEOMETRY, PXL_LIST_WORD_COUNT };
extern const struct pxl_step pxl_list_words[PXL_LIST_WORD_COUNT];

/* The step that `word` names, with its operation; or NULL. */
const struct pxl_step *pxl_find_step(const char *word, const struct pxl_op **op);

/* The first parameter that the setting `word` gives, in its "-" or its "+" form; or NULL. */
const struct pxl_param *pxl_find_setting(const char *word);

/* Refuses `word`, suggesting the nearest step or setting. */
void pxl_refuse_step(struct pxl_builder *b, const char *word);

static inline int pxl_step_words(const struct pxl_step *step)
{
    return step->syntax ? PXL_MAX(step->words, 1) : 0;
}

/* Adds the arguments that a step's words stand for. */
void pxl_step_parse(struct pxl_step_args *args, const struct pxl_step *step,
                    const char *const *words);

#endif
