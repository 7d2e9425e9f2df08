/* The blurs of a moving camera: along a line, and around the picture's centre. */
#include <math.h>

#include "graph/cores.h"
#include "ops/core/gaussian.h"
#include "ops/photo/motion.maths.h"

/* Beyond this many deviations, all the weights together are lost in a float's rounding. */
#define GAUSSIAN_REACH 5.5

struct motion_args {
    double radius, sigma, angle;
    unsigned channels;
};

static double radians(double degrees)
{
    return M_PI * degrees / 180;
}

/* Offsets past the picture's size all read its edge, so they are limited to that. */
static int trail_offset(double distance, int side)
{
    return (int)PXL_CLAMP(ceil(distance - 0.5), 1 - side, side - 1);
}

/* Fills `taps` from `length` points along the trail, merging those on one pixel, and counts them.
 */
static int trail_taps(const pxl_picture *in, const struct motion_args *args, int length,
                      struct pxl_tap *taps)
{
    const double cosine = cos(radians(args->angle)), sine = sin(radians(args->angle));
    double total = 0, merged = 0;
    for (int i = 0; i < length; i++)
        total += pxl_gaussian(i, args->sigma);

    int count = 0;
    for (int i = 0; i < length; i++) {
        const int dx = trail_offset(i * cosine, in->width), dy = trail_offset(i * sine, in->height);
        if (count == 0 || dx != taps[count - 1].dx || dy != taps[count - 1].dy) {
            count++;
            merged = 0;
        }
        merged += pxl_gaussian(i, args->sigma);
        taps[count - 1] = (struct pxl_tap){dx, dy, (float)(merged / total)};
    }
    return count;
}

static pxl_picture lower_motion_blur(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct motion_args *args = given;
    if (args->sigma == 0)
        return in;
    const double radius =
        args->radius > 0 ? ceil(args->radius) : pxl_gaussian_radius(args->sigma, 1);
    const int length = (int)fmin(2 * radius, GAUSSIAN_REACH * args->sigma) + 1;
    struct pxl_tap *taps = PXL_SCRATCH(b, struct pxl_tap, length);
    if (!taps)
        return in;
    const int tap_count = trail_taps(&in, args, length, taps);

    pxl_picture out = pxl_premultiplied(b, in);
    pxl_stencil(b, taps, tap_count, pxl_clamped_border(pxl_bounds(&in)), out.ch,
                pxl_channel_count(&out), out.ch);
    return pxl_keep_channels(b, in, out, args->channels);
}

static const struct pxl_param motion_blur_params[] = {
    PXL_GAUSSIAN_PARAMS(struct motion_args),
    {"angle", &pxl_number, offsetof(struct motion_args, angle), .min = -1e6, .max = 1e6,
     .initial = "0", .help = "Degrees clockwise; at 0 the trails point left"},
    PXL_CHANNELS_PARAM(struct motion_args),
};

const struct pxl_op pxl_op_motion_blur = {
    .name = "motion_blur",
    .help = "Blur to one side, so that things leave a fading trail",
    .departures = "A sigma of 0 changes nothing; in ImageMagick it ruins the picture.",
    PXL_PARAMS(struct motion_args, motion_blur_params),
    .lower = lower_motion_blur,
    .hides = true,
    PXL_STEP("-motion-blur", "RADIUS[xSIGMA[+ANGLE]]", .gives = {"radius", "sigma", "angle"},
             .example = "-motion-blur 0x8+30"),
};

static pxl_picture lower_rotational_blur(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct motion_args *args = given;
    const double sweep = radians(fabs(args->angle));
    if (sweep == 0)
        return in;
    const float centre_x = (float)(in.width - 1) / 2, centre_y = (float)(in.height - 1) / 2;
    const double corner = hypot(centre_x, centre_y);
    const int angles = (int)(4 * sweep * sqrt(corner) + 2);
    const float last_angle = (float)(angles - 1);

    pxl_value arc[4];
    pxl_point(b, PXL_CALL(arc_of_pixel, centre_x, centre_y, (float)(corner * corner), last_angle),
              PXL_VALUES(pxl_x(b), pxl_y(b)), arc);
    const double longest_chord = 2 * corner * sin(fmin(sweep / 2, M_PI) / 2);
    const float step = (float)(fabs(args->angle) / 360 / last_angle);
    const struct pxl_gather gather = {
        .map = PXL_CALL(arc_sample, centre_x, centre_y, last_angle, step),
        .samples = angles,
        .xx = 1,
        .yy = 1,
        .margin = (int)longest_chord + 2};

    pxl_picture out = pxl_premultiplied(b, in);
    pxl_gather(b, gather, arc, pxl_bounds(&in), out.ch, pxl_channel_count(&out), out.ch);
    return pxl_keep_channels(b, in, out, args->channels);
}

static const struct pxl_param rotational_blur_params[] = {
    {"angle", &pxl_number, offsetof(struct motion_args, angle), .min = -3600, .max = 3600,
     .required = true, .help = "Degrees of arc to average over, half to each side"},
    PXL_CHANNELS_PARAM(struct motion_args),
};

const struct pxl_op pxl_op_rotational_blur = {
    .name = "rotational_blur",
    .help = "Blur along circles around the centre",
    .departures =
        "The angle's sign is ignored; ImageMagick takes fewer samples for a negative one.",
    PXL_PARAMS(struct motion_args, rotational_blur_params),
    .lower = lower_rotational_blur,
    .hides = true,
    PXL_STEP("-rotational-blur", "ANGLE", .gives = {"angle"}, .example = "-rotational-blur 10"),
};
