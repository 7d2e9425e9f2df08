/* Turning a line of text into glyphs. Where a character is a glyph of the font, as in European and
 * East Asian text, the font alone does it, with ImageMagick's result. Any other line goes to Pango,
 * which joins letters, places marks, orders both directions and finds what the font lacks. */
#ifndef PXL_TEXT_SHAPE_H
#define PXL_TEXT_SHAPE_H

#include "text/font.h"

/* Valid UTF-8, with no line break. */
struct pxl_line {
    const char *chars;
    int length;
};

struct pxl_glyph {
    struct pxl_font *font;
    unsigned index;
    int first_byte; /* of its characters, in the line */
    bool is_space;
    struct pxl_spot offset;
    struct pxl_glyph_box box;
    double kerning; /* with the next */
};

/* From left to right. The caller frees `items`. */
struct pxl_glyphs {
    struct pxl_glyph *items;
    int count;
};

struct pxl_glyphs pxl_shape(struct pxl_font *font, struct pxl_line line);

/* Refuses a text that is too long or not UTF-8, and returns whether all is well. Call it before the
 * other functions here. */
bool pxl_check_utf8(struct pxl_builder *b, const char *text);

/* What wrapping needs to know of the character at `chars`. */
struct pxl_character {
    int length; /* in bytes */
    bool is_breaking_space, is_wide, is_mark;
};

struct pxl_character pxl_character_at(const char *chars);

#endif
