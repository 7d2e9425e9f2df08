/* Colours that are one word. */
#ifndef PXL_COLOR_NAMES_H
#define PXL_COLOR_NAMES_H

#include "color/color.h"

/* Each takes lower case, and leaves `*color` alone if it returns false. */
bool pxl_color_from_name(const char *word, struct pxl_rgba *color);
bool pxl_color_from_hex(const char *digits, struct pxl_rgba *color);

void pxl_offer_color_names(struct pxl_nearest *nearest);

#endif
