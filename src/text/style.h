/* The settings that text and shapes are drawn with. */
#ifndef PXL_TEXT_STYLE_H
#define PXL_TEXT_STYLE_H

#include "ops/draw/drawing.h"
#include "params/geometry.h"
#include "text/font.h"

/* For text, no gravity differs from NorthWest: an offset is then that of the first baseline. */
enum { PXL_NO_GRAVITY = -1 };

struct pxl_text_style {
    struct pxl_paint paint;
    struct pxl_rgba undercolor;
    struct pxl_font_choice font;
    double pointsize; /* 0 if none was given */
    const char *density;
    double kerning, interline_spacing, interword_spacing;
    bool antialias; /* of text; shapes have their own, in `paint` */
    int gravity;
    enum pxl_anchor {
        PXL_ANCHOR_BY_GRAVITY,
        PXL_ANCHOR_START,
        PXL_ANCHOR_MIDDLE,
        PXL_ANCHOR_END
    } anchor;
};

enum { PXL_USUAL_POINTSIZE = 12 };

/* Refuses a density that it cannot read. */
struct pxl_font_size pxl_style_size(struct pxl_builder *b, const struct pxl_text_style *style);

extern const struct pxl_type pxl_text_gravity; /* int: an enum pxl_gravity, or PXL_NO_GRAVITY */
extern const struct pxl_type pxl_font_weight;  /* int, from a number or a name */
extern const struct pxl_keyword pxl_slants[];

#define PXL_STYLE_PARAM(name, type, field, ...)                            \
    {                                                                      \
        name, &(type), offsetof(struct pxl_text_style, field), __VA_ARGS__ \
    }

/* The parameters of an operation whose arguments start with a struct pxl_text_style. */
#define PXL_STYLE_PARAMS                                                                           \
    PXL_STYLE_PARAM("fill", pxl_color, paint.fill, .initial = "black", .setting = "-fill",         \
                    .help = "The colour to paint with"),                                           \
        PXL_STYLE_PARAM("stroke", pxl_color, paint.stroke_color, .initial = "none",                \
                        .setting = "-stroke", .help = "The colour of outlines"),                   \
        PXL_STYLE_PARAM("stroke_width", pxl_number, paint.stroke.width, .max = 1e5,                \
                        .initial = "1", .setting = "-strokewidth",                                 \
                        .help = "The width of outlines"),                                          \
        PXL_STYLE_PARAM("font", pxl_string, font.name, .setting = "-font",                         \
                        .help = "A name, such as DejaVu-Sans-Bold, or the path of a font's file"), \
        PXL_STYLE_PARAM("pointsize", pxl_number, pointsize, .max = 1e6, .initial = "0",            \
                        .setting = "-pointsize",                                                   \
                        .help = "The font's size; 0 is 12, or whatever fits -size"),               \
        PXL_STYLE_PARAM(                                                                           \
            "gravity", pxl_text_gravity, gravity, .keywords = pxl_gravities, .initial = "None",    \
            .setting = "-gravity",                                                                 \
            .help =                                                                                \
                "The side or corner that text lies at; with None, offsets place its baseline"),    \
        PXL_STYLE_PARAM("undercolor", pxl_color, undercolor, .initial = "none",                    \
                        .setting = "-undercolor",                                                  \
                        .help = "The colour of a box behind each line of text"),                   \
        PXL_STYLE_PARAM("family", pxl_string, font.family, .setting = "-family",                   \
                        .help = "The family of fonts, if no font is named"),                       \
        PXL_STYLE_PARAM("weight", pxl_font_weight, font.weight, .min = 1, .max = 1000,             \
                        .initial = "400", .setting = "-weight",                                    \
                        .help = "Within the family: a number, or a name such as Bold"),            \
        PXL_STYLE_PARAM("style", pxl_choice, font.slant, .keywords = pxl_slants,                   \
                        .initial = "Normal", .setting = "-style",                                  \
                        .help = "The slant, within the family"),                                   \
        PXL_STYLE_PARAM("density", pxl_string, density, .setting = "-density",                     \
                        .help = "X[xY] pixels to the inch; at 72, a point is a pixel"),            \
        PXL_STYLE_PARAM("kerning", pxl_number, kerning, .min = -1e5, .max = 1e5, .initial = "0",   \
                        .setting = "-kerning", .help = "Pixels to add between letters"),           \
        PXL_STYLE_PARAM("interline_spacing", pxl_number, interline_spacing, .min = -1e5,           \
                        .max = 1e5, .initial = "0", .setting = "-interline-spacing",               \
                        .help = "Pixels to add between lines"),                                    \
        PXL_STYLE_PARAM("interword_spacing", pxl_number, interword_spacing, .min = -1e5,           \
                        .max = 1e5, .initial = "0", .setting = "-interword-spacing",               \
                        .help = "Pixels between words; 0 for the font's own space"),               \
        PXL_STYLE_PARAM("antialias", pxl_boolean, antialias, .initial = "true",                    \
                        .help = "Shade the pixels along edges")

#endif
