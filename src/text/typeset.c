#include "text/typeset.h"

#include <math.h>
#include <stdlib.h>

struct pxl_lines pxl_lines_of(struct pxl_builder *b, const char *text)
{
    struct pxl_lines lines = {0};
    if (!pxl_check_utf8(b, text))
        return lines;
    int count = 1;
    for (const char *c = text; *c; c++)
        count += *c == '\n';
    lines.items = PXL_SCRATCH(b, struct pxl_line, count);
    while (lines.items && lines.count < count) {
        const int length = (int)strcspn(text, "\n");
        lines.items[lines.count++] =
            (struct pxl_line){text, length - (length && text[length - 1] == '\r')};
        text += length + 1;
    }
    return lines;
}

/* FreeType counts in 64ths of a pixel. */
static double in_font_units(double pixels)
{
    return trunc(64 * pixels) / 64;
}

static bool is_word_gap(const struct pxl_text_style *style, const struct pxl_glyphs *glyphs, int i)
{
    return style->interword_spacing != 0 && glyphs->items[i].is_space &&
           (i == 0 || !glyphs->items[i - 1].is_space);
}

/* How far a glyph moves the pen. The last of a line moves it past its own outline. */
static double advance_of(const struct pxl_text_style *style, const struct pxl_glyphs *glyphs, int i,
                         bool is_last)
{
    const struct pxl_glyph *glyph = &glyphs->items[i];
    const double spacing = is_last ? 0 : in_font_units(style->kerning);
    if (is_word_gap(style, glyphs, i))
        return in_font_units(style->interword_spacing) + spacing;
    return is_last ? fmax(glyph->box.advance, glyph->box.right)
                   : glyph->box.advance + glyph->kerning + spacing;
}

static struct pxl_line_box box_of(const struct pxl_text_style *style,
                                  const struct pxl_glyphs *glyphs)
{
    struct pxl_line_box box = {0};
    for (int i = 0; i < glyphs->count; i++) {
        box.advance += advance_of(style, glyphs, i, i == glyphs->count - 1);
        box.width = fmax(box.width, ceil(box.advance));
        box.left = fmin(box.left, glyphs->items[i].box.left);
        box.top = fmax(box.top, glyphs->items[i].box.top);
    }
    return box;
}

struct pxl_line_box pxl_measure(struct pxl_font *font, const struct pxl_text_style *style,
                                struct pxl_line line)
{
    const struct pxl_glyphs glyphs = pxl_shape(font, line);
    const struct pxl_line_box box = box_of(style, &glyphs);
    free(glyphs.items);
    return box;
}

/* What the character at a byte adds to a line's width: within the line, and at its end. */
struct widths {
    double within, at_end;
};

/* In the order of the bytes, which is not that of the glyphs. The caller frees them. */
static struct widths *widths_of(struct pxl_font *font, const struct pxl_text_style *style,
                                struct pxl_line line)
{
    struct widths *widths = calloc((size_t)line.length + 1, sizeof *widths);
    if (!widths) {
        pxl_refuse_memory(font->fonts->b);
        return NULL;
    }
    const struct pxl_glyphs glyphs = pxl_shape(font, line);
    for (int i = 0; i < glyphs.count; i++) {
        widths[glyphs.items[i].first_byte].within += advance_of(style, &glyphs, i, false);
        widths[glyphs.items[i].first_byte].at_end += advance_of(style, &glyphs, i, true);
    }
    free(glyphs.items);
    return widths;
}

/* Where the first wrapped line of `rest` ends, and the next begins. */
struct cut {
    int end, next;
};

static struct cut first_cut(struct pxl_line rest, const struct widths *widths, double room,
                            bool splits)
{
    struct cut at_space = {0};
    double pen = 0;
    for (int at = 0; at < rest.length;) {
        const struct pxl_character c = pxl_character_at(rest.chars + at);
        if (c.is_breaking_space)
            at_space = (struct cut){at, at + c.length};
        if (ceil(pen + widths[at].at_end) >= room) {
            if (at_space.next)
                return at_space;
            if (at > 0 && (splits || c.is_wide) && !c.is_mark)
                return (struct cut){at, at};
        }
        pen += widths[at].within;
        at += c.length;
    }
    return (struct cut){rest.length, 0};
}

void pxl_wrap(struct pxl_font *font, const struct pxl_text_style *style, struct pxl_lines lines,
              double width, bool splits, struct pxl_lines *wrapped)
{
    const double room = width + 0.5 - style->paint.stroke.width;
    wrapped->count = 0;
    for (int i = 0; i < lines.count; i++) {
        const struct pxl_line line = lines.items[i];
        struct widths *widths = widths_of(font, style, line);
        for (int at = 0; widths;) {
            const struct cut cut = first_cut((struct pxl_line){line.chars + at, line.length - at},
                                             widths + at, room, splits);
            wrapped->items[wrapped->count++] = (struct pxl_line){line.chars + at, cut.end};
            if (!cut.next)
                break;
            at += cut.next;
        }
        free(widths);
    }
}

struct typesetter {
    struct pxl_drawing *drawing;
    struct pxl_font *font;
    const struct pxl_text_style *style;
    struct pxl_placing placing;
    int line_count;
    double line_height;
};

/* Where a line's baseline starts. In the north, `top` above that lies at the offset. */
static struct pxl_spot origin_of(const struct typesetter *t, int line, double width, double top)
{
    const struct pxl_text_style *style = t->style;
    const struct pxl_placing *p = &t->placing;
    if (style->anchor || style->gravity == PXL_NO_GRAVITY) {
        const int halves = style->anchor ? (int)style->anchor - PXL_ANCHOR_START : 0;
        return pxl_placed_spot(p, (struct pxl_spot){-width * halves / 2, line * t->line_height});
    }
    const int column = style->gravity % 3, row = style->gravity / 3;
    const double ascent = t->font->ascent, descent = t->font->descent;
    const double last = (t->line_count - 1) * t->line_height;
    const double first = row == 0   ? ascent + descent
                         : row == 1 ? (ascent + descent - last) / 2
                                    : -last;
    struct pxl_placing from_side = *p;
    from_side.x0 = t->drawing->picture.width * column / 2.0 + (column == 2 ? -p->x0 - 1 : p->x0);
    from_side.y0 = t->drawing->picture.height * row / 2.0 + (row == 2 ? -p->y0 : p->y0);
    from_side.y0 += row == 0 ? top - ascent - p->yy * descent : row == 2 ? descent : 0;
    return pxl_placed_spot(&from_side,
                           (struct pxl_spot){-width * column / 2, first + line * t->line_height});
}

static struct pxl_path path_at(const struct typesetter *t, struct pxl_spot origin,
                               struct pxl_spot pen)
{
    struct pxl_placing line = t->placing;
    line.x0 = origin.x;
    line.y0 = origin.y;
    return (struct pxl_path){
        t->drawing->b, pxl_placing_within(&line, (struct pxl_placing){1, 0, 0, 1, pen.x, pen.y})};
}

static void draw_box(const struct typesetter *t, struct pxl_spot origin, double width)
{
    struct pxl_path path = path_at(t, origin, (struct pxl_spot){0, -t->font->ascent});
    pxl_path_rectangle(&path, (struct pxl_spot){0}, (struct pxl_spot){width, t->line_height});
    pxl_draw_mark(t->drawing, &path,
                  (struct pxl_ink){PXL_SHADE_FILL, t->style->undercolor, .reach = 1});
    pxl_path_free(&path);
}

/* A glyph starts at a pixel's corner, so that its hinted edges stay sharp. With a stroke, its
 * outline is then drawn as any shape is. */
static void draw_glyph(const struct typesetter *t, const struct pxl_glyph *glyph,
                       struct pxl_spot origin, double advance)
{
    struct pxl_paint paint = t->style->paint;
    const struct pxl_spot pen = {advance + glyph->offset.x, glyph->offset.y};
    const struct pxl_spot corner = {ceil(origin.x - 0.5) - 0.5, ceil(origin.y - 0.5) - 0.5};
    struct pxl_path path = path_at(t, corner, pen);
    pxl_font_trace(glyph->font, glyph->index, &path);
    pxl_draw_mark(t->drawing, &path,
                  (struct pxl_ink){PXL_SHADE_AREA, paint.fill, .reach = 0.5,
                                   .is_jagged = !t->style->antialias});
    pxl_path_free(&path);
    if (paint.stroke_color.ch[PXL_A] <= 0)
        return;
    paint.stroke = (struct pxl_stroke){paint.stroke.width, PXL_CAP_ROUND, PXL_JOIN_ROUND};
    paint.even_odd = false;
    paint.antialias = t->style->antialias;
    path = path_at(t, origin, pen);
    pxl_font_trace(glyph->font, glyph->index, &path);
    pxl_draw_shape(t->drawing, &path, &paint);
    pxl_path_free(&path);
}

void pxl_typeset(struct pxl_drawing *drawing, struct pxl_font *font,
                 const struct pxl_text_style *style, struct pxl_lines lines,
                 struct pxl_placing placing)
{
    struct typesetter t = {
        drawing, font,        style,
        placing, lines.count, floor(font->ascent - font->descent + style->interline_spacing + 0.5)};
    t.placing.x0 += drawing->picture.page.x0;
    t.placing.y0 += drawing->picture.page.y0;
    struct pxl_line_box before = {0};
    for (int line = 0; line < lines.count && !pxl_failed(drawing->b); line++) {
        const struct pxl_glyphs glyphs = pxl_shape(font, lines.items[line]);
        const struct pxl_line_box box = box_of(style, &glyphs);
        /* In the north-west, ImageMagick goes by the height of the line before. */
        const bool lags = style->gravity == PXL_NORTH_WEST && before.width > 0;
        const struct pxl_spot origin = origin_of(&t, line, box.width, lags ? before.top : box.top);
        before = glyphs.count ? box : before;
        if (glyphs.count)
            draw_box(&t, origin, box.advance);
        double advance = 0;
        for (int i = 0; i < glyphs.count && !pxl_failed(drawing->b); i++) {
            draw_glyph(&t, &glyphs.items[i], origin, advance);
            advance += advance_of(style, &glyphs, i, false);
        }
        free(glyphs.items);
    }
}
