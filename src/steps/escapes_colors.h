/* Colours as ImageMagick prints them. Each is straight RGBA, with 1 as full scale. */
#ifndef PXL_STEPS_ESCAPES_COLORS_H
#define PXL_STEPS_ESCAPES_COLORS_H

#include "steps/escapes_inquiry.h"

/* As in "srgba(255,0,0,0.5)" or "gray(50%)"; by name if it has one, as in "red"; and as in
 * "FF000080". They have the channels of the inquiry's picture. */
void pxl_say_color(struct pxl_inquiry *q, const double rgba[4]);
void pxl_say_color_name(struct pxl_inquiry *q, const double rgba[4]);
void pxl_say_hex(struct pxl_inquiry *q, const double rgba[4]);

/* A line for each of the census's colours, which this puts in order. */
void pxl_say_histogram(struct pxl_inquiry *q, const struct pxl_census *census);

#endif
