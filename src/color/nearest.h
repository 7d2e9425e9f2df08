/* The space in which colours are compared, and the search for the nearest among a few. */
#ifndef PXL_COLOR_NEAREST_H
#define PXL_COLOR_NEAREST_H

#include "color/palette.h"

/* Premultiplied colour, and alpha. Opaque and clear lie a gap beyond the alphas between them, so
 * that such pixels stay as they are. */
struct pxl_shade {
    int16_t at[4];
};

struct pxl_shade pxl_shade_of(uint32_t color);
uint32_t pxl_color_of(struct pxl_shade shade);

/* Shades in the order of R + G + B. A difference in that sum bounds their distance from below, so a
 * search goes outwards from the sum that it wants, and soon stops. */
struct pxl_shades {
    int count;
    struct pxl_sorted_shade {
        struct pxl_shade shade;
        int16_t sum, index;
    } sorted[PXL_MAX_COLORS];
    uint16_t first_with[3 * UINT8_MAX + 2]; /* at least that sum */
};

void pxl_shades_sort(struct pxl_shades *shades, const struct pxl_shade *list, int count);

/* Its index in the list; the lowest, if several are as near. */
int pxl_nearest_shade(const struct pxl_shades *shades, struct pxl_shade wanted);

#endif
