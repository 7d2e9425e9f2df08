/* Adding and removing alpha. */
#include "ops/core/blend.h"
#include "ops/core/op.h"
#include "params/geometry.h"

struct alpha_args {
    enum alpha_method { ALPHA_OFF, ALPHA_REMOVE } method;
    struct pxl_rgba background;
};

static pxl_picture lower_alpha(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct alpha_args *args = given;
    return args->method == ALPHA_REMOVE ? pxl_over_color(b, in, args->background)
                                        : pxl_without_alpha(b, in);
}

static const struct pxl_keyword alpha_methods[] = {
    {"Off", ALPHA_OFF}, {"Remove", ALPHA_REMOVE}, {0}};

static const struct pxl_param alpha_params[] = {
    {"method", &pxl_choice, offsetof(struct alpha_args, method), .keywords = alpha_methods,
     .required = true,
     .help = "Off shows the colour under alpha; Remove puts the picture over the background"},
    PXL_BACKGROUND_PARAM(struct alpha_args),
};

const struct pxl_op pxl_op_alpha = {
    .name = "alpha",
    .help = "Take away transparency",
    PXL_PARAMS(struct alpha_args, alpha_params),
    .lower = lower_alpha,
    PXL_STEP("-alpha", "Off|Remove", .gives = {"method"},
             .example = "-background none -extent 120% -background skyblue -alpha Remove"),
};
