/* Measuring, wrapping and placing lines of text, by ImageMagick's rules. */
#ifndef PXL_TEXT_TYPESET_H
#define PXL_TEXT_TYPESET_H

#include "text/shape.h"
#include "text/style.h"

struct pxl_lines {
    struct pxl_line *items;
    int count; /* at least one */
};

/* The lines of a text, in scratch memory. There are none after a refusal. */
struct pxl_lines pxl_lines_of(struct pxl_builder *b, const char *text);

struct pxl_line_box {
    double advance; /* to where the pen stops */
    double width;   /* the furthest that it went, rounded up */
    double left;    /* the furthest that any glyph reaches left of its own origin; 0 or less */
    double top;     /* the highest that any reaches */
};

struct pxl_line_box pxl_measure(struct pxl_font *font, const struct pxl_text_style *style,
                                struct pxl_line line);

/* Breaks lines at spaces, so that they are no wider than `width`. A longer word is broken only if
 * `splits` says so. `wrapped` needs room for a line for each byte, and one more. */
void pxl_wrap(struct pxl_font *font, const struct pxl_text_style *style, struct pxl_lines lines,
              double width, bool splits, struct pxl_lines *wrapped);

/* The origin of `placing` is the text's offset, which the style's gravity gives its meaning. */
void pxl_typeset(struct pxl_drawing *drawing, struct pxl_font *font,
                 const struct pxl_text_style *style, struct pxl_lines lines,
                 struct pxl_placing placing);

#endif
