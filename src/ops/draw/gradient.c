/* Pictures that go from one colour to another: along a line, outwards, or through clouds. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/core/quad.h"
#include "ops/draw/canvas.h"
#include "ops/draw/gradient.maths.h"

enum extent { MAXIMUM, MINIMUM, DIAGONAL, ELLIPSE };

struct gradient_args {
    struct pxl_rgba start, end;
    struct pxl_geometry size;
    struct pxl_numbers angle, vector, center, radii;
    enum pxl_gravity direction;
    enum extent extent;
    bool fractal;
    double seed;
};

/* Whether a list that may be left out was given. */
static bool has_numbers(struct pxl_builder *b, struct pxl_numbers list, int count, const char *name)
{
    if (list.count && list.count != count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%s has %d numbers, and needs %d", name, list.count,
                   count);
    return list.count == count;
}

/* 0 at (x, y), and 1 at `length` pixels from there in the direction of `radians`. */
static pxl_value along(struct pxl_builder *b, double x, double y, double radians, double length)
{
    const double per_pixel = 1 / fmax(length, 1e-6);
    return pxl_point1(b,
                      PXL_CALL(gradient_axis, (float)x, (float)y, (float)(cos(radians) * per_pixel),
                               (float)(sin(radians) * per_pixel)),
                      PXL_VALUES(pxl_x(b), pxl_y(b)));
}

static pxl_value between(struct pxl_builder *b, const double v[4])
{
    const double dx = v[2] - v[0], dy = v[3] - v[1];
    return along(b, v[0], v[1], atan2(dy, dx), hypot(dx, dy));
}

static pxl_value linear_share(struct pxl_builder *b, const struct gradient_args *args, double right,
                              double bottom)
{
    if (has_numbers(b, args->angle, 1, "angle")) {
        const double radians = (args->angle.values[0] - 90) * M_PI / 180;
        const double length = fabs(right * cos(radians)) + fabs(bottom * sin(radians));
        return along(b, (right - length * cos(radians)) / 2, (bottom - length * sin(radians)) / 2,
                     radians, length);
    }
    if (has_numbers(b, args->vector, 4, "vector"))
        return between(b, args->vector.values);
    const bool is_row = args->direction == PXL_SOUTH && bottom == 0;
    const int toward = (int)(is_row ? PXL_EAST : args->direction);
    const int column = toward % 3, row = toward / 3;
    const double x = right * column / 2, y = bottom * row / 2;
    return between(b, (const double[]){right - x, bottom - y, x, y});
}

static pxl_value radial_share(struct pxl_builder *b, const struct gradient_args *args, double right,
                              double bottom)
{
    const double middle[] = {right / 2, bottom / 2};
    const double radius = args->extent == DIAGONAL  ? hypot(right, bottom) / 2
                          : args->extent == MINIMUM ? fmin(right, bottom) / 2
                                                    : fmax(right, bottom) / 2;
    const double circle[] = {radius, radius};
    const double *center = has_numbers(b, args->center, 2, "center") ? args->center.values : middle;
    const double *radii = has_numbers(b, args->radii, 2, "radii") ? args->radii.values
                          : args->extent == ELLIPSE               ? middle
                                                                  : circle;
    const double radians =
        has_numbers(b, args->angle, 1, "angle") ? args->angle.values[0] * M_PI / 180 : 0;
    return pxl_point1(b, PXL_PLAIN(gradient_distance),
                      PXL_VALUES(along(b, center[0], center[1], radians, radii[0]),
                                 along(b, center[0], center[1], radians + M_PI_2, radii[1])));
}

/* The colours are mixed premultiplied, so one that is transparent tints nothing. */
static pxl_picture shaded(struct pxl_builder *b, pxl_picture canvas,
                          const struct gradient_args *args, pxl_value share)
{
    const pxl_picture start = pxl_premultiplied(b, pxl_filled(canvas, args->start));
    const pxl_picture end = pxl_premultiplied(b, pxl_filled(canvas, args->end));
    canvas.has_alpha = canvas.premultiplied = start.has_alpha || end.has_alpha;
    pxl_quad shares; /* a channel that does not change stays a constant */
    for (int c = PXL_R; c <= PXL_A; c++)
        shares.ch[c] = pxl_same_value(start.ch[c], end.ch[c]) ? pxl_constant(0) : share;
    const pxl_quad mixed =
        PXL_EACH(b, PXL_PLAIN(gradient_mix), shares, pxl_quad_of(&start), pxl_quad_of(&end));
    memcpy(canvas.ch, mixed.ch, sizeof canvas.ch);
    return canvas;
}

static pxl_picture lower_gradient(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct gradient_args *args = given;
    in = pxl_canvas(b, &args->size, PXL_U16);
    return shaded(b, in, args, linear_share(b, args, in.width - 1, in.height - 1));
}

static pxl_picture lower_radial_gradient(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct gradient_args *args = given;
    in = pxl_canvas(b, &args->size, PXL_U16);
    return shaded(b, in, args, radial_share(b, args, in.width - 1, in.height - 1));
}

/* Each octave's grid is half as wide as the last, down to single pixels. */
static pxl_picture lower_plasma(struct pxl_builder *b, pxl_picture in, const void *given)
{
    struct gradient_args args = *(const struct gradient_args *)given;
    args.direction = PXL_SOUTH;
    if (args.fractal)
        args.start = args.end = (struct pxl_rgba){{0.5f, 0.5f, 0.5f, 1}};
    pxl_picture out = pxl_straight(b, lower_gradient(b, in, &args));
    const uint64_t seed = (uint64_t)(int64_t)args.seed;
    uint32_t key = pxl_scramble((uint32_t)(seed >> 32)) + (uint32_t)seed;
    float height = args.fractal ? 0.4f : 0.2f;
    for (int cell = PXL_MAX(out.width, out.height) / 2 + 1; cell; cell /= 2) {
        key = pxl_scramble(key + 1);
        pxl_point(b, PXL_CALL(plasma_octave, key, 1 / (float)cell, height),
                  PXL_VALUES(pxl_x(b), pxl_y(b), out.ch[PXL_R], out.ch[PXL_G], out.ch[PXL_B]),
                  out.ch);
        height *= 0.7f;
    }
    return pxl_with_quad(b, out, pxl_clamped(b, pxl_quad_of(&out)), PXL_COLOR_CHANNELS);
}

/* "START-END", where a '-' within a colour's brackets is that colour's own. */
static void parse_colors(struct pxl_step_args *args, const char *const *words)
{
    const char *word = words[0];
    size_t length = 0;
    for (int depth = 0; word[length] && (depth || word[length] != '-'); length++)
        depth += (word[length] == '(') - (word[length] == ')');
    char *start = length ? PXL_SCRATCH(args->b, char, length + 1) : NULL;
    if (start)
        pxl_step_text(args, "start", memcpy(start, word, length));
    if (word[length])
        pxl_step_text(args, "end", word[length + 1] ? word + length + 1 : "white");
}

static void parse_plasma(struct pxl_step_args *args, const char *const *words)
{
    if (pxl_same_keyword(words[0], "fractal"))
        pxl_step_number(args, "fractal", 1);
    else
        parse_colors(args, words);
}

#define SHARED_PARAMS                                                                \
    {"start", &pxl_color, offsetof(struct gradient_args, start), .initial = "white", \
     .help = "The first colour"},                                                    \
        {"end", &pxl_color, offsetof(struct gradient_args, end), .initial = "black", \
         .help = "The last colour"},                                                 \
        PXL_SIZE_PARAM(struct gradient_args, "1x1", "WxH in pixels")

#define LIST_PARAM(name, about)                                                            \
    {                                                                                      \
#name, &pxl_list, offsetof(struct gradient_args, name),                            \
            .min = -1e9, .max = 1e9, .setting = "-define gradient:" #name, .help = (about) \
    }

static const struct pxl_param gradient_params[] = {
    SHARED_PARAMS,
    {"direction", &pxl_choice, offsetof(struct gradient_args, direction), .keywords = pxl_gravities,
     .initial = "South", .setting = "-define gradient:direction",
     .help = "The side or corner of the last colour"},
    LIST_PARAM(vector, "X1,Y1,X2,Y2: where the two colours lie, in place of a direction"),
    LIST_PARAM(angle, "Degrees clockwise from north, in place of a direction or a vector"),
};

const struct pxl_op pxl_op_gradient = {
    .name = "gradient",
    .help = "Replace the image with a new one, of 16 bits, that goes from one colour to another",
    PXL_PARAMS(struct gradient_args, gradient_params),
    .lower = lower_gradient,
    PXL_STEP("gradient:", "[START][-END]", .parse = parse_colors,
             .help = "An input that goes from one colour to another",
             .example = "-size 200x120 -define gradient:angle=60 gradient:navy-none -composite"),
};

static const struct pxl_keyword extents[] = {{"Maximum", MAXIMUM}, {"Circle", MAXIMUM},
                                             {"Minimum", MINIMUM}, {"Diagonal", DIAGONAL},
                                             {"Ellipse", ELLIPSE}, {0}};

static const struct pxl_param radial_gradient_params[] = {
    SHARED_PARAMS,
    {"extent", &pxl_choice, offsetof(struct gradient_args, extent), .keywords = extents,
     .initial = "Maximum", .setting = "-define gradient:extent",
     .help =
         "What the last colour touches: the far sides, the near ones, the corners or all sides"},
    LIST_PARAM(center, "X,Y of the first colour"),
    LIST_PARAM(radii, "X,Y: how far away the last colour is, in place of an extent"),
    LIST_PARAM(angle, "Degrees to turn the ellipse clockwise"),
};

const struct pxl_op pxl_op_radial_gradient = {
    .name = "radial_gradient",
    .help = "Replace the image with a new one, of 16 bits, that changes colour outwards",
    PXL_PARAMS(struct gradient_args, radial_gradient_params),
    .lower = lower_radial_gradient,
    PXL_STEP("radial-gradient:", "[START][-END]", .parse = parse_colors,
             .help = "An input that changes colour outwards",
             .example = "-size 120x120 radial-gradient:gold-none -gravity Center -composite"),
};

static const struct pxl_param plasma_params[] = {
    SHARED_PARAMS,
    {"fractal", &pxl_boolean, offsetof(struct gradient_args, fractal), .initial = "false",
     .help = "Use any colours, in place of the two"},
    {"seed", &pxl_number, offsetof(struct gradient_args, seed), .min = -1e15, .max = 1e15,
     .initial = "0", .setting = "-seed", .help = "Each whole number gives other clouds"},
};

const struct pxl_op pxl_op_plasma = {
    .name = "plasma",
    .help = "Replace the image with a new one, of 16 bits: a gradient under coloured clouds",
    .departures = "The clouds are other ones, and stay the same until -seed changes.",
    PXL_PARAMS(struct gradient_args, plasma_params),
    .lower = lower_plasma,
    PXL_STEP("plasma:", "[START][-END]|fractal", .parse = parse_plasma,
             .help = "An input of coloured clouds",
             .example = "-size 120x80 -seed 4 plasma:fractal -gravity Center -composite"),
};
