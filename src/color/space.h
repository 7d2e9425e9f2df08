/* The colour spaces of CSS Color 4. Each conversion is in place and gives extended sRGB, whose
 * values leave 0..1 for a colour beyond its gamut. Hues are in degrees. */
#ifndef PXL_COLOR_SPACE_H
#define PXL_COLOR_SPACE_H

void pxl_srgb_from_hsl(double v[3]); /* saturation and lightness from 0 to 1 */
void pxl_srgb_from_hwb(double v[3]); /* whiteness and blackness from 0 to 1 */
void pxl_srgb_from_lab(double v[3]);
void pxl_srgb_from_lch(double v[3]);
void pxl_srgb_from_oklab(double v[3]);
void pxl_srgb_from_oklch(double v[3]);

/* A space of color(), such as "display-p3". NULL if there is none of that name. */
const struct pxl_color_space *pxl_color_space_named(const char *name);

void pxl_srgb_from_space(const struct pxl_color_space *space, double v[3]);

#endif
