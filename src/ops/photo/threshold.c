/* Steps that choose between two values by comparing with a limit. */
#include <math.h>

#include "ops/core/quad.h"
#include "ops/core/reuse.h"
#include "ops/photo/rank.h"

extern const struct pxl_op pxl_op_normalize, pxl_op_contrast;

enum cut { BOTH_WAYS, TO_BLACK, TO_WHITE };

struct threshold_args {
    double threshold;
    enum cut cut;
    int width, height;
    unsigned channels;
};

static pxl_picture lower_threshold(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct threshold_args *args = given;
    in = pxl_straight(b, in);
    const bool by_luma = args->channels == PXL_DEFAULT_CHANNELS;
    const pxl_quad own = pxl_quad_of(&in), limit = pxl_flat(args->threshold);
    const pxl_quad measured = by_luma ? pxl_all(pxl_luma(b, &in)) : own;
    const pxl_quad out =
        args->cut == TO_BLACK   ? pxl_where_above(b, limit, measured, pxl_flat(0), own)
        : args->cut == TO_WHITE ? pxl_where_above(b, measured, limit, pxl_flat(1), own)
                                : pxl_where_above(b, measured, limit, pxl_flat(1), pxl_flat(0));
    in.implies_color &= !by_luma || args->cut != BOTH_WAYS;
    return pxl_with_quad(b, in, out,
                         by_luma && args->cut != BOTH_WAYS ? PXL_COLOR_CHANNELS : args->channels);
}

static void parse_threshold(struct pxl_step_args *args, const char *const *words)
{
    double number;
    bool percent;
    if (pxl_step_scan(args, words[0], &number, 1, &percent))
        pxl_step_number(args, "threshold", number / pxl_full_scale(percent));
}

#define THRESHOLD_PARAM(start, about)                                         \
    {                                                                         \
        "threshold", &pxl_number, offsetof(struct threshold_args, threshold), \
            .min = -1e9, .max = 1e9, .initial = (start),                      \
            .help = about ". Full scale is 1, and in a step 100% or 65535"    \
    }

static const struct pxl_keyword cuts[] = {
    {"both", BOTH_WAYS}, {"black", TO_BLACK}, {"white", TO_WHITE}, {0}};

static const struct pxl_param threshold_params[] = {
    THRESHOLD_PARAM("0.5", "What is above it becomes white, and the rest black"),
    {"cut", &pxl_choice, offsetof(struct threshold_args, cut), .keywords = cuts, .initial = "both",
     .help = "With black, only what is below changes; with white, only what is above"},
    PXL_CHANNELS_PARAM(struct threshold_args),
};

static const struct pxl_step threshold_steps[] = {
    {"-threshold", "VALUE[%]", .parse = parse_threshold, .example = "-threshold 50%"},
    {"-black-threshold", "VALUE[%]", .preset = PIXCL_TEXT("cut", "black"), .parse = parse_threshold,
     .help = "Make black whatever is below a value", .example = "-black-threshold 40%"},
    {"-white-threshold", "VALUE[%]", .preset = PIXCL_TEXT("cut", "white"), .parse = parse_threshold,
     .help = "Make white whatever is above a value", .example = "-white-threshold 60%"},
};

const struct pxl_op pxl_op_threshold = {
    .name = "threshold",
    .help = "Make each pixel black or white by its luma, or with -channel each value by itself",
    .departures = "-black-threshold and -white-threshold take one value, and change alpha only "
                  "when -channel names it.",
    PXL_PARAMS(struct threshold_args, threshold_params),
    .lower = lower_threshold,
    .hides = true,
    PXL_STEPS(threshold_steps),
};

static pxl_picture lower_local_threshold(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct threshold_args *args = given;
    in = pxl_straight(b, in);
    const struct pxl_rect window = pxl_centered_window(args->width, args->height);
    const pxl_quad limit = pxl_multiply_add(b, pxl_fold_window(b, &in, window, PXL_FOLD_SUM),
                                            pxl_flat(1), pxl_flat(args->threshold));
    const pxl_quad out = pxl_where_above(b, pxl_quad_of(&in), limit, pxl_flat(1), pxl_flat(0));
    return pxl_with_quad(b, in, out, pxl_sparing_alpha(args->channels));
}

static void parse_local_threshold(struct pxl_step_args *args, const char *const *words)
{
    double numbers[3];
    bool percent;
    if (!pxl_step_scan(args, words[0], numbers, COUNT(numbers), &percent))
        return;
    pxl_step_number(args, "width", numbers[0]);
    pxl_step_number(args, "height", isnan(numbers[1]) ? numbers[0] : numbers[1]);
    pxl_step_number(args, "threshold", numbers[2] / pxl_full_scale(percent));
}

static const struct pxl_param local_threshold_params[] = {
    PXL_WINDOW_PARAMS(struct threshold_args, "15"),
    THRESHOLD_PARAM("0", "How far above the mean a value must be to become white"),
    PXL_CHANNELS_PARAM(struct threshold_args),
};

const struct pxl_op pxl_op_local_threshold = {
    .name = "local_threshold",
    .help = "Make each value black or white by comparing it with the mean around it",
    .departures = "Alpha changes only when -channel names it.",
    PXL_PARAMS(struct threshold_args, local_threshold_params),
    .lower = lower_local_threshold,
    .hides = true,
    PXL_STEP("-lat", "WxH[+OFFSET[%]]", .parse = parse_local_threshold,
             .example = "-colorspace Gray -lat 15x15-5%"),
};

static pxl_picture lower_solarize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct threshold_args *args = given;
    in = pxl_straight(b, in);
    const pxl_quad own = pxl_quad_of(&in),
                   negated = pxl_multiply_add(b, own, pxl_flat(-1), pxl_flat(1));
    return pxl_with_quad(b, in, pxl_where_above(b, own, pxl_flat(args->threshold), negated, own),
                         args->channels);
}

static const struct pxl_param solarize_params[] = {
    THRESHOLD_PARAM("0.5", "Values above it are negated"),
    PXL_CHANNELS_PARAM(struct threshold_args),
};

const struct pxl_op pxl_op_solarize = {
    .name = "solarize",
    .help = "Negate the light values, as overexposed film does",
    PXL_PARAMS(struct threshold_args, solarize_params),
    .lower = lower_solarize,
    PXL_STEP("-solarize", "THRESHOLD[%]", .parse = parse_threshold,
             .example = "-channel RGB -solarize 60%"),
};

static pxl_picture lower_sepia_tone(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const double t = ((const struct threshold_args *)given)->threshold;
    in = pxl_straight(b, in);
    const pxl_quad lifts = {{pxl_constant((float)(1 - t)), pxl_constant((float)(1 - 7 * t / 6)),
                             pxl_constant((float)(-t / 6))}};
    pxl_quad floors = pxl_flat(t / 7);
    floors.ch[PXL_R] = pxl_constant(0);
    const pxl_quad lifted =
        pxl_clamped(b, pxl_multiply_add(b, pxl_all(pxl_luma(b, &in)), pxl_flat(1), lifts));
    in = pxl_with_quad(b, in, pxl_where_above(b, lifted, floors, lifted, floors),
                       PXL_COLOR_CHANNELS);
    return pxl_lower(b, &pxl_op_contrast, pxl_lower(b, &pxl_op_normalize, in, NULL, 0), NULL, 0);
}

static const struct pxl_param sepia_params[] = {
    THRESHOLD_PARAM("0.8", "The luma at which red is full"),
};

const struct pxl_op pxl_op_sepia_tone = {
    .name = "sepia_tone",
    .help = "Tone the picture brown, like an old print",
    .departures = "Alpha is left alone.",
    PXL_PARAMS(struct threshold_args, sepia_params),
    .lower = lower_sepia_tone,
    .colors = true,
    PXL_STEP("-sepia-tone", "THRESHOLD[%]", .parse = parse_threshold, .example = "-sepia-tone 80%"),
};
