/* Effects that are a blurred alpha: the shadow and the vignette. */
#include <math.h>

#include "ops/compose/shadow.maths.h"
#include "ops/core/blend.h"
#include "ops/core/gaussian.h"
#include "ops/core/quad.h"
#include "ops/core/reuse.h"

extern const struct pxl_op pxl_op_blur;

struct shadow_args {
    double opacity, radius, sigma, x, y;
    bool percent;
    struct pxl_rgba background;
};

static pxl_value blurred(struct pxl_builder *b, pxl_picture frame, pxl_value value,
                         const struct shadow_args *args)
{
    frame = pxl_with_quad(b, pxl_without_alpha(b, frame), pxl_all(value), PXL_COLOR_CHANNELS);
    return PXL_LOWER(b, pxl_op_blur, frame, PIXCL_NUMBER("radius", args->radius),
                     PIXCL_NUMBER("sigma", args->sigma))
        .ch[PXL_R];
}

static pxl_picture lower_shadow(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct shadow_args *args = given;
    const int margin = (int)floor(2 * args->sigma + 0.5);
    const int dx = (int)ceil(args->x - 0.5) - margin, dy = (int)ceil(args->y - 0.5) - margin;
    pxl_value alpha =
        pxl_multiply_add(b, pxl_quad_of(&in), pxl_flat(args->opacity / 100), pxl_flat(0)).ch[PXL_A];
    pxl_clip(b, pxl_bounds(&in), &alpha, 1, &alpha);
    pxl_move(b, margin, margin, &alpha, 1, &alpha);

    pxl_picture out = pxl_resized(b, pxl_filled(in, args->background), in.width + 2.0 * margin,
                                  in.height + 2.0 * margin);
    out = pxl_with_alpha(b, out, pxl_clamped(b, pxl_all(blurred(b, out, alpha, args))).ch[PXL_A]);
    const struct pxl_rect page =
        pxl_rect_sized(PXL_MAX(pxl_rect_width(in.page) + 2 * margin + dx, 1),
                       PXL_MAX(pxl_rect_height(in.page) + 2 * margin + dy, 1));
    out.page = pxl_rect_shift(page, in.page.x0 - dx, in.page.y0 - dy);
    return out;
}

#define OFFSET_PARAM(name, start, about)                                 \
    {                                                                    \
#name, &pxl_number, offsetof(struct shadow_args, name),          \
            .min = -1e6, .max = 1e6, .initial = (start), .help = (about) \
    }

static const struct pxl_param shadow_params[] = {
    {"opacity", &pxl_number, offsetof(struct shadow_args, opacity), .max = 1e6, .initial = "80",
     .help = "A percentage of the picture's alpha"},
    {"sigma", &pxl_number, offsetof(struct shadow_args, sigma), .max = PXL_MAX_SIGMA,
     .initial = "1", .help = "Of the blur; the picture grows by twice this on each side"},
    OFFSET_PARAM(x, "4", "How far right it moves on the page"),
    OFFSET_PARAM(y, "4", "How far down it moves on the page"),
    PXL_BACKGROUND_PARAM(struct shadow_args),
};

const struct pxl_op pxl_op_shadow = {
    .name = "shadow",
    .help = "Replace the picture by its shadow, in the background colour, to be merged under it",
    PXL_PARAMS(struct shadow_args, shadow_params),
    .lower = lower_shadow,
    .hides = true,
    PXL_STEP("-shadow", "OPACITY[xSIGMA[+X+Y]]", .gives = {"opacity", "sigma", "x", "y"},
             .example = "'(' +clone -background black -shadow 60x4+6+6 ')' +swap -background white "
                        "-merge +repage"),
};

static pxl_picture lower_vignette(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct shadow_args *args = given;
    const double x = ceil(args->x * (args->percent ? in.width / 100.0 : 1) - 0.5);
    const double y = ceil(args->y * (args->percent ? in.height / 100.0 : 1) - 0.5);
    /* ImageMagick strokes the oval too, which adds half a pixel. */
    const double across = fabs(in.width / 2.0 - x) + 0.5, down = fabs(in.height / 2.0 - y) + 0.5;
    const struct pxl_call oval = PXL_CALL(vignette_oval, (float)in.width / 2, (float)in.height / 2,
                                          (float)(1 / across), (float)(1 / down));
    const pxl_value shown =
        blurred(b, in, pxl_point1(b, oval, PXL_VALUES(pxl_x(b), pxl_y(b))), args);
    in = pxl_straight(b, in);
    const pxl_value alpha =
        pxl_multiply_add(b, pxl_quad_of(&in), pxl_all(shown), pxl_flat(0)).ch[PXL_A];
    return pxl_over_color(b, pxl_with_alpha(b, in, alpha), args->background);
}

static void parse_vignette(struct pxl_step_args *args, const char *const *words)
{
    static const char *const names[] = {"radius", "sigma", "x", "y"};
    double numbers[COUNT(names)];
    bool percent;
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), &percent))
        return;
    for (int i = 0; i < COUNT(names); i++)
        pxl_step_number(args, names[i], numbers[i]);
    pxl_step_number(args, "percent", percent || isnan(numbers[2]));
}

static const struct pxl_param vignette_params[] = {
    PXL_GAUSSIAN_PARAMS(struct shadow_args),
    OFFSET_PARAM(x, "10", "From the sides to the oval"),
    OFFSET_PARAM(y, "10", "From the top and the bottom to the oval"),
    {"percent", &pxl_boolean, offsetof(struct shadow_args, percent), .initial = "true",
     .help = "Whether x and y are percentages of the size, or pixels"},
    PXL_BACKGROUND_PARAM(struct shadow_args),
};

const struct pxl_op pxl_op_vignette = {
    .name = "vignette",
    .help = "Fade to the background outside a blurred oval",
    .departures = "What was transparent stays so; ImageMagick shows the colour under it.",
    PXL_PARAMS(struct shadow_args, vignette_params),
    .lower = lower_vignette,
    .hides = true,
    PXL_STEP("-vignette", "RADIUS[xSIGMA[+X+Y[%]]]", .parse = parse_vignette,
             .example = "-background black -vignette 0x8"),
};
