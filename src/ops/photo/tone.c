/* The plain tone curves: negate, gamma, level and clamp. */
#include <float.h>
#include <math.h>

#include "ops/core/op.h"
#include "ops/core/quad.h"
#include "ops/photo/tone.maths.h"

struct tone_args {
    double black, white, gamma;
    unsigned channels;
    bool inverse, only_gray;
};

#define GAMMA_PARAM                                                                   \
    {                                                                                 \
        "gamma", &pxl_number, offsetof(struct tone_args, gamma),                      \
            .min = 0.0001, .max = 10000, .initial = "1",                              \
            .help = "Values are raised to 1/gamma, so above 1 lightens the mid-tones" \
    }

static pxl_picture lower_negate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct tone_args *args = given;
    const pxl_picture out = pxl_map_channels(b, in, PXL_PLAIN(negate), args->channels);
    if (!args->only_gray)
        return out;
    in = pxl_straight(b, in);
    const pxl_value gray = pxl_point1(b, PXL_PLAIN(is_gray), in.ch);
    return pxl_with_quad(b, in, pxl_where(b, gray, pxl_quad_of(&out), pxl_quad_of(&in)),
                         args->channels);
}

static const struct pxl_param negate_params[] = {
    PXL_CHANNELS_PARAM(struct tone_args),
    {"only_gray", &pxl_boolean, offsetof(struct tone_args, only_gray), .initial = "false",
     .help = "Leave the pixels that have any colour"},
};

static const struct pxl_step negate_steps[] = {
    {"-negate", .example = "-channel RGB -negate"},
    {"+negate", .preset = PIXCL_TEXT("only_gray", "true"), .help = "Negate only the grey pixels",
     .example = "-background white -extent 120% +negate"},
};

const struct pxl_op pxl_op_negate = {
    .name = "negate",
    .help = "Replace each value by its complement",
    PXL_PARAMS(struct tone_args, negate_params),
    .lower = lower_negate,
    PXL_STEPS(negate_steps),
};

static pxl_picture lower_gamma(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct tone_args *args = given;
    if (args->gamma == 1)
        return in;
    return pxl_map_channels(b, in, PXL_CALL(signed_power, (float)(1 / args->gamma)),
                            args->channels);
}

static const struct pxl_param gamma_params[] = {
    GAMMA_PARAM,
    PXL_CHANNELS_PARAM(struct tone_args),
};

const struct pxl_op pxl_op_gamma = {
    .name = "gamma",
    .help = "Lighten or darken the mid-tones with a power curve",
    .departures = "A negative value keeps its sign; ImageMagick loses it when 1/gamma is even.",
    PXL_PARAMS(struct tone_args, gamma_params),
    .lower = lower_gamma,
    PXL_STEP("-gamma", "GAMMA", .gives = {"gamma"}, .example = "-gamma 1.8"),
};

static pxl_picture lower_level(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct tone_args *args = given;
    const double range = args->white - args->black;
    if (args->inverse) {
        in = pxl_straight(b, lower_gamma(b, in,
                                         &(struct tone_args){.gamma = 1 / args->gamma,
                                                             .channels = args->channels}));
        return pxl_with_quad(
            b, in, pxl_multiply_add(b, pxl_quad_of(&in), pxl_flat(range), pxl_flat(args->black)),
            args->channels);
    }
    const double gain = fabs(range) > 1e-12 ? 1 / range : 1e12;
    /* A value at the black point must give 0 however it was rounded, since a steep gamma or a
     * threshold would show the difference. */
    const double black = args->black + copysign(args->black * FLT_EPSILON, gain);
    in = pxl_map_channels(b, in, PXL_CALL(level, (float)black, (float)gain), args->channels);
    return lower_gamma(b, in, args);
}

static void parse_level(struct pxl_step_args *args, const char *const *words)
{
    double numbers[3];
    bool percent;
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), &percent))
        return;
    const double full = pxl_full_scale(percent);
    pxl_step_number(args, "black", numbers[0] / full);
    pxl_step_number(args, "white", (isnan(numbers[1]) ? full - numbers[0] : numbers[1]) / full);
    pxl_step_number(args, "gamma", numbers[2]);
}

static const struct pxl_param level_params[] = {
    {"black", &pxl_number, offsetof(struct tone_args, black), .min = -1e12, .max = 1e12,
     .initial = "0", .help = "The value that becomes black, with 1 as full scale"},
    {"white", &pxl_number, offsetof(struct tone_args, white), .min = -1e12, .max = 1e12,
     .initial = "1", .help = "The value that becomes white; below black, it inverts"},
    GAMMA_PARAM,
    PXL_CHANNELS_PARAM(struct tone_args),
    {"inverse", &pxl_boolean, offsetof(struct tone_args, inverse), .initial = "false",
     .help = "Squeeze the full range between the points instead"},
};

static const struct pxl_step level_steps[] = {
    {"-level", "BLACK[,WHITE[,GAMMA]][%]", .parse = parse_level,
     .help = "Stretch the values between two points to the full range. The points are percentages "
             "with %, and else out of 65535; WHITE defaults to as far from the top as BLACK is "
             "from the bottom",
     .example = "-level 15%,80%,1.2"},
    {"+level", "BLACK[,WHITE[,GAMMA]][%]", .preset = PIXCL_TEXT("inverse", "true"),
     .parse = parse_level, .help = "Undo -level: squeeze the full range between two points",
     .example = "+level 25%,75%"},
};

const struct pxl_op pxl_op_level = {
    .name = "level",
    .help = "Stretch the values between two points to the full range",
    PXL_PARAMS(struct tone_args, level_params),
    .lower = lower_level,
    PXL_STEPS(level_steps),
};

static pxl_picture lower_clamp(struct pxl_builder *b, pxl_picture in, const void *given)
{
    in = pxl_straight(b, in);
    return pxl_with_quad(b, in, pxl_clamped(b, pxl_quad_of(&in)),
                         ((const struct tone_args *)given)->channels);
}

static const struct pxl_param clamp_params[] = {
    PXL_CHANNELS_PARAM(struct tone_args),
};

const struct pxl_op pxl_op_clamp = {
    .name = "clamp",
    .help = "Limit the values to the range from black to white",
    PXL_PARAMS(struct tone_args, clamp_params),
    .lower = lower_clamp,
    PXL_STEP("-clamp", .example = "-evaluate Multiply 2 -clamp -evaluate Divide 2"),
};
