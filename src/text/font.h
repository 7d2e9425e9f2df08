/* Fonts, through FreeType. Glyphs are hinted as ImageMagick hints them, since that decides every
 * size and position. All lengths are in pixels, with y upwards. */
#ifndef PXL_TEXT_FONT_H
#define PXL_TEXT_FONT_H

#include "ops/draw/path.h"
#include "text/lookup.h"

enum { PXL_MAX_FONT_PIXELS = 16384, PXL_CACHED_GLYPHS = 256 };

/* The fonts that one operation has open, until its builder finishes. Nothing is shared between
 * operations, so none needs a lock. Starts as {b}. */
struct pxl_fonts {
    struct pxl_builder *b;
    struct FT_LibraryRec_ *library;
    struct pxl_font *newest;
};

struct pxl_font_size {
    double points;
    int x_dpi, y_dpi;
    bool antialias; /* without it, glyphs are hinted to whole pixels both ways */
};

struct pxl_glyph_box {
    double advance;
    double left, right, top; /* of its outline */
};

struct pxl_font {
    struct pxl_fonts *fonts;
    struct pxl_font *older;
    struct pxl_font_file file;
    struct FT_FaceRec_ *face;
    void *layout; /* Pango's, once text needs it */

    struct pxl_font_size size;
    double ascent, descent, underline; /* the last two are negative */
    struct {
        unsigned after_glyph; /* 0 for none */
        struct pxl_glyph_box box;
    } cache[PXL_CACHED_GLYPHS];
};

/* Gives one font for each file, and so changes the size of one that was opened before. Returns NULL
 * after a failure. */
struct pxl_font *pxl_font_open(struct pxl_fonts *fonts, struct pxl_font_file file,
                               struct pxl_font_size size);

/* 0 if the font lacks the character. */
unsigned pxl_font_glyph(const struct pxl_font *font, uint32_t character);

struct pxl_glyph_box pxl_font_box(struct pxl_font *font, unsigned glyph);

/* What to add to the advance of `first`. */
double pxl_font_kerning(const struct pxl_font *font, unsigned first, unsigned second);

/* Adds the glyph's outline, with its origin at (0, 0) and y downwards. */
void pxl_font_trace(const struct pxl_font *font, unsigned glyph, struct pxl_path *path);

#endif
