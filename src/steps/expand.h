/* Percent escapes in a script's words, and what it prints. */
#ifndef PXL_STEPS_EXPAND_H
#define PXL_STEPS_EXPAND_H

#include "steps/escapes.h"
#include "steps/script.h"

typedef pixcl_status pxl_describe_fn(const struct pxl_subject *subject, const char *format,
                                     struct pxl_text *text, pixcl_error *err);

/* Adds what `describe` says of an entry of the current list. If there is no such entry, it is told
 * of a blank image. */
void pxl_script_describe(struct pxl_script *s, int index, pxl_describe_fn *describe,
                         const char *format, struct pxl_text *text);

/* The same as text that lasts as long as the script. */
const char *pxl_script_expand(struct pxl_script *s, int index, pxl_describe_fn *describe,
                              const char *format);

/* For a word in which a percent sign alone is a percentage: the first image's escapes, if any of
 * them has brackets. */
const char *pxl_script_expand_brackets(struct pxl_script *s, const char *word);

/* As pxl_script_step(), with any escapes in its words replaced for each image. */
void pxl_script_expanded_step(struct pxl_script *s, const struct pxl_op *op,
                              const struct pxl_step *step, const char *const *words);

/* If `name` is an output of text, such as "info:" or "txt:-", writes that and returns true. */
bool pxl_script_print(struct pxl_script *s, const char *name);

/* "-" is standard output. */
void pxl_script_emit(struct pxl_script *s, const char *path, const char *chars, size_t length);

#endif
