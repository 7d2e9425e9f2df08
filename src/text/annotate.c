/* Writing on a picture. */
#include <math.h>

#include "ops/core/op.h"
#include "text/texture.h"
#include "text/typeset.h"

struct annotate_args {
    struct pxl_text_style style;
    const char *text;
    double x, y, angle, skew;
    const pxl_picture *texture;
};

static pxl_picture annotated(struct pxl_builder *b, pxl_picture in, const void *given,
                             const struct pxl_text_style *style)
{
    const struct annotate_args *args = given;
    struct pxl_drawing drawing = {b, in};
    struct pxl_fonts fonts = {b};
    const struct pxl_lines lines = pxl_lines_of(b, args->text);
    const struct pxl_font_size size = pxl_style_size(b, style);
    struct pxl_font *font = pxl_font_open(&fonts, pxl_look_up_font(b, &style->font), size);
    struct pxl_placing placing = pxl_placing_turned(args->angle, args->angle + args->skew);
    placing.x0 = args->x;
    placing.y0 = args->y;
    if (font)
        pxl_typeset(&drawing, font, style, lines, placing);
    return pxl_drawn(&drawing);
}

static pxl_picture lower_annotate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct annotate_args *args = given;
    return pxl_with_texture(b, in, args->texture, annotated, args, args->style);
}

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

/* Reads numbers such as "+5", "-5" and "+-5", and returns how many. */
static int scan_offsets(const char **cursor, double *numbers, int most)
{
    int count = 0;
    for (; count < most && is_sign(**cursor); count++) {
        const double sign = **cursor == '-' ? -1 : 1;
        const char *digits = *cursor + 1;
        if (!pxl_scan_number(&digits, &numbers[count]))
            break;
        numbers[count] *= sign;
        *cursor = pxl_skip_spaces(digits);
    }
    return count;
}

/* "[A[xB]][+X+Y]". One signed number is an angle, but of more the first two are an offset. */
static void parse_annotate(struct pxl_step_args *args, const char *const *words)
{
    const char *start = pxl_skip_spaces(words[0]), *cursor = start;
    double angles[2] = {0}, offset[3] = {0};
    if (scan_offsets(&cursor, offset, 3) < 2) {
        cursor = start;
        pxl_scan_number(&cursor, &angles[0]);
        angles[1] = angles[0];
        if (*cursor && strchr("xX,", *cursor) && cursor[1]) {
            cursor++;
            pxl_scan_number(&cursor, &angles[1]);
        }
        offset[0] = offset[1] = 0;
        scan_offsets(&cursor, offset, 2);
    }
    if (*pxl_skip_spaces(cursor) || cursor == start)
        pxl_refuse(args->b, PIXCL_ERR_ARGUMENT, "cannot read '%.40s' as angles and an offset",
                   start);
    pxl_step_text(args, "text", words[1]);
    pxl_step_number(args, "x", offset[0]);
    pxl_step_number(args, "y", offset[1]);
    pxl_step_number(args, "angle", angles[0]);
    pxl_step_number(args, "skew", angles[1] - angles[0]);
}

#define NUMBER_PARAM(name, about)                                                                 \
    {                                                                                             \
#name, &pxl_number, offsetof(struct annotate_args, name), .min = -1e8, .max = 1e8,        \
                                                                  .initial = "0", .help = (about) \
    }

static const struct pxl_param annotate_params[] = {
    {"text", &pxl_string, offsetof(struct annotate_args, text), .required = true,
     .help = "UTF-8, of one line or several, with no markup"},
    NUMBER_PARAM(x, "The offset across"),
    NUMBER_PARAM(y, "The offset down"),
    NUMBER_PARAM(angle, "Degrees to turn the text clockwise"),
    NUMBER_PARAM(skew, "Degrees further to turn its upright strokes"),
    PXL_STYLE_PARAMS,
    PXL_TEXTURE_PARAM(struct annotate_args),
};

const struct pxl_op pxl_op_annotate = {
    .name = "annotate",
    .uses_fonts = true,
    .help = "Write text on the image",
    .departures = "A font that is not installed is an error. A character that the font lacks comes "
                  "from another. Text that starts with @ names no file. The image gains no alpha, "
                  "and text with no colour cuts no hole in it.",
    PXL_PARAMS(struct annotate_args, annotate_params),
    .lower = lower_annotate,
    .hides = true,
    PXL_STEP("-annotate", "[ANGLE[xANGLE]][+X+Y] TEXT", .words = 2, .parse = parse_annotate,
             .example = "-gravity South -pointsize 28 -fill white -annotate +0+10 'Good morning'"),
};
