/* Pictures of text: a label, whose lines are as given, and a caption, which is wrapped. Whatever
 * -size and -pointsize leave open follows from the other, by ImageMagick's rules. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/draw/canvas.h"
#include "text/texture.h"
#include "text/typeset.h"

struct label_args {
    struct pxl_text_style style;
    const char *text;
    struct pxl_geometry size;
    struct pxl_rgba background;
    const pxl_picture *texture;
};

struct label {
    const struct pxl_text_style *style;
    struct pxl_fonts fonts;
    struct pxl_font *font;
    struct pxl_size size; /* a side is 0 while it is open */
    struct pxl_lines given, lines;
    bool wraps, splits;
};

/* The room that a glyph needs to the left of its origin is given on both sides. */
static double margin_of(const struct pxl_line_box *box)
{
    return box->left < 0 ? ceil(0.5 - box->left) : 0;
}

static struct pxl_line_box widest_line(const struct label *label)
{
    struct pxl_line_box widest = {0};
    for (int i = 0; i < label->lines.count; i++) {
        const struct pxl_line_box box =
            pxl_measure(label->font, label->style, label->lines.items[i]);
        if (i == 0 || box.width > widest.width)
            widest = box;
    }
    return widest;
}

/* Sets the text at a point size, and returns the size that it takes. Text that is being fitted
 * needs spare rows below it. */
static struct pxl_size set_text(struct label *label, double points, bool has_spare_rows)
{
    const struct pxl_text_style *style = label->style;
    struct pxl_font_size size = label->font->size;
    size.points = points;
    const struct pxl_font *font = pxl_font_open(&label->fonts, label->font->file, size);
    if (!font)
        return (struct pxl_size){INFINITY, INFINITY};
    if (label->wraps)
        pxl_wrap(label->font, style, label->given, label->size.width, label->splits, &label->lines);
    const struct pxl_line_box widest = widest_line(label);
    const int count = label->lines.count;
    double height = count * (font->ascent - font->descent) + (count - 1) * style->interline_spacing;
    if (has_spare_rows)
        height += (label->wraps ? style->interline_spacing : 0) - font->underline;
    return (struct pxl_size){
        floor(widest.width + 2 * margin_of(&widest) + style->paint.stroke.width + 0.5),
        floor(height + style->paint.stroke.width + 0.5)};
}

/* On how many of the sides that are given the text, with `gap` more pixels, is too large. */
static int sides_passed(struct label *label, double points, int gap)
{
    const struct pxl_font_size *font = &label->font->size;
    if (points * PXL_MAX(font->x_dpi, font->y_dpi) / 72 > PXL_MAX_FONT_PIXELS)
        return 2;
    const struct pxl_size need = set_text(label, points, true), room = label->size;
    return (room.width && need.width + gap > room.width) +
           (room.height && need.height + gap > room.height);
}

/* Doubles the point size until it is far too large, and then bisects. The sizes that fit are not
 * quite an interval, so only ImageMagick's own trials lead to its answer. */
static double best_pointsize(struct label *label, double points)
{
    const int sides = (label->size.width > 0) + (label->size.height > 0);
    double low = 1, high = points;
    for (int passed; (passed = sides_passed(label, high, 0)) < sides;) {
        low = passed == 0 && sides == 2 ? high : low;
        high *= 2;
    }
    while (high - low > 0.5) {
        const double middle = (low + high) / 2;
        if (sides_passed(label, middle, label->wraps ? 0 : 1))
            high = middle - 0.5;
        else
            low = middle + 0.5;
    }
    return fmax(floor(low - 0.5), 1);
}

static void size_label(struct label *label, bool has_text)
{
    double points = label->font->size.points;
    const int sides = (label->size.width > 0) + (label->size.height > 0);
    if (has_text && (sides == 1 || (sides == 2 && label->style->pointsize == 0)))
        points = best_pointsize(label, points);
    const struct pxl_size need = set_text(label, points, false);
    label->size.width = label->size.width ? label->size.width : fmax(need.width, 1);
    label->size.height = label->size.height ? label->size.height : fmax(need.height, 1);
}

static void size_caption(struct label *label, bool has_text)
{
    const struct pxl_text_style *style = label->style;
    const struct pxl_font *font = label->font;
    const double points = font->size.points;
    if (!label->size.width)
        label->size.width = fmax(set_text(label, points, false).width, 1);
    if (!label->size.height) {
        label->splits = true;
        set_text(label, points, false);
        const double line =
            font->ascent - font->descent + style->interline_spacing + style->paint.stroke.width;
        label->size.height = fmax(floor(label->lines.count * line + 0.5), 1);
    }
    set_text(label, has_text && style->pointsize == 0 ? best_pointsize(label, points) : points,
             false);
}

static struct pxl_placing offset_of(const struct label *label)
{
    const int gravity = label->style->gravity;
    const struct pxl_line_box box =
        label->wraps
            ? pxl_measure(label->font, label->style, label->lines.items[label->lines.count - 1])
            : widest_line(label);
    struct pxl_placing placing = PXL_IN_PLACE;
    placing.x0 = gravity == PXL_NO_GRAVITY || gravity % 3 == 0 ? margin_of(&box) : 0;
    placing.y0 = gravity == PXL_NO_GRAVITY ? fmax(label->font->ascent, box.top) : 0;
    return placing;
}

static pxl_picture written(struct pxl_builder *b, pxl_picture in, const void *given,
                           const struct pxl_text_style *style)
{
    const struct label *label = given;
    struct pxl_drawing drawing = {b, in};
    if (!pxl_failed(b))
        pxl_typeset(&drawing, label->font, style, label->lines, offset_of(label));
    return pxl_drawn(&drawing);
}

static pxl_picture picture_of_text(struct pxl_builder *b, pxl_picture in,
                                   const struct label_args *args, bool wraps)
{
    struct label label = {
        &args->style, {b}, .size = {args->size.width, args->size.height}, .wraps = wraps};
    if (args->size.percent || args->size.area)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "-size must give pixels, as in 640x480, 640x or x480");
    pxl_check_size(b, fmax(label.size.width, 1), fmax(label.size.height, 1));
    label.lines = label.given = pxl_lines_of(b, args->text);
    if (wraps)
        label.lines.items = PXL_SCRATCH(b, struct pxl_line, strlen(args->text) + 1);
    const struct pxl_font_size size = pxl_style_size(b, &args->style);
    label.font = pxl_font_open(&label.fonts, pxl_look_up_font(b, &args->style.font), size);
    if (!label.font)
        return in;
    (wraps ? size_caption : size_label)(&label, *args->text);

    const struct pxl_geometry whole = {label.size.width, label.size.height, .has_size = true};
    const pxl_picture blank = pxl_filled(pxl_canvas(b, &whole, PXL_U8), args->background);
    return pxl_with_texture(b, blank, args->texture, written, &label, args->style);
}

static pxl_picture lower_label(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return picture_of_text(b, in, given, false);
}

static pxl_picture lower_caption(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return picture_of_text(b, in, given, true);
}

static const struct pxl_param label_params[] = {
    {"text", &pxl_string, offsetof(struct label_args, text), .initial = "",
     .help = "UTF-8, of one line or several, with no markup"},
    PXL_SIZE_PARAM(struct label_args, NULL,
                   "[W][xH] in pixels; a side that is left out follows the text"),
    PXL_BACKGROUND_PARAM(struct label_args),
    PXL_STYLE_PARAMS,
    PXL_TEXTURE_PARAM(struct label_args),
};

#define DEPARTURES "It has 8 bits. Fonts and text are as for -annotate."

const struct pxl_op pxl_op_label = {
    .name = "label",
    .uses_fonts = true,
    .help = "Replace the image with a new one of text, as large as that is or scaled to a size",
    .departures = DEPARTURES,
    PXL_PARAMS(struct label_args, label_params),
    .lower = lower_label,
    PXL_STEP("label:", "TEXT", .gives = {"text"}, .help = "An input of text",
             .example =
                 "-background gold -pointsize 24 'label:Open today' -gravity South -composite"),
};

const struct pxl_op pxl_op_caption = {
    .name = "caption",
    .uses_fonts = true,
    .help = "Replace the image with a new one of text that is wrapped to a width",
    .departures = DEPARTURES,
    PXL_PARAMS(struct label_args, label_params),
    .lower = lower_caption,
    PXL_STEP("caption:", "TEXT", .gives = {"text"}, .help = "An input of wrapped text",
             .example =
                 "-size 120x90 -gravity Center 'caption:Fresh coffee all day long' -composite"),
};
