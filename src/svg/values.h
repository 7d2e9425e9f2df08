/* The values that SVG and CSS write alike. A reader that returns false has changed nothing. */
#ifndef PXL_SVG_VALUES_H
#define PXL_SVG_VALUES_H

#include "svg/effect.h"
#include "svg/tokens.h"

/* Reads the absolute unit after a length, as the user units in one of it. */
bool pxl_css_scan_unit(const char **cursor, double *size);

/* Reads a number or a percentage. */
bool pxl_css_scan_amount(const char **cursor, double *amount);

/* Reads any colour but currentColor. `dark` chooses for light-dark(). */
bool pxl_css_scan_color(const char **cursor, bool dark, struct pxl_rgba *color);

enum pxl_unit {
    PXL_USER_UNITS,
    PXL_PERCENTAGE,
    PXL_FONT_SIZES,
    PXL_ROOT_FONT_SIZES,
    PXL_OTHER_LENGTH, /* such as 2vw or calc(), which a browser may read */
    PXL_NO_LENGTH
};

/* Reads a whole text, and returns what `*value` counts. */
enum pxl_unit pxl_svg_length(const char *text, double *value);

/* Each reads a whole attribute, which may be NULL. */
bool pxl_svg_numbers(struct pxl_builder *b, const char *text, struct pxl_numbers *numbers);
bool pxl_svg_number(const char *text, double *number);
bool pxl_svg_keyword(const char *text, const struct pxl_keyword *keywords, int *value);

#endif
