/* The tokens of CSS. Nothing here is an error: what is left open ends with the text. */
#ifndef PXL_SVG_TOKENS_H
#define PXL_SVG_TOKENS_H

#include "svg/budget.h"

#define PXL_CSS_SPACES " \t\n\r\f"

/* Skips spaces and comments. */
const char *pxl_css_skip(const char *text);

/* Moves past `word`, which is in lower case, if the whole word at `*cursor` is that in any case. */
bool pxl_css_take(const char **cursor, const char *word);

/* Whether the text is that word alone. */
bool pxl_css_is(const char *text, const char *word);

/* Moves past `name` and its opening parenthesis, if they are next. */
bool pxl_css_take_function(const char **cursor, const char *name);

/* The end of the token at `text`. A comment and an unquoted url() are one token each. */
const char *pxl_css_token_end(const char *text);

/* The end of the identifier at `text`, or `text` if there is none. */
const char *pxl_css_name_end(const char *text);

/* The first of the characters `stops` that is in no token or bracket, or the end of the text. */
const char *pxl_css_find(const char *text, const char *stops);

/* A copy of whole tokens with spaces for their comments, and no spaces at its ends. Like the next,
 * it gives "" after a failure. */
const char *pxl_css_copy(struct pxl_budget *budget, const char *start, const char *end);

/* What an identifier, or the inside of a string, means once its escapes are undone. */
const char *pxl_css_unescaped(struct pxl_budget *budget, const char *start, const char *end);

#endif
