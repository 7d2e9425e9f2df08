/* Words that work on the script itself, and belong to no operation. */
#ifndef PXL_STEPS_WORDS_H
#define PXL_STEPS_WORDS_H

#include "steps/script.h"

struct pxl_word {
    struct pxl_step step;
    void (*run)(struct pxl_script *s, const char *const *words);
    bool is_setting; /* it needs no image, and so is never held back for one */
};

extern const struct pxl_word pxl_words[];
extern const int pxl_word_count;

#endif
