/* Effects that draw a picture's edges, and filters that adapt to them. */
#include <math.h>

#include "graph/cores.h"
#include "ops/core/blend.h"
#include "ops/core/gaussian.h"
#include "ops/core/reuse.h"
#include "ops/photo/rank.h"
#include "params/kernel.h"

extern const struct pxl_op pxl_op_auto_level, pxl_op_blur, pxl_op_convolve, pxl_op_equalize,
    pxl_op_grayscale, pxl_op_negate, pxl_op_normalize;

enum { WIDEST_ADAPTIVE_RADIUS = 100 };

struct relief_args {
    double radius, sigma;
    unsigned channels;
};

static int side_of(double radius, double sigma)
{
    return 2 * (radius > 0 ? (int)ceil(radius) : pxl_gaussian_radius(fmax(sigma, 1e-6), 1)) + 1;
}

/* The kernel is -1 but for its centre, and sums to 0: a multiple of the difference from the mean.
 */
static pxl_quad edges_of(struct pxl_builder *b, const pxl_picture *in, double radius)
{
    const int side = side_of(radius, 0.5);
    const pxl_quad mean = pxl_fold_window(b, in, pxl_centered_window(side, side), PXL_FOLD_SUM);
    return pxl_multiply_add(b, pxl_multiply_add(b, mean, pxl_flat(-1), pxl_quad_of(in)),
                            pxl_flat(side * side), pxl_flat(0));
}

static pxl_picture lower_edge(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct relief_args *args = given;
    in = pxl_straight(b, in);
    in.is_calculated = true;
    return pxl_with_quad(b, in, edges_of(b, &in, args->radius), pxl_sparing_alpha(args->channels));
}

static const struct pxl_param edge_params[] = {
    {"radius", &pxl_number, offsetof(struct relief_args, radius), .max = 1000, .initial = "1",
     .help = "Pixels to each side; 0 chooses 2"},
    PXL_CHANNELS_PARAM(struct relief_args),
};

const struct pxl_op pxl_op_edge = {
    .name = "edge",
    .help = "Show edges, by how far each value exceeds those around it",
    .departures = "Alpha changes only when -channel names it.",
    PXL_PARAMS(struct relief_args, edge_params),
    .lower = lower_edge,
    .hides = true,
    PXL_STEP("-edge", "RADIUS", .gives = {"radius"}, .example = "-edge 1"),
};

/* A Gaussian along the rising diagonal, negative but for its centre. */
static pxl_picture lower_emboss(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct relief_args *args = given;
    const int side = side_of(args->radius, args->sigma), count = side * side;
    double *weights = pxl_check_weights(b, count) ? PXL_SCRATCH(b, double, count) : NULL;
    for (int y = 0; weights && y < side; y++) {
        const int away = y - side / 2;
        weights[y * side + side - 1 - y] =
            away ? -pxl_gaussian(M_SQRT2 * away, fmax(args->sigma, 1e-6)) : 1;
    }
    in = PXL_LOWER(b, pxl_op_convolve, in, PIXCL_NUMBERS("kernel", weights, (size_t)count));
    return pxl_lower(b, &pxl_op_equalize, in, NULL, 0);
}

static const struct pxl_param relief_params[] = {PXL_GAUSSIAN_PARAMS(struct relief_args)};

const struct pxl_op pxl_op_emboss = {
    .name = "emboss",
    .help = "Raise the edges along one diagonal, and equalise the result",
    .departures = "Alpha is not equalised.",
    PXL_PARAMS(struct relief_args, relief_params),
    .lower = lower_emboss,
    .hides = true,
    PXL_STEP("-emboss", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"}, .example = "-emboss 0x1"),
};

static pxl_picture blurred(struct pxl_builder *b, pxl_picture in, const struct relief_args *args)
{
    return PXL_LOWER(b, pxl_op_blur, in, PIXCL_NUMBER("radius", args->radius),
                     PIXCL_NUMBER("sigma", args->sigma));
}

static pxl_picture lower_charcoal(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct relief_args *args = given;
    in = pxl_without_alpha(b, in);
    in = pxl_with_quad(b, in, pxl_clamped(b, edges_of(b, &in, args->radius)), PXL_COLOR_CHANNELS);
    in = blurred(b, in, args);
    in = pxl_lower(b, &pxl_op_negate, pxl_lower(b, &pxl_op_normalize, in, NULL, 0), NULL, 0);
    return pxl_lower(b, &pxl_op_grayscale, in, NULL, 0);
}

const struct pxl_op pxl_op_charcoal = {
    .name = "charcoal",
    .help = "Draw the edges in soft black on white",
    .departures = "Alpha is dropped before the edges are found.",
    PXL_PARAMS(struct relief_args, relief_params),
    .lower = lower_charcoal,
    .hides = true,
    PXL_STEP("-charcoal", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"}, .example = "-charcoal 1"),
};

/* How much of an edge each pixel is on, from 0 to 1. */
static pxl_value edginess(struct pxl_builder *b, pxl_picture in, const struct relief_args *args)
{
    in = pxl_without_alpha(b, in);
    in = pxl_with_quad(b, in, edges_of(b, &in, args->radius), PXL_COLOR_CHANNELS);
    in = blurred(b, pxl_lower(b, &pxl_op_auto_level, in, NULL, 0), args);
    in = pxl_lower(b, &pxl_op_auto_level, in, NULL, 0);
    return pxl_luma(b, &in);
}

/* The picture under a Gaussian that is cut off at `radius`, with what is cut off left in the
 * centre. */
static pxl_quad filtered(struct pxl_builder *b, const pxl_picture *in, int radius, double sigma,
                         bool sharpens)
{
    double total = 0;
    for (int i = -radius; i <= radius; i++)
        total += pxl_gaussian(i, sigma);
    const double share = sharpens ? -total * total / (total * total + 1)
                                  : total * total / (2 * M_PI * sigma * sigma);
    const struct pxl_axis axis = pxl_gaussian_axis(b, radius, sigma, 1);
    pxl_quad soft = pxl_quad_of(in);
    pxl_separable(b, (struct pxl_separable){axis, axis, PXL_FOLD_SUM},
                  pxl_clamped_border(pxl_bounds(in)), soft.ch, pxl_channel_count(in), soft.ch);
    return pxl_mixed(b, pxl_quad_of(in), soft, pxl_flat(share));
}

/* Each pixel takes the filter of the radius that its edginess picks. */
static pxl_picture adapted(struct pxl_builder *b, pxl_picture in, const struct relief_args *args,
                           bool sharpens)
{
    if (args->sigma < 0.01)
        return in;
    const int widest =
        args->radius > 0 ? (int)ceil(args->radius) : pxl_gaussian_radius(args->sigma, 2);
    if (widest > WIDEST_ADAPTIVE_RADIUS)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a radius of %d is past the limit of %d", widest,
                   WIDEST_ADAPTIVE_RADIUS);
    const pxl_quad edge = pxl_all(edginess(b, in, args));
    in = pxl_premultiplied(b, in);
    pxl_quad out = pxl_quad_of(&in);
    for (int radius = 1; radius <= widest && !pxl_failed(b); radius++)
        out = pxl_where_above(b, edge, pxl_flat((2 * radius - 0.5) / (2 * widest + 1)),
                              filtered(b, &in, radius, args->sigma, sharpens), out);
    return pxl_with_quad(b, in, out, PXL_DEFAULT_CHANNELS);
}

static pxl_picture lower_adaptive_blur(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return adapted(b, in, given, false);
}

static pxl_picture lower_adaptive_sharpen(struct pxl_builder *b, pxl_picture in, const void *given)
{
    return adapted(b, in, given, true);
}

const struct pxl_op pxl_op_adaptive_blur = {
    .name = "adaptive_blur",
    .help = "Blur with a Gaussian whose radius follows the edges",
    .departures = "The edges are found without regard to alpha.",
    PXL_PARAMS(struct relief_args, relief_params),
    .lower = lower_adaptive_blur,
    .hides = true,
    PXL_STEP("-adaptive-blur", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"},
             .example = "-adaptive-blur 3x2"),
};

const struct pxl_op pxl_op_adaptive_sharpen = {
    .name = "adaptive_sharpen",
    .help = "Sharpen with a Gaussian whose radius follows the edges",
    .departures = "The edges are found without regard to alpha.",
    PXL_PARAMS(struct relief_args, relief_params),
    .lower = lower_adaptive_sharpen,
    PXL_STEP("-adaptive-sharpen", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"},
             .example = "-adaptive-sharpen 3x2"),
};
