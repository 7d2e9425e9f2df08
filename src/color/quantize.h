/* Reducing a picture to a few colours. It is all done in integers and on one thread, so the result
 * is the same everywhere. */
#ifndef PXL_COLOR_QUANTIZE_H
#define PXL_COLOR_QUANTIZE_H

#include "color/palette.h"
#include "params/param.h"

struct pxl_color_budget {
    int most;
    int64_t slack; /* the sum of squared errors that one colour may leave, to save another */
};

/* quantize.c: the pixels' own colours if the budget has room and no slack, and else some which come
 * near them. */
pixcl_status pxl_choose_palette(const uint32_t *pixels, size_t count,
                                struct pxl_color_budget budget, struct pxl_palette *palette,
                                pixcl_error *err);

/* dither.c */

/* The light kind passes on only a part of each error. That hides most of the bands, with less noise
 * and in a smaller file. */
enum pxl_dither { PXL_DITHER_LIGHT, PXL_DITHER_NONE, PXL_DITHER_FULL };

extern const struct pxl_keyword pxl_dithers[];

/* For a field `enum pxl_dither dither`. */
/* clang-format off */
#define PXL_DITHER_PARAM(type)                                                                    \
    {"dither", &pxl_choice, offsetof(type, dither), .keywords = pxl_dithers, .setting = "-dither", \
     .help = "How the error of a palette is spread to neighbouring pixels. +dither is None"}
/* clang-format on */

#define PXL_DITHER_DEPARTURES \
    "Riemersma, the default, is Floyd and Steinberg's method at half its strength."

/* Gives each pixel the index of a colour. The rows of both are packed. */
pixcl_status pxl_map_to_palette(const uint32_t *pixels, int width, int height,
                                const struct pxl_palette *palette, enum pxl_dither dither,
                                uint8_t *indexes, pixcl_error *err);

/* Both of those. */
pixcl_status pxl_quantize_pixels(const uint32_t *pixels, int width, int height,
                                 struct pxl_color_budget budget, enum pxl_dither dither,
                                 struct pxl_palette *palette, uint8_t *indexes, pixcl_error *err);

#endif
