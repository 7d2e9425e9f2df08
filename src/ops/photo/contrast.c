/* Contrast, over the whole tonal range or against each pixel's surroundings. Both scale a colour's
 * three values alike, and so keep its hue. */
#include <math.h>
#include <stdlib.h>

#include "ops/core/op.h"
#include "ops/core/smooth.h"
#include "ops/photo/contrast.maths.h"

/* Pure blue is this many times its luma, and so is any error in the luma's surroundings. */
#define MOST_COLOR_PER_LUMA (1 / 0.072186)

struct contrast_args {
    bool increase;
};

static pxl_picture lower_contrast(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct contrast_args *args = given;
    const pxl_picture straight = pxl_straight(b, in);
    return pxl_map_color(b, straight, PXL_CALL(contrast, args->increase ? 0.5f : -0.5f),
                         straight.ch);
}

static const struct pxl_param contrast_params[] = {
    {"increase", &pxl_boolean, offsetof(struct contrast_args, increase), .initial = "true",
     .help = "Whether to raise the contrast or to lower it"},
};

static const struct pxl_step contrast_steps[] = {
    {"-contrast", .help = "Raise the contrast a little", .example = "-contrast -contrast"},
    {"+contrast", .preset = PIXCL_TEXT("increase", "false"), .help = "Lower the contrast a little",
     .example = "+contrast +contrast"},
};

const struct pxl_op pxl_op_contrast = {
    .name = "contrast",
    .help = "Raise or lower the contrast a little",
    PXL_PARAMS(struct contrast_args, contrast_params),
    .lower = lower_contrast,
    PXL_STEPS(contrast_steps),
};

struct local_contrast_args {
    double radius, strength;
};

static double triangle(int offset, int reach)
{
    return (reach + 1.0 - abs(offset)) / ((reach + 1.0) * (reach + 1.0));
}

static struct pxl_axis triangle_axis(struct pxl_builder *b, int reach)
{
    float *weights = PXL_SCRATCH(b, float, 2 * reach + 1);
    if (!weights)
        return pxl_identity_axis;
    for (int i = -reach; i <= reach; i++)
        weights[i + reach] = (float)triangle(i, reach);
    return (struct pxl_axis){2 * reach + 1, -reach, 1, weights};
}

/* A mirrored row repeats, so a triangle that is wider than the row wraps round onto one period. */
static struct pxl_axis mirrored_triangle_axis(struct pxl_builder *b, int reach, int width)
{
    if (reach < width)
        return triangle_axis(b, reach);
    const int period = PXL_MAX(2 * (width - 1), 1), first = 1 - width;
    float *weights = PXL_SCRATCH(b, float, period);
    if (!weights)
        return pxl_identity_axis;
    for (int k = 0; k < period; k++) {
        double sum = 0;
        for (int i = (first + k + reach) % period - reach; i <= reach; i += period)
            sum += triangle(i, reach);
        weights[k] = (float)sum;
    }
    return (struct pxl_axis){period, first, 1, weights};
}

static pxl_picture lower_local_contrast(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct local_contrast_args *args = given;
    const int reach = (int)(PXL_MAX(in.width, in.height) * 0.002 * fabs(args->radius));
    const double strength = args->strength / 100;
    if (reach == 0 || strength == 0)
        return in;

    const double amplification = fabs(strength) * (pxl_is_gray(&in) ? 1 : MOST_COLOR_PER_LUMA);
    const struct pxl_smooth filter = {
        .x = mirrored_triangle_axis(b, reach, in.width),
        .y = triangle_axis(b, reach),
        .border = {pxl_bounds(&in), PXL_EDGE_MIRROR, PXL_EDGE_CLAMP},
        .area = pxl_bounds(&in),
        .tolerance = pxl_smooth_tolerance(in.depth) / fmax(amplification, 1),
        .may_ring = true,
    };
    in = pxl_straight(b, in);
    const pxl_value luma = pxl_luma(b, &in);
    pxl_value around;
    pxl_smooth(b, filter, &luma, 1, &around);
    return pxl_map_color(b, in, PXL_CALL(local_contrast, (float)strength),
                         PXL_VALUES(in.ch[PXL_R], in.ch[PXL_G], in.ch[PXL_B], luma, around));
}

static const struct pxl_param local_contrast_params[] = {
    {"radius", &pxl_number, offsetof(struct local_contrast_args, radius), .min = -1000, .max = 1000,
     .initial = "10", .help = "How far the surroundings reach, in 500ths of the longer side"},
    {"strength", &pxl_number, offsetof(struct local_contrast_args, strength), .min = -10000,
     .max = 10000, .initial = "12.5",
     .help = "Percentage of the difference from the surroundings to add"},
};

const struct pxl_op pxl_op_local_contrast = {
    .name = "local_contrast",
    .help = "Move each pixel's luma away from that of its surroundings",
    .departures = "ImageMagick drops two of its filter's taps, which brightens the picture when "
                  "the radius is small, and divides by zero on black.",
    PXL_PARAMS(struct local_contrast_args, local_contrast_params),
    .lower = lower_local_contrast,
    PXL_STEP("-local-contrast", "RADIUS[xSTRENGTH]", .gives = {"radius", "strength"},
             .example = "-local-contrast 30x80"),
};
