/* Colours, as CSS and ImageMagick write them. */
#ifndef PXL_COLOR_COLOR_H
#define PXL_COLOR_COLOR_H

#include "params/param.h"

struct pxl_rgba {
    float ch[4];    /* straight sRGB, which leaves 0..1 beyond its gamut, and alpha from 0 to 1 */
    bool has_alpha; /* it was written with an alpha, even an opaque one */
};

static inline struct pxl_rgba pxl_rgba_of(const double v[4], bool has_alpha)
{
    return (struct pxl_rgba){{(float)v[0], (float)v[1], (float)v[2], (float)v[3]}, has_alpha};
}

/* Reads a colour at `*cursor` and moves past it, or returns false and leaves both alone. It takes
 * the names, hex and functions of CSS Color 4, and ImageMagick's none, gray[a](), srgb[a](),
 * hsb[a](), cmyk[a](), X11's names and 16-bit hex. */
bool pxl_color_scan(const char **cursor, struct pxl_rgba *color);

/* The same for a text that holds nothing else but spaces. */
bool pxl_color_parse(const char *text, struct pxl_rgba *color);

/* Refuses a text that is no colour, and suggests a name if one is near. */
void pxl_refuse_color(struct pxl_builder *b, pixcl_status status, const char *text);

/* The parameter type of a struct pxl_rgba: text, or 3 or 4 numbers from 0 to 1. */
extern const struct pxl_type pxl_color;

/* The parameter of the steps that obey -background, for a field `struct pxl_rgba background`. */
#define PXL_BACKGROUND_PARAM(type)                                                                \
    {                                                                                             \
        "background", &pxl_color, offsetof(type, background),                                     \
            .initial = "white", .setting = "-background", .help = "The colour behind the picture" \
    }

/* The same for -fill, and a field `struct pxl_rgba fill`. */
#define PXL_FILL_PARAM(type)                                                              \
    {                                                                                     \
        "fill", &pxl_color, offsetof(type, fill), .initial = "black", .setting = "-fill", \
                                                  .help = "The colour to paint with"      \
    }

/* `picture` with every pixel `color`. It has alpha if the colour does.
 *
 * Every colour enters the graph here, and each channel is clipped to 0..1, as browsers do. */
pxl_picture pxl_filled(pxl_picture picture, struct pxl_rgba color);

#endif
