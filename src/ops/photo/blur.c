/* Gaussian blurs, and the unsharp mask that is made from one. */
#include <math.h>

#include "ops/core/gaussian.h"
#include "ops/core/smooth.h"
#include "ops/geometry/distort.h"
#include "ops/photo/blur.maths.h"

struct blur_args {
    double radius, sigma;
    double gain, threshold;
    unsigned channels;
    struct pxl_sampling sampling;
};

static pxl_picture smooth_picture(struct pxl_builder *b, pxl_picture in, struct pxl_axis x,
                                  struct pxl_axis y, unsigned channels, double amplification)
{
    const struct pxl_smooth filter = {x, y, pxl_clamped_border(pxl_bounds(&in)), pxl_bounds(&in),
                                      pxl_smooth_tolerance(in.depth) / amplification};
    pxl_picture out = pxl_premultiplied(b, in);
    pxl_smooth(b, filter, out.ch, pxl_channel_count(&out), out.ch);
    return pxl_keep_channels(b, in, out, channels);
}

static int radius_of(const struct blur_args *args, int dimensions)
{
    return args->radius > 0 ? PXL_MAX((int)args->radius, 1)
                            : pxl_gaussian_radius(args->sigma, dimensions);
}

static pxl_picture blurred(struct pxl_builder *b, pxl_picture in, const struct blur_args *args,
                           double amplification)
{
    const struct pxl_axis axis = pxl_gaussian_axis(b, radius_of(args, 1), args->sigma, 3);
    /* Colour without its alpha is weighted by the same alpha in both directions, so the two passes
     * are no longer one separable filter. */
    if (in.has_alpha && !(args->channels >> PXL_A & 1)) {
        in = smooth_picture(b, in, axis, pxl_identity_axis, args->channels, amplification);
        return smooth_picture(b, in, pxl_identity_axis, axis, args->channels, amplification);
    }
    return smooth_picture(b, in, axis, axis, args->channels, amplification);
}

/* With the virtual pixels that a filter of that radius reads, unless those are the edge's. */
static pxl_picture padded(struct pxl_builder *b, pxl_picture in, int radius,
                          struct pxl_sampling sampling)
{
    if (sampling.beyond == PXL_VIRTUAL_TRANSPARENT && !in.has_alpha)
        sampling.beyond = PXL_VIRTUAL_BLACK;
    sampling.background.ch[PXL_A] = in.has_alpha ? sampling.background.ch[PXL_A] : 1;
    sampling.background.has_alpha &= in.has_alpha;
    return sampling.beyond == PXL_VIRTUAL_EDGE ? in : pxl_padded(b, in, radius, sampling);
}

static pxl_picture unpadded(struct pxl_builder *b, pxl_picture in, pxl_picture out)
{
    const int margin = (out.width - in.width) / 2;
    if (!margin)
        return out;
    pxl_move(b, -margin, -margin, out.ch, pxl_channel_count(&out), in.ch);
    in.premultiplied = out.premultiplied;
    return in;
}

static pxl_picture lower_blur(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct blur_args *args = given;
    if (args->sigma == 0)
        return in;
    return unpadded(b, in, blurred(b, padded(b, in, radius_of(args, 1), args->sampling), args, 1));
}

static pxl_picture lower_gaussian_blur(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct blur_args *args = given;
    if (args->sigma == 0)
        return in;
    const struct pxl_axis axis = pxl_gaussian_axis(b, radius_of(args, 2), args->sigma, 1);
    const pxl_picture wide = padded(b, in, radius_of(args, 2), args->sampling);
    return unpadded(b, in, smooth_picture(b, wide, axis, axis, args->channels, 1));
}

static pxl_picture lower_unsharp(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct blur_args *args = given;
    if (args->sigma == 0)
        return in;
    /* A threshold turns the smallest error into a step, so the blur must then be all but exact. */
    const double amplification = fmax(fabs(args->gain), 1) * (args->threshold > 0 ? 32 : 1);
    const pxl_picture soft = pxl_straight(b, blurred(b, in, args, amplification));
    pxl_picture out = in = pxl_straight(b, in);
    pxl_value pairs[4][2];
    for (int c = PXL_R; c <= PXL_A; c++) {
        pairs[c][0] = in.ch[c];
        pairs[c][1] = soft.ch[c];
    }
    pxl_point_each(b, PXL_CALL(unsharp, (float)args->gain, (float)(args->threshold / 2)),
                   (const pxl_value *)pairs, pxl_channel_count(&in), out.ch);
    return pxl_keep_channels(b, in, out, args->channels);
}

static const struct pxl_param blur_params[] = {
    PXL_GAUSSIAN_PARAMS(struct blur_args),
    PXL_CHANNELS_PARAM(struct blur_args),
    PXL_VIRTUAL_PIXEL_PARAM(struct blur_args),
    {"background", &pxl_color, offsetof(struct blur_args, sampling.background), .initial = "white",
     .setting = "-background", .help = "The colour behind or around a picture"},
};

static const struct pxl_step blur_steps[] = {
    {"-blur", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"}, .example = "-blur 0x3"},
};

const struct pxl_op pxl_op_blur = {
    .name = "blur",
    .help = "Blur with a Gaussian, sampled three times a pixel",
    PXL_PARAMS(struct blur_args, blur_params),
    .lower = lower_blur,
    .hides = true,
    PXL_STEPS(blur_steps),
};

const struct pxl_op pxl_op_gaussian_blur = {
    .name = "gaussian_blur",
    .help = "Blur with a Gaussian, sampled at pixel centres",
    PXL_PARAMS(struct blur_args, blur_params),
    .lower = lower_gaussian_blur,
    .hides = true,
    PXL_STEP("-gaussian-blur", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"},
             .example = "-gaussian-blur 6x2"),
};

static const struct pxl_param unsharp_params[] = {
    PXL_GAUSSIAN_PARAMS(struct blur_args),
    {"gain", &pxl_number, offsetof(struct blur_args, gain), .min = -1000, .max = 1000,
     .initial = "1", .help = "How much of the detail to add"},
    {"threshold", &pxl_number, offsetof(struct blur_args, threshold), .max = 1000,
     .initial = "0.05", .help = "Detail under half of this share of full scale is left alone"},
    PXL_CHANNELS_PARAM(struct blur_args),
};

const struct pxl_op pxl_op_unsharp = {
    .name = "unsharp",
    .help = "Sharpen by adding the difference from a blur",
    PXL_PARAMS(struct blur_args, unsharp_params),
    .lower = lower_unsharp,
    PXL_STEP("-unsharp", "RADIUS[xSIGMA[+GAIN[+THRESHOLD]]]",
             .gives = {"radius", "sigma", "gain", "threshold"}, .example = "-unsharp 0x2+1.5+0"),
};
