/* The values that SVG and CSS write alike. A reader that returns false has changed nothing. */
#ifndef PXL_SVG_VALUES_H
#define PXL_SVG_VALUES_H

#include "svg/effect.h"

/* Skips spaces and comments. */
const char *pxl_css_skip(const char *text);

/* Moves past `word`, which is in lower case, if the whole word at `*cursor` is that in any case. */
bool pxl_css_take(const char **cursor, const char *word);

/* Reads the absolute unit after a length, as the user units in one of it. */
bool pxl_css_scan_unit(const char **cursor, double *size);

/* Reads a number or a percentage. */
bool pxl_css_scan_amount(const char **cursor, double *amount);

/* Reads any colour but currentColor. */
bool pxl_css_scan_color(const char **cursor, struct pxl_rgba *color);

/* Each reads a whole attribute, which may be NULL. */
bool pxl_svg_length(const char *text, struct pxl_length *length);
bool pxl_svg_numbers(struct pxl_builder *b, const char *text, struct pxl_numbers *numbers);
bool pxl_svg_number(const char *text, double *number);
bool pxl_svg_keyword(const char *text, const struct pxl_keyword *keywords, int *value);

#endif
