/* The CSS properties that filters depend on. Each refuses a value that a browser might read but
 * pixcl does not, and any colour that pixcl does not. */
#ifndef PXL_SVG_STYLE_H
#define PXL_SVG_STYLE_H

#include "svg/cascade.h"
#include "svg/effect.h"

struct pxl_rgba pxl_flood_color(struct pxl_cascade *cascade, const struct pxl_element *element);
struct pxl_rgba pxl_lighting_color(struct pxl_cascade *cascade, const struct pxl_element *element);
double pxl_flood_opacity(struct pxl_cascade *cascade, const struct pxl_element *element);

/* From color-interpolation-filters. */
bool pxl_works_in_linear_light(struct pxl_cascade *cascade, const struct pxl_element *element);

/* Overwrites `*length` if the attribute is one. It may be relative to the element's font size. */
void pxl_read_length(struct pxl_cascade *cascade, const struct pxl_element *element,
                     const char *attribute, struct pxl_length *length);

#endif
