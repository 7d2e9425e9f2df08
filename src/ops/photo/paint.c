/* Replacing the pixels that match a colour. */
#include "ops/core/fuzz.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"

struct paint_args {
    struct pxl_rgba target, fill;

    double fuzz;
    bool inverse;
    unsigned channels;
};

static pxl_value chosen(struct pxl_builder *b, pxl_picture in, const struct paint_args *args)
{
    const pxl_value same =
        pxl_matches(b, in, args->target, pxl_fuzz_for_named(&in, args->target, args->fuzz));
    return args->inverse ? pxl_where(b, same, pxl_flat(0), pxl_flat(1)).ch[0] : same;
}

static pxl_picture lower_opaque(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct paint_args *args = given;
    in = args->fill.has_alpha ? pxl_with_alpha(b, in, in.ch[PXL_A]) : pxl_straight(b, in);
    return pxl_with_quad(
        b, in, pxl_where(b, chosen(b, in, args), pxl_color_quad(args->fill), pxl_quad_of(&in)),
        args->channels);
}

static pxl_picture lower_transparent(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return pxl_with_alpha(
        b, in, pxl_where(b, chosen(b, in, given), pxl_flat(0), pxl_quad_of(&in)).ch[PXL_A]);
}

#define MATCH_PARAMS                                                                        \
    {"target", &pxl_color, offsetof(struct paint_args, target), .required = true,           \
     .help = "The colour to look for"},                                                     \
        {"inverse", &pxl_boolean, offsetof(struct paint_args, inverse), .initial = "false", \
         .help = "Take the pixels that do not match instead"},                              \
        PXL_FUZZ_PARAM(struct paint_args)

#define INVERTED .preset = PIXCL_TEXT("inverse", "true")

static const struct pxl_param opaque_params[] = {
    MATCH_PARAMS,
    PXL_FILL_PARAM(struct paint_args),
    PXL_CHANNELS_PARAM(struct paint_args),
};

static const struct pxl_step opaque_steps[] = {
    {"-opaque", "COLOR", .gives = {"target"}, .example = "-fuzz 30% -fill navy -opaque white"},
    {"+opaque", "COLOR", .gives = {"target"}, INVERTED,
     .help = "Paint every pixel but those of a colour",
     .example = "-fuzz 30% -fill navy +opaque white"},
};

const struct pxl_op pxl_op_opaque = {
    .name = "opaque",
    .help = "Paint the pixels of one colour with the fill",
    PXL_PARAMS(struct paint_args, opaque_params),
    .lower = lower_opaque,
    .hides = true,
    PXL_STEPS(opaque_steps),
};

static const struct pxl_param transparent_params[] = {MATCH_PARAMS};

static const struct pxl_step transparent_steps[] = {
    {"-transparent", "COLOR", .gives = {"target"}, .example = "-fuzz 30% -transparent white"},
    {"+transparent", "COLOR", .gives = {"target"}, INVERTED,
     .help = "Make transparent every pixel but those of a colour",
     .example = "-fuzz 30% +transparent white"},
};

const struct pxl_op pxl_op_transparent = {
    .name = "transparent",
    .help = "Make the pixels of one colour transparent",
    PXL_PARAMS(struct paint_args, transparent_params),
    .lower = lower_transparent,
    .hides = true,
    PXL_STEPS(transparent_steps),
};
