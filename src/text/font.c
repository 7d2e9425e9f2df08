#include "text/font.h"

#include <freetype/freetype.h>
#include <freetype/ftbbox.h>
#include <freetype/ftoutln.h>

#include "base/blob.h"
#include "base/library.h"
#include "codecs/files/input.h"

#define FUNCTIONS(X)      \
    X(FT_Done_FreeType)   \
    X(FT_Get_Char_Index)  \
    X(FT_Get_Kerning)     \
    X(FT_Init_FreeType)   \
    X(FT_Load_Glyph)      \
    X(FT_New_Memory_Face) \
    X(FT_Outline_Decompose) X(FT_Outline_Get_BBox) X(FT_Select_Charmap) X(FT_Set_Char_Size)
PXL_LIBRARY(ft, PXL_FILE_PANGOCAIRO, PXL_PANGO_PACKAGE, FUNCTIONS);

enum { LARGEST_FILE = 1 << 28 };

static double pixels_of(FT_Pos sixty_fourths)
{
    return (double)sixty_fourths / 64;
}

static bool check(const struct pxl_font *font, FT_Error error, const char *problem)
{
    struct pxl_builder *b = font->fonts->b;
    if (error == FT_Err_Out_Of_Memory)
        pxl_refuse_memory(b);
    else if (error)
        pxl_refuse(b, PIXCL_ERR_FORMAT, "%.300s: %s", font->file.path, problem);
    return !pxl_failed(b);
}

/* That closes its faces too. */
static void close_library(void *library)
{
    ft.FT_Done_FreeType(library);
}

static bool start_library(const struct pxl_font *font)
{
    struct pxl_fonts *fonts = font->fonts;
    return fonts->library ||
           (pxl_library_load(&ft_library, &fonts->b->error) == PIXCL_OK &&
            check(font, ft.FT_Init_FreeType(&fonts->library), "FreeType does not start") &&
            pxl_hold(fonts->b, close_library, fonts->library));
}

static struct pxl_blob read_file(struct pxl_builder *b, const char *path)
{
    struct pxl_input *input = NULL;
    struct pxl_blob bytes = {0};
    if (pxl_input_open(path, &input, &b->error) == PIXCL_OK) {
        if (pxl_input_size(input) > LARGEST_FILE)
            pxl_refuse(b, PIXCL_ERR_LIMIT, "a font is past the limit of %d bytes", LARGEST_FILE);
        bytes.size = (size_t)pxl_input_size(input);
        bytes.bytes = pxl_scratch(b, bytes.size + 1, 1);
        if (bytes.bytes)
            pxl_input_read(input, 0, bytes.bytes, bytes.size, &b->error);
        pxl_input_release(input);
    }
    if (pxl_failed(b))
        pxl_error_prefix(&b->error, "%.300s", path);
    return bytes;
}

static struct pxl_font *new_font(struct pxl_fonts *fonts, struct pxl_font_file file)
{
    struct pxl_font *font = PXL_SCRATCH(fonts->b, struct pxl_font, 1);
    if (!font)
        return NULL;
    font->fonts = fonts;
    font->file = file;
    const struct pxl_blob bytes = read_file(fonts->b, file.path);
    if (pxl_failed(fonts->b) || !start_library(font) ||
        !check(font,
               ft.FT_New_Memory_Face(fonts->library, bytes.bytes, (FT_Long)bytes.size, file.index,
                                     &font->face),
               "it is not a font") ||
        !check(font, !FT_IS_SCALABLE(font->face), "the font has no outlines"))
        return NULL;
    if (!font->face->charmap)
        ft.FT_Select_Charmap(font->face, FT_ENCODING_MS_SYMBOL);
    font->older = fonts->newest;
    return fonts->newest = font;
}

static void set_size(struct pxl_font *font, struct pxl_font_size size)
{
    const double pixels = size.points * PXL_MAX(size.x_dpi, size.y_dpi) / 72;
    if (pixels > PXL_MAX_FONT_PIXELS)
        pxl_refuse(font->fonts->b, PIXCL_ERR_LIMIT, "a font of %.0f pixels is past the limit of %d",
                   pixels, PXL_MAX_FONT_PIXELS);
    FT_Face face = font->face;
    const FT_F26Dot6 side = (FT_F26Dot6)(64 * size.points);
    if (pxl_failed(font->fonts->b) ||
        !check(font,
               ft.FT_Set_Char_Size(face, side, side, (FT_UInt)size.x_dpi, (FT_UInt)size.y_dpi),
               "the font cannot have this size"))
        return;
    font->size = size;
    font->ascent = pixels_of(face->size->metrics.ascender);
    font->descent = pixels_of(face->size->metrics.descender);
    font->underline = (double)face->underline_position * face->size->metrics.x_ppem /
                      PXL_MAX(face->units_per_EM, 1);
    memset(font->cache, 0, sizeof font->cache);
}

struct pxl_font *pxl_font_open(struct pxl_fonts *fonts, struct pxl_font_file file,
                               struct pxl_font_size size)
{
    if (pxl_failed(fonts->b))
        return NULL;
    struct pxl_font *font = fonts->newest;
    while (font && (font->file.index != file.index || strcmp(font->file.path, file.path) != 0))
        font = font->older;
    if (!font && !(font = new_font(fonts, file)))
        return NULL;
    const struct pxl_font_size *old = &font->size;
    if (old->points != size.points || old->x_dpi != size.x_dpi || old->y_dpi != size.y_dpi ||
        old->antialias != size.antialias)
        set_size(font, size);
    return pxl_failed(fonts->b) ? NULL : font;
}

unsigned pxl_font_glyph(const struct pxl_font *font, uint32_t character)
{
    return ft.FT_Get_Char_Index(font->face, character);
}

static bool load_glyph(const struct pxl_font *font, unsigned glyph)
{
    const FT_Int32 target = font->size.antialias ? FT_LOAD_TARGET_LIGHT : FT_LOAD_TARGET_MONO;
    return check(font, ft.FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_BITMAP | target),
                 "a glyph of the font is damaged");
}

struct pxl_glyph_box pxl_font_box(struct pxl_font *font, unsigned glyph)
{
    __typeof__(font->cache[0]) *cached = &font->cache[glyph % PXL_CACHED_GLYPHS];
    if (cached->after_glyph != glyph + 1 && load_glyph(font, glyph)) {
        FT_BBox box = {0};
        ft.FT_Outline_Get_BBox(&font->face->glyph->outline, &box);
        cached->after_glyph = glyph + 1;
        cached->box =
            (struct pxl_glyph_box){pixels_of(font->face->glyph->advance.x), pixels_of(box.xMin),
                                   pixels_of(box.xMax), pixels_of(box.yMax)};
    }
    return cached->box;
}

double pxl_font_kerning(const struct pxl_font *font, unsigned first, unsigned second)
{
    FT_Vector kerning = {0};
    if (first && second)
        ft.FT_Get_Kerning(font->face, first, second, FT_KERNING_DEFAULT, &kerning);
    return pixels_of(kerning.x);
}

static struct pxl_spot spot_of(const FT_Vector *v)
{
    return (struct pxl_spot){pixels_of(v->x), -pixels_of(v->y)};
}

static int trace_move(const FT_Vector *to, void *path)
{
    pxl_path_move(path, spot_of(to));
    return 0;
}

static int trace_line(const FT_Vector *to, void *path)
{
    pxl_path_line(path, spot_of(to));
    return 0;
}

static int trace_conic(const FT_Vector *control, const FT_Vector *to, void *path)
{
    pxl_path_curve(path, (const struct pxl_spot[]){spot_of(control), spot_of(to)}, 2);
    return 0;
}

static int trace_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                       void *path)
{
    pxl_path_curve(path, (const struct pxl_spot[]){spot_of(first), spot_of(second), spot_of(to)},
                   3);
    return 0;
}

void pxl_font_trace(const struct pxl_font *font, unsigned glyph, struct pxl_path *path)
{
    static const FT_Outline_Funcs tracers = {trace_move, trace_line, trace_conic, trace_cubic};
    if (load_glyph(font, glyph))
        check(font, ft.FT_Outline_Decompose(&font->face->glyph->outline, &tracers, path),
              "a glyph of the font is damaged");
}
