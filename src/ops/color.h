/* Colours, as CSS and ImageMagick write them. */
#ifndef PXL_OPS_COLOR_H
#define PXL_OPS_COLOR_H

#include "ops/param.h"

struct pxl_rgba {
    float ch[4];    /* straight, from 0 to 1 */
    bool has_alpha; /* it was written with an alpha, even an opaque one */
};

/* Reads a colour at `*cursor` and moves past it, or returns false and leaves both alone. It takes
 * the CSS names, none, transparent, #rgb[a], #rrggbb[aa], rgb[a]() and hsl[a]() with commas or with
 * spaces and a slash, and ImageMagick's gray[a](), srgb[a](), gray0 to gray100 and 16-bit hex. */
bool pxl_color_scan(const char **cursor, struct pxl_rgba *color);

/* The same for a text that holds nothing else but spaces. */
bool pxl_color_parse(const char *text, struct pxl_rgba *color);

/* The parameter type of a struct pxl_rgba: text, or 3 or 4 numbers from 0 to 1. */
extern const struct pxl_type pxl_color;

/* The parameter of the steps that obey -background, for a field `struct pxl_rgba background`. */
#define PXL_BACKGROUND_PARAM(type)                                                                \
    {                                                                                             \
        "background", &pxl_color, offsetof(type, background),                                     \
            .initial = "white", .setting = "-background", .help = "The colour behind the picture" \
    }

/* `picture` with every pixel `color`. It has alpha if the colour does. */
pxl_picture pxl_filled(pxl_picture picture, struct pxl_rgba color);

#endif
