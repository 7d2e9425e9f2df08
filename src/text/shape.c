#include "text/shape.h"

#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>

#include "base/cancel.h"
#include "base/library.h"

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(FcConfigAppFontAddFile) X(FcConfigDestroy) X(FcFreeTypeQuery) X(FcInitLoadConfigAndFonts)    \
    X(FcPatternDestroy) X(g_object_unref) X(g_unichar_get_script) X(g_unichar_ismark)              \
    X(g_unichar_isspace) X(g_unichar_iswide) X(g_unichar_iszerowidth) X(g_unichar_to_utf8)         \
    X(g_utf8_get_char) X(g_utf8_validate) X(pango_cairo_font_map_new)                              \
    X(pango_context_set_language) X(pango_fc_font_description_from_pattern)                        \
    X(pango_fc_font_get_pattern) X(pango_fc_font_map_set_config) X(pango_font_description_free)    \
    X(pango_font_description_set_absolute_size) X(pango_font_map_create_context)                   \
    X(pango_context_get_font_map) X(pango_layout_get_context) X(pango_language_from_string)        \
    X(pango_layout_get_line_readonly) X(pango_layout_new) X(pango_layout_set_font_description)     \
    X(pango_layout_set_single_paragraph_mode) X(pango_layout_set_text)
/* clang-format on */
PXL_LIBRARY(pango, PXL_FILE_PANGOCAIRO, PXL_PANGO_PACKAGE, FUNCTIONS);

enum { LONGEST_TEXT = 1 << 16 };

/* Pango lays out at this one size, which is too large for hinting to matter. */
enum { LAYOUT_EM = 256 * PANGO_SCALE };

bool pxl_check_utf8(struct pxl_builder *b, const char *text)
{
    const char *end;
    if (strnlen(text, LONGEST_TEXT + 1) > LONGEST_TEXT)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the text is past the limit of %d bytes", LONGEST_TEXT);
    if (!pxl_failed(b) && pxl_library_load(&pango_library, &b->error) == PIXCL_OK &&
        !pango.g_utf8_validate(text, -1, &end))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the text is not UTF-8, from byte %td on",
                   end - text + 1);
    return !pxl_failed(b);
}

static int length_of(gunichar code)
{
    return pango.g_unichar_to_utf8(code, NULL);
}

struct pxl_character pxl_character_at(const char *chars)
{
    const gunichar code = pango.g_utf8_get_char(chars);
    const bool is_glue = code == 0xa0 || code == 0x2007 || code == 0x202f;
    return (struct pxl_character){length_of(code), pango.g_unichar_isspace(code) && !is_glue,
                                  pango.g_unichar_iswide(code), pango.g_unichar_ismark(code)};
}

static void add_glyph(struct pxl_glyphs *glyphs, struct pxl_line line, struct pxl_glyph glyph)
{
    struct pxl_builder *b = glyph.font->fonts->b;
    if (pxl_failed(b) || pxl_check_cancelled(&b->error) != PIXCL_OK)
        return;
    struct pxl_glyph *items = pxl_grow(glyphs->items, (size_t)glyphs->count, sizeof *items);
    if (!items) {
        pxl_refuse_memory(b);
        return;
    }
    glyph.is_space = pango.g_unichar_isspace(pango.g_utf8_get_char(line.chars + glyph.first_byte));
    items[glyphs->count++] = glyph;
    glyphs->items = items;
}

static bool is_one_glyph(const struct pxl_font *font, gunichar code)
{
    static const GUnicodeScript plain[] = {
        G_UNICODE_SCRIPT_COMMON,   G_UNICODE_SCRIPT_LATIN,    G_UNICODE_SCRIPT_GREEK,
        G_UNICODE_SCRIPT_CYRILLIC, G_UNICODE_SCRIPT_ARMENIAN, G_UNICODE_SCRIPT_GEORGIAN,
        G_UNICODE_SCRIPT_HAN,      G_UNICODE_SCRIPT_HIRAGANA, G_UNICODE_SCRIPT_KATAKANA,
        G_UNICODE_SCRIPT_HANGUL,   G_UNICODE_SCRIPT_UNKNOWN};
    if (code < ' ')
        return true;
    if (!pxl_font_glyph(font, code) || pango.g_unichar_iszerowidth(code))
        return false;
    const GUnicodeScript script = pango.g_unichar_get_script(code);
    for (int i = 0; i < COUNT(plain); i++)
        if (script == plain[i])
            return true;
    return false;
}

static bool needs_pango(const struct pxl_font *font, struct pxl_line line)
{
    for (int at = 0; at < line.length;) {
        const gunichar code = pango.g_utf8_get_char(line.chars + at);
        if (!is_one_glyph(font, code))
            return true;
        at += length_of(code);
    }
    return false;
}

/* A control character, such as a tab, is a blank as wide as the glyph for missing characters. */
static void shape_plainly(struct pxl_glyphs *glyphs, struct pxl_font *font, struct pxl_line line)
{
    for (int at = 0; at < line.length;) {
        const gunichar code = pango.g_utf8_get_char(line.chars + at);
        struct pxl_glyph glyph = {font, pxl_font_glyph(font, code), at};
        glyph.box = pxl_font_box(font, glyph.index);
        if (glyphs->count) {
            struct pxl_glyph *last = &glyphs->items[glyphs->count - 1];
            last->kerning = pxl_font_kerning(font, last->index, glyph.index);
        }
        if (glyph.index == 0) {
            glyph.index = pxl_font_glyph(font, ' ');
            glyph.box = (struct pxl_glyph_box){glyph.box.advance};
        }
        add_glyph(glyphs, line, glyph);
        at += length_of(code);
    }
}

/* It has a font map of its own, of the installed fonts and this file, so it shares nothing. */
static PangoLayout *new_layout(FcConfig *config, FcPattern *pattern)
{
    PangoFontMap *map = pango.pango_cairo_font_map_new();
    pango.pango_fc_font_map_set_config((PangoFcFontMap *)map, config);
    PangoContext *context = pango.pango_font_map_create_context(map);
    pango.pango_context_set_language(context, pango.pango_language_from_string("en"));
    PangoLayout *layout = pango.pango_layout_new(context);
    PangoFontDescription *description =
        pango.pango_fc_font_description_from_pattern(pattern, FALSE);
    pango.pango_font_description_set_absolute_size(description, LAYOUT_EM);
    pango.pango_layout_set_font_description(layout, description);
    pango.pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango.pango_font_description_free(description);
    pango.g_object_unref(context);
    pango.g_object_unref(map);
    return layout;
}

/* Pango 1.50 does not release a font map's configuration with it. */
static void close_layout(void *layout)
{
    PangoFontMap *map = pango.pango_context_get_font_map(pango.pango_layout_get_context(layout));
    pango.pango_fc_font_map_set_config((PangoFcFontMap *)map, NULL);
    pango.g_object_unref(layout);
}

static PangoLayout *layout_of(struct pxl_font *font)
{
    if (font->layout)
        return font->layout;
    struct pxl_builder *b = font->fonts->b;
    const FcChar8 *path = (const FcChar8 *)font->file.path;
    FcConfig *config = pango.FcInitLoadConfigAndFonts();
    FcPattern *pattern = pango.FcFreeTypeQuery(path, (unsigned)font->file.index, NULL, &(int){0});
    if (config && pattern && pango.FcConfigAppFontAddFile(config, path)) {
        PangoLayout *layout = new_layout(config, pattern);
        font->layout = pxl_hold(b, close_layout, layout) ? layout : NULL;
    } else {
        pxl_refuse(b, PIXCL_ERR_FORMAT, "%.300s: Fontconfig cannot read the font", font->file.path);
    }
    if (pattern)
        pango.FcPatternDestroy(pattern);
    if (config)
        pango.FcConfigDestroy(config);
    return font->layout;
}

/* A character that no font has is the glyph that `font` has for that. */
static void add_run(struct pxl_glyphs *glyphs, struct pxl_font *font, struct pxl_line line,
                    const PangoGlyphItem *run)
{
    PangoFcFont *chosen = (PangoFcFont *)run->item->analysis.font;
    struct pxl_font *own =
        chosen ? pxl_font_open(
                     font->fonts,
                     pxl_pattern_file(font->fonts->b, pango.pango_fc_font_get_pattern(chosen)),
                     font->size)
               : font;
    const double across = font->size.points * font->size.x_dpi / 72 / LAYOUT_EM;
    const double down = font->size.points * font->size.y_dpi / 72 / LAYOUT_EM;
    for (int i = 0; own && i < run->glyphs->num_glyphs; i++) {
        const PangoGlyphInfo *info = &run->glyphs->glyphs[i];
        const bool is_missing = info->glyph & PANGO_GLYPH_UNKNOWN_FLAG;
        struct pxl_glyph glyph = {
            is_missing ? font : own, is_missing ? 0 : info->glyph,
            run->item->offset + run->glyphs->log_clusters[i],
            .offset = {info->geometry.x_offset * across, info->geometry.y_offset * down}};
        if (info->glyph == PANGO_GLYPH_EMPTY)
            glyph.index = pxl_font_glyph(own, ' ');
        glyph.box = pxl_font_box(glyph.font, glyph.index);
        if (!is_missing)
            glyph.box.advance = info->geometry.width * across;
        add_glyph(glyphs, line, glyph);
    }
}

static void shape_by_pango(struct pxl_glyphs *glyphs, struct pxl_font *font, struct pxl_line line)
{
    PangoLayout *layout = layout_of(font);
    if (!layout)
        return;
    pango.pango_layout_set_text(layout, line.chars, line.length);
    for (const GSList *run = pango.pango_layout_get_line_readonly(layout, 0)->runs; run;
         run = run->next)
        add_run(glyphs, font, line, run->data);
}

struct pxl_glyphs pxl_shape(struct pxl_font *font, struct pxl_line line)
{
    struct pxl_glyphs glyphs = {0};
    if (needs_pango(font, line))
        shape_by_pango(&glyphs, font, line);
    else
        shape_plainly(&glyphs, font, line);
    return glyphs;
}
