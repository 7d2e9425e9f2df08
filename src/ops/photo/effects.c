/* Effects of light, of paint and of chance. */
#include <math.h>

#include "graph/cores.h"
#include "ops/core/op.h"
#include "ops/core/quad.h"
#include "ops/photo/effects.maths.h"
#include "ops/photo/noise.h"
#include "params/geometry.h"

struct shade_args {
    double azimuth, elevation;
    bool gray;
};

/* The three pixels on the side that (dx, dy) points to, less the three opposite. */
static pxl_value rise_of(struct pxl_builder *b, const pxl_picture *in, pxl_value height, int dx,
                         int dy)
{
    struct pxl_tap taps[6];
    for (int i = 0; i < COUNT(taps); i++) {
        const int sign = i < 3 ? 1 : -1, along = i % 3 - 1;
        taps[i] = (struct pxl_tap){dx ? sign * dx : along, dy ? sign * dy : along, (float)sign};
    }
    pxl_stencil(b, taps, COUNT(taps), pxl_clamped_border(pxl_bounds(in)), &height, 1, &height);
    return height;
}

static pxl_picture lower_shade(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct shade_args *args = given;
    const double azimuth = args->azimuth * M_PI / 180, elevation = args->elevation * M_PI / 180;
    in = pxl_straight(b, in);
    const pxl_value height = pxl_clamped(b, pxl_all(pxl_luma(b, &in))).ch[0];
    pxl_quad lit = pxl_all(
        pxl_point1(b,
                   PXL_CALL(shade, (float)(cos(azimuth) * cos(elevation)),
                            (float)(sin(azimuth) * cos(elevation)), (float)sin(elevation)),
                   PXL_VALUES(rise_of(b, &in, height, -1, 0), rise_of(b, &in, height, 0, 1))));
    if (!args->gray)
        lit = pxl_multiply_add(b, pxl_quad_of(&in), lit, pxl_flat(0));
    return pxl_with_quad(b, in, lit, PXL_COLOR_CHANNELS);
}

static const struct pxl_param shade_params[] = {
    {"azimuth", &pxl_number, offsetof(struct shade_args, azimuth), .min = -1e5, .max = 1e5,
     .initial = "30", .help = "Degrees anticlockwise from the right to the light"},
    {"elevation", &pxl_number, offsetof(struct shade_args, elevation), .min = -1e5, .max = 1e5,
     .initial = "1", .help = "Degrees from the picture up to the light"},
    {"gray", &pxl_boolean, offsetof(struct shade_args, gray), .initial = "true",
     .help = "Show only the light, and not the picture under it"},
};

static const struct pxl_step shade_steps[] = {
    {"-shade", "AZIMUTHxELEVATION", .gives = {"azimuth", "elevation"}, .example = "-shade 120x45"},
    {"+shade", "AZIMUTHxELEVATION", .gives = {"azimuth", "elevation"},
     .preset = PIXCL_NUMBER("gray", 0), .help = "The same, in the picture's colours",
     .example = "+shade 120x60"},
};

const struct pxl_op pxl_op_shade = {
    .name = "shade",
    .help = "Light the picture from afar, as if its luma were height",
    PXL_PARAMS(struct shade_args, shade_params),
    .lower = lower_shade,
    .hides = true,
    PXL_STEPS(shade_steps),
};

struct raise_args {
    struct pxl_geometry geometry;
    bool sunken;
};

static pxl_picture lower_raise(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct raise_args *args = given;
    const struct pxl_size sides = pxl_geometry_lengths(&args->geometry, in.width, in.height);
    if (2 * sides.width >= in.width || 2 * sides.height >= in.height)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the edges would cover all of %dx%d", in.width,
                   in.height);
    pxl_value edge[2];
    pxl_point(b,
              PXL_CALL(raised_edge, (float)in.width, (float)in.height, (float)sides.width,
                       (float)sides.height, args->sunken ? 0 : 1),
              PXL_VALUES(pxl_x(b), pxl_y(b)), edge);
    in = pxl_straight(b, in);
    return pxl_with_quad(b, in, pxl_mixed(b, pxl_quad_of(&in), pxl_all(edge[0]), pxl_all(edge[1])),
                         PXL_COLOR_CHANNELS);
}

static const struct pxl_param raise_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct raise_args, geometry), .required = true,
     .help = "The thickness of the edges at the sides, and at the top and bottom"},
    {"sunken", &pxl_boolean, offsetof(struct raise_args, sunken), .initial = "false",
     .help = "Light it from the bottom right"},
};

static const struct pxl_step raise_steps[] = {
    {"-raise", "W[xH]", .gives = {"geometry"}, .example = "-raise 2"},
    {"+raise", "W[xH]", .gives = {"geometry"}, .preset = PIXCL_NUMBER("sunken", 1),
     .help = "The same, as if the button were pressed", .example = "+raise 2"},
};

const struct pxl_op pxl_op_raise_edges = {
    .name = "raise_edges",
    .help = "Lighten and darken the picture's edges, to look like a button",
    .departures = "Alpha is left alone.",
    PXL_PARAMS(struct raise_args, raise_params),
    .lower = lower_raise,
    PXL_STEPS(raise_steps),
};

struct paint_args {
    double radius;
};

static pxl_picture lower_paint(struct pxl_builder *b, pxl_picture in, const void *given)
{
    static const struct pxl_stage *const stages[] = {&stage_commonest_of_9, &stage_commonest_of_25,
                                                     &stage_commonest_of_49};
    const struct paint_args *args = given;
    const int radius = (int)ceil(args->radius), side = 2 * radius + 1;
    struct pxl_tap taps[PXL_MAX_LANES];
    for (int i = 0; i < side * side; i++)
        taps[i] = (struct pxl_tap){i % side - radius, i / side - radius};
    in = pxl_straight(b, in);
    pxl_value place = pxl_point1(b, PXL_PLAIN(intensity_bin), PXL_VALUES(pxl_luma(b, &in)));
    pxl_window(b, (struct pxl_window){{stages[radius - 1]}, taps, side * side},
               pxl_clamped_border(pxl_bounds(&in)), &place, 1, &place);
    const struct pxl_gather gather = {PXL_CALL(window_sample, (float)radius), 1, .xx = 1, .yy = 1,
                                      .margin = radius};
    pxl_gather(b, gather, PXL_VALUES(pxl_x(b), pxl_y(b), place), pxl_bounds(&in), in.ch,
               in.ch[PXL_A].node ? 4 : 3, in.ch);
    return in;
}

static const struct pxl_param paint_params[] = {
    {"radius", &pxl_number, offsetof(struct paint_args, radius), .min = 0.01, .max = 3,
     .initial = "2", .help = "Pixels to each side"},
};

const struct pxl_op pxl_op_oil_paint = {
    .name = "oil_paint",
    .help = "Replace each pixel by one around it that has the commonest luma there",
    .departures = "The radius is at most 3.",
    PXL_PARAMS(struct paint_args, paint_params),
    .lower = lower_paint,
    .hides = true,
    PXL_STEP("-paint", "RADIUS", .gives = {"radius"}, .example = "-paint 1"),
};

struct spread_args {
    double radius;
    struct pxl_seed seed;
};

static pxl_picture lower_spread(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct spread_args *args = given;
    const int radius = (int)ceil(args->radius);
    uint64_t state = pxl_seed_bits(args->seed);
    pxl_value controls[6] = {pxl_x(b), pxl_y(b)};
    pxl_uniform_draws(b, &state, controls[0], controls[1], controls + 2);
    const struct pxl_gather gather = {PXL_CALL(spread_sample, (float)radius), 1, .xx = 1, .yy = 1,
                                      .margin = radius};
    pxl_gather(b, gather, controls, pxl_bounds(&in), in.ch, in.ch[PXL_A].node ? 4 : 3, in.ch);
    return in;
}

static const struct pxl_param spread_params[] = {
    {"radius", &pxl_number, offsetof(struct spread_args, radius), .max = 1e4, .initial = "3",
     .help = "The farthest that a pixel comes, across and down"},
    PXL_SEED_PARAM(struct spread_args),
};

const struct pxl_op pxl_op_spread = {
    .name = "spread",
    .help = "Replace each pixel by a random one near it",
    .departures =
        "Whole pixels are taken, where ImageMagick interpolates, and a seed picks others.",
    PXL_PARAMS(struct spread_args, spread_params),
    .lower = lower_spread,
    .hides = true,
    PXL_STEP("-spread", "RADIUS", .gives = {"radius"}, .example = "-seed 1 -spread 4"),
};

struct random_threshold_args {
    double low, high;
    unsigned channels;
    struct pxl_seed seed;
};

static pxl_picture lower_random_threshold(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct random_threshold_args *args = given;
    uint64_t state = pxl_seed_bits(args->seed);
    pxl_quad draws;
    pxl_uniform_draws(b, &state, pxl_x(b), pxl_y(b), draws.ch);
    in = pxl_straight(b, in);
    if (pxl_is_gray(&in))
        draws.ch[PXL_G] = draws.ch[PXL_B] = draws.ch[PXL_R];
    const pxl_quad v = pxl_quad_of(&in), black = pxl_flat(0), white = pxl_flat(1);
    pxl_quad out = pxl_where_above(b, draws, v, black, white);
    out = pxl_where_above(b, v, pxl_flat(args->high), white, out);
    out = pxl_where_above(b, v, pxl_flat(args->low), out, black);
    return pxl_with_quad(b, in, out, args->channels);
}

static void parse_random_threshold(struct pxl_step_args *args, const char *const *words)
{
    double levels[2];
    bool percent;
    if (!pxl_step_scan(args, words[0], levels, COUNT(levels), &percent))
        return;
    pxl_step_number(args, "low", levels[0] / pxl_full_scale(percent));
    pxl_step_number(args, "high", levels[1] / pxl_full_scale(percent));
}

static const struct pxl_param random_threshold_params[] = {
    {"low", &pxl_number, offsetof(struct random_threshold_args, low), .max = 1, .initial = "0",
     .help = "Values up to this share of full scale become 0"},
    {"high", &pxl_number, offsetof(struct random_threshold_args, high), .max = 1, .initial = "1",
     .help = "Values above this become 1"},
    PXL_CHANNELS_PARAM(struct random_threshold_args),
    PXL_SEED_PARAM(struct random_threshold_args),
};

const struct pxl_op pxl_op_random_threshold = {
    .name = "random_threshold",
    .help = "Dither to 0 and 1 at random, with each value as the chance of 1",
    .departures = "A seed gives other numbers.",
    PXL_PARAMS(struct random_threshold_args, random_threshold_params),
    .lower = lower_random_threshold,
    .hides = true,
    PXL_STEP("-random-threshold", "LOW[xHIGH][%]", .parse = parse_random_threshold,
             .example = "-seed 1 -random-threshold 10x90%"),
};
