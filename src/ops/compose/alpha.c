/* Adding, removing and reshaping alpha. */
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"

enum alpha_method {
    OFF,
    REMOVE,
    SET,
    OPAQUE,
    TRANSPARENT,
    EXTRACT,
    COPY,
    SHAPE,
    BACKGROUND,
    ASSOCIATE,
    DISASSOCIATE
};

struct alpha_args {
    enum alpha_method method;
    struct pxl_rgba background;
};

/* Premultiplies the colour or undoes that, and takes the result for straight. */
static pxl_picture reinterpreted(struct pxl_builder *b, pxl_picture in, bool multiplies)
{
    in.premultiplied = !multiplies;
    in = multiplies ? pxl_premultiplied(b, in) : pxl_without_alpha(b, in);
    in.premultiplied = false;
    return in;
}

static pxl_picture lower_alpha(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct alpha_args *args = given;
    pxl_picture out = pxl_straight(b, in);
    const pxl_value alpha = in.ch[PXL_A];
    switch (args->method) {
    case OFF:
        return pxl_without_alpha(b, in);
    case REMOVE:
        return pxl_over_color(b, in, args->background);
    case SET:
        return pxl_with_alpha(b, out, alpha);
    case OPAQUE:
    case TRANSPARENT:
        return pxl_with_alpha(b, out, pxl_constant(args->method == OPAQUE));
    case EXTRACT:
        out.implies_color = out.linear = false;
        return pxl_with_quad(b, pxl_without_alpha(b, out), pxl_all(alpha), PXL_DEFAULT_CHANNELS);
    case COPY:
        return pxl_with_alpha(b, out, pxl_luma(b, &out));
    case SHAPE:
        return pxl_with_alpha(b, pxl_filled(out, args->background), pxl_luma(b, &out));
    case BACKGROUND:
        return pxl_with_quad(
            b, out, pxl_where(b, alpha, pxl_quad_of(&out), pxl_color_quad(args->background)),
            PXL_COLOR_CHANNELS);
    default:
        return reinterpreted(b, out, args->method == ASSOCIATE);
    }
}

static const struct pxl_keyword alpha_methods[] = {{"Off", OFF},
                                                   {"Remove", REMOVE},
                                                   {"Set", SET},
                                                   {"On", SET},
                                                   {"Activate", SET},
                                                   {"Deactivate", OFF},
                                                   {"Opaque", OPAQUE},
                                                   {"Transparent", TRANSPARENT},
                                                   {"Extract", EXTRACT},
                                                   {"Copy", COPY},
                                                   {"Shape", SHAPE},
                                                   {"Background", BACKGROUND},
                                                   {"Associate", ASSOCIATE},
                                                   {"Disassociate", DISASSOCIATE},
                                                   {"Flatten", REMOVE},
                                                   {0}};

static const struct pxl_param alpha_params[] = {
    {"method", &pxl_choice, offsetof(struct alpha_args, method), .keywords = alpha_methods,
     .required = true,
     .help =
         "Off shows the colour under alpha; Remove puts the picture over the background. Set adds "
         "opaque alpha if there is none. Extract shows alpha as grey. Copy takes alpha from the "
         "luma, and Shape then paints the background. Background paints only what is hidden"},
    PXL_BACKGROUND_PARAM(struct alpha_args),
};

static const struct pxl_step alpha_steps[] = {
    {"-alpha", "METHOD", .gives = {"method"},
     .example = "-background none -extent 120% -background skyblue -alpha Remove"},
    {"-matte", .preset = PIXCL_TEXT("method", "Set"), .help = "The same as -alpha Set",
     .example = "-matte -channel A -level 0,200%"},
    {"+matte", .preset = PIXCL_TEXT("method", "Off"), .help = "The same as -alpha Off",
     .example = "-background none -extent 120% +matte"},
};

const struct pxl_op pxl_op_alpha = {
    .name = "alpha",
    .help = "Add, remove or reshape transparency",
    .departures = "Deactivate is the same as Off. There is no Discrete or OffIfOpaque.",
    PXL_PARAMS(struct alpha_args, alpha_params),
    .lower = lower_alpha,
    PXL_STEPS(alpha_steps),
};
