#include "ops/geometry/distort.h"

#include <math.h>

#include "ops/core/op.h"
#include "ops/geometry/maps.maths.h"
#include "ops/geometry/page.h"

enum method {
    SRT,
    AFFINE,
    AFFINE_PROJECTION,
    PERSPECTIVE,
    PERSPECTIVE_PROJECTION,
    BARREL,
    BARREL_INVERSE,
    ARC,
    POLAR,
    DEPOLAR
};

struct distort_args {
    enum method method;
    struct pxl_numbers numbers;
    bool fit;
    struct pxl_sampling sampling;
    struct pxl_geometry viewport;
};

/* The part of the page that the result shows. */
struct view {
    struct pxl_position corner;
    struct pxl_size size;
};

struct bounds {
    struct pxl_position low, high;
};

#define NO_BOUNDS ((struct bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static void include(struct bounds *bounds, struct pxl_position p)
{
    bounds->low = (struct pxl_position){fmin(bounds->low.x, p.x), fmin(bounds->low.y, p.y)};
    bounds->high = (struct pxl_position){fmax(bounds->high.x, p.x), fmax(bounds->high.y, p.y)};
}

/* To fit, it has room for the soft edge too. Else it has the picture's size. A viewport overrides
 * either. */
static struct view view_of(const pxl_picture *in, const struct distort_args *args,
                           const struct bounds *fitted)
{
    struct view view = {.size = {in->width, in->height}};
    if (fitted) {
        const double edge = 0.5 - 1e-7; /* so that rounding errors add no pixel */
        view.corner =
            (struct pxl_position){floor(fitted->low.x - edge), floor(fitted->low.y - edge)};
        view.size = (struct pxl_size){ceil(fitted->high.x - view.corner.x + edge),
                                      ceil(fitted->high.y - view.corner.y + edge)};
    }
    const struct pxl_geometry *g = &args->viewport;
    if (g->has_size)
        view.size = pxl_geometry_lengths(g, in->width, in->height);
    if (g->has_offset)
        view.corner = (struct pxl_position){g->x, g->y};
    return view;
}

static pxl_picture in_view(pxl_picture out, const pxl_picture *in, struct view view)
{
    const struct pxl_rect page = pxl_scaled_page(in, &out);
    const int x = (int)PXL_CLAMP(view.corner.x, -PXL_MAX_SIDE, PXL_MAX_SIDE);
    const int y = (int)PXL_CLAMP(view.corner.y, -PXL_MAX_SIDE, PXL_MAX_SIDE);
    return pxl_on_page(out, pxl_rect_shift(page, -x - page.x0, -y - page.y0));
}

static struct pxl_position centre_on_page(const pxl_picture *in)
{
    return (struct pxl_position){in->width / 2.0 - in->page.x0, in->height / 2.0 - in->page.y0};
}

/* The page's position of the picture's corner, which counts only if the result is fitted. */
static struct pxl_position origin_of(const pxl_picture *in, const struct distort_args *args)
{
    return args->fit ? (struct pxl_position){-in->page.x0, -in->page.y0} : (struct pxl_position){0};
}

pxl_picture pxl_projected(struct pxl_builder *b, pxl_picture in, struct pxl_projection back,
                          double slant, struct pxl_size size, const struct pxl_sampling *sampling)
{
    back = pxl_projection_product(pxl_translation(-0.5, -0.5),
                                  pxl_projection_product(back, pxl_translation(0.5, 0.5)));
    double(*m)[3] = back.m;
    const double to_pixels = 1 / fmax(fmax(fabs(m[2][0]), fabs(m[2][1])), 1e-30);
    const struct pxl_warp warp = {PXL_CALL(projective_map, (float)m[0][0], (float)m[0][1],
                                           (float)m[0][2], (float)m[1][0], (float)m[1][1],
                                           (float)m[1][2], (float)m[2][0], (float)m[2][1],
                                           (float)m[2][2], (float)to_pixels),
                                  .slant = slant};
    return pxl_warped(b, in, warp, size, sampling);
}

static pxl_picture project(struct pxl_builder *b, pxl_picture in, const struct distort_args *args,
                           struct pxl_projection back)
{
    const struct pxl_position origin = origin_of(&in, args);
    back = pxl_projection_product(pxl_translation(-origin.x, -origin.y), back);
    const struct pxl_projection forward = pxl_projection_inverse(b, back);
    struct bounds bounds = NO_BOUNDS;
    for (int i = 0; i < 4; i++)
        include(&bounds, pxl_project(&forward, (struct pxl_position){i % 2 ? in.width : 0,
                                                                     i / 2 ? in.height : 0}));
    const struct view view = view_of(&in, args, args->fit ? &bounds : NULL);
    back = pxl_projection_product(back, pxl_translation(view.corner.x, view.corner.y));
    return in_view(pxl_projected(b, in, back, 0, view.size, &args->sampling), &in, view);
}

pxl_picture pxl_turned(struct pxl_builder *b, pxl_picture in, double degrees,
                       struct pxl_position centre, struct pxl_sampling sampling)
{
    sampling.beyond = PXL_VIRTUAL_BACKGROUND;
    return project(b, in, &(struct distort_args){.fit = true, .sampling = sampling},
                   pxl_turning_back(centre, (struct pxl_position){1, 1}, degrees, centre));
}

/* [X,Y] [SCALE|SCALE_X,SCALE_Y] ANGLE [NEW_X,NEW_Y] */
static struct pxl_projection srt_of(struct pxl_builder *b, const pxl_picture *in,
                                    struct pxl_numbers numbers)
{
    const double *v = numbers.values;
    const bool has_centre = numbers.count > 2, has_place = numbers.count > 5;
    const struct pxl_position centre =
        has_centre ? (struct pxl_position){v[0], v[1]} : centre_on_page(in);
    v += has_centre ? 2 : 0;
    const int scales = numbers.count - 2 * has_centre - 2 * has_place - 1;
    const struct pxl_position scale = {scales ? v[0] : 1, scales ? v[scales - 1] : 1};
    v += scales;
    if (!(fabs(scale.x) > 1e-9 && fabs(scale.y) > 1e-9))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the scale is 0");
    return pxl_turning_back(centre, scale, v[0],
                            has_place ? (struct pxl_position){v[1], v[2]} : centre);
}

static struct pxl_projection projection_of(struct pxl_builder *b, const pxl_picture *in,
                                           const struct distort_args *args)
{
    const double *v = args->numbers.values;
    if (args->method == SRT)
        return srt_of(b, in, args->numbers);
    if (args->method == AFFINE_PROJECTION)
        return pxl_projection_inverse(
            b, (struct pxl_projection){{{v[0], v[2], v[4]}, {v[1], v[3], v[5]}, {0, 0, 1}}});
    if (args->method == PERSPECTIVE_PROJECTION)
        return pxl_projection_inverse(
            b, (struct pxl_projection){{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], 1}}});
    return pxl_projection_fit(b, args->numbers, args->method == PERSPECTIVE);
}

static struct lens lens_of(const double *v, bool has_fourth)
{
    return (struct lens){(float)v[0], (float)v[1], (float)v[2],
                         (float)(has_fourth ? v[3] : 1 - v[0] - v[1] - v[2])};
}

/* A,B,C[,D] [AY,BY,CY,DY] [X,Y] */
static pxl_picture barrel(struct pxl_builder *b, pxl_picture in, const struct distort_args *args)
{
    const double *v = args->numbers.values;
    const int count = args->numbers.count;
    const struct pxl_position centre = count == 5 || count == 6 || count == 10
                                           ? (struct pxl_position){v[count - 2], v[count - 1]}
                                           : centre_on_page(&in);
    const struct view view = view_of(&in, args, NULL);
    const struct lens across = lens_of(v, count % 2 == 0);
    const struct pxl_warp warp = {
        PXL_CALL(barrel_map, (float)(centre.x - view.corner.x - 0.5),
                 (float)(centre.y - view.corner.y - 0.5), (float)(centre.x - 0.5),
                 (float)(centre.y - 0.5), 2.0f / (float)PXL_MIN(in.width, in.height), across,
                 count >= 8 ? lens_of(v + 4, true) : across, args->method == BARREL_INVERSE),
        .is_singular = args->method == BARREL_INVERSE};
    return in_view(pxl_warped(b, in, warp, view.size, &args->sampling), &in, view);
}

static double number_or(const struct distort_args *args, int index, double otherwise)
{
    return index < args->numbers.count ? args->numbers.values[index] : otherwise;
}

static struct pxl_position on_circle(double radius, double turns)
{
    return (struct pxl_position){radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns)};
}

/* ANGLE [TURN [TOP_RADIUS [BOTTOM_RADIUS]]], around the page's corner */
static pxl_picture arc(struct pxl_builder *b, pxl_picture in, const struct distort_args *args)
{
    const double span = args->numbers.values[0] / 360;
    const double middle = remainder(number_or(args, 1, 0) / 360 - 0.25, 1);
    const double natural = in.width / (2 * M_PI * span) + (in.height - 1) / 2.0;
    const double top = number_or(args, 2, natural);
    const double depth = top - number_or(args, 3, top - (in.height - 1) * top / natural);
    if (!(span > 1e-9 && top > 0 && fabs(depth) > 1e-9)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "an arc needs a positive angle, radius and thickness");
        return in;
    }
    struct bounds bounds = NO_BOUNDS;
    for (int i = 0; i < 4; i++)
        include(&bounds, on_circle(i % 2 ? top : top - depth, middle + (i / 2 ? span : -span) / 2));
    for (int i = 0; i < 4; i++) {
        const double quarter = (ceil(4 * (middle - span / 2)) + i) / 4;
        if (quarter < middle + span / 2)
            include(&bounds, on_circle(top, quarter));
    }
    const struct view view = view_of(&in, args, &bounds);
    const double across = in.width / span, down = in.height / depth;
    const struct pxl_warp warp = {PXL_CALL(polar_map, (float)(-view.corner.x - 0.5),
                                           (float)(-view.corner.y - 0.5), (float)middle,
                                           (float)across, (float)(in.width - 1) / 2, (float)-down,
                                           (float)(top * down - 0.5), (float)(across / (2 * M_PI))),
                                  .is_singular = true};
    return in_view(pxl_warped(b, in, warp, view.size, &args->sampling), &in, view);
}

/* A part of a ring. Its angles are in turns from straight down. */
struct ring {
    struct pxl_position centre;
    double outer, inner, first, span;
};

/* OUTER [INNER [X,Y [FROM,TO]]]. A radius of 0 reaches the nearest edge, and -1 the farthest
 * corner.
 */
static struct ring ring_of(struct pxl_builder *b, const pxl_picture *in,
                           const struct distort_args *args)
{
    const struct pxl_position middle = centre_on_page(in);
    struct ring ring = {{number_or(args, 2, middle.x), number_or(args, 3, middle.y)},
                        args->numbers.values[0],
                        number_or(args, 1, 0),
                        number_or(args, 4, -180) / 360};
    ring.span = number_or(args, 5, -180) / 360 - ring.first;
    ring.span = fabs(ring.span) > 1e-9 ? ring.span : 1;
    const double x = fabs(ring.centre.x - middle.x), y = fabs(ring.centre.y - middle.y);
    if (ring.outer == 0)
        ring.outer = fmin(fabs(in->width / 2.0 - x), fabs(in->height / 2.0 - y));
    if (ring.outer == -1)
        ring.outer = hypot(in->width / 2.0 + x, in->height / 2.0 + y);
    if (!(ring.inner >= 0 && ring.outer > ring.inner + 1e-9))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the outer radius must exceed the inner one");
    return ring;
}

static pxl_picture polar(struct pxl_builder *b, pxl_picture in, const struct distort_args *args)
{
    const struct ring ring = ring_of(b, &in, args);
    const struct pxl_position c =
        args->fit && args->numbers.count < 2 ? (struct pxl_position){0} : ring.centre;
    const struct bounds bounds = {{c.x - ring.outer, c.y - ring.outer},
                                  {c.x + ring.outer, c.y + ring.outer}};
    const struct view view = view_of(&in, args, args->fit ? &bounds : NULL);
    const double across = in.width / ring.span, down = in.height / (ring.outer - ring.inner);
    const struct pxl_warp warp = {
        PXL_CALL(polar_map, (float)(c.x - view.corner.x - 0.5), (float)(c.y - view.corner.y - 0.5),
                 (float)(0.25 - ring.first - ring.span / 2), (float)-across,
                 (float)(in.width - 1) / 2, (float)down, (float)(-ring.inner * down - 0.5),
                 (float)(across / (4 * M_PI * M_PI))),
        .is_singular = true};
    return in_view(pxl_warped(b, in, warp, view.size, &args->sampling), &in, view);
}

static pxl_picture depolar(struct pxl_builder *b, pxl_picture in, const struct distort_args *args)
{
    const struct ring ring = ring_of(b, &in, args);
    const double depth = ring.outer - ring.inner;
    const struct pxl_size size =
        args->fit ? (struct pxl_size){ceil(depth * ring.span * M_PI), ceil(depth)}
                  : (struct pxl_size){in.width, in.height};
    const struct pxl_position origin = origin_of(&in, args);
    const double across = ring.span / size.width, down = depth / size.height;
    const struct pxl_warp warp = {
        PXL_CALL(unrolled_map, (float)across, (float)(ring.first + across / 2), (float)down,
                 (float)(ring.inner + down / 2), (float)(ring.centre.x - origin.x - 0.5),
                 (float)(ring.centre.y - origin.y - 0.5)),
        .is_singular = true};
    if (args->viewport.has_size || args->viewport.has_offset)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "DePolar takes no viewport");
    return in_view(pxl_warped(b, in, warp, size, &args->sampling), &in, (struct view){0});
}

static void check_count(struct pxl_builder *b, const struct distort_args *args)
{
    static const struct {
        unsigned counts; /* a bit for each that it takes; none for any multiple of 4 */
        const char *syntax;
    } methods[] = {
        [SRT] = {0xfe, "[X,Y] [SCALE|SCALE_X,SCALE_Y] ANGLE [NEW_X,NEW_Y]"},
        [AFFINE] = {0, "X,Y NEW_X,NEW_Y ..."},
        [AFFINE_PROJECTION] = {1 << 6, "SX,RX,RY,SY,TX,TY"},
        [PERSPECTIVE] = {0, "X,Y NEW_X,NEW_Y ..."},
        [PERSPECTIVE_PROJECTION] = {1 << 8, "SX,RY,TX,RX,SY,TY,PX,PY"},
        [BARREL] = {0x578, "A,B,C[,D [AY,BY,CY,DY]] [X,Y]"},
        [BARREL_INVERSE] = {0x578, "A,B,C[,D [AY,BY,CY,DY]] [X,Y]"},
        [ARC] = {0x1e, "ANGLE [TURN [TOP_RADIUS [BOTTOM_RADIUS]]]"},
        [POLAR] = {0x56, "OUTER [INNER [X,Y [FROM,TO]]]"},
        [DEPOLAR] = {0x56, "OUTER [INNER [X,Y [FROM,TO]]]"},
    };
    const int count = args->numbers.count;
    const unsigned counts = methods[args->method].counts;
    if (counts ? count > 10 || !(counts >> count & 1) : count == 0 || count % 4)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%d numbers do not give %s", count,
                   methods[args->method].syntax);
}

static pxl_picture lower_distort(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct distort_args *args = given;
    check_count(b, args);
    if (pxl_failed(b))
        return in;
    switch (args->method) {
    case BARREL:
    case BARREL_INVERSE:
        return barrel(b, in, args);
    case ARC:
        return arc(b, in, args);
    case POLAR:
        return polar(b, in, args);
    case DEPOLAR:
        return depolar(b, in, args);
    default:
        return project(b, in, args, projection_of(b, &in, args));
    }
}

static const struct pxl_keyword methods[] = {
    {"SRT", SRT},
    {"ScaleRotateTranslate", SRT},
    {"Affine", AFFINE},
    {"AffineProjection", AFFINE_PROJECTION},
    {"Perspective", PERSPECTIVE},
    {"PerspectiveProjection", PERSPECTIVE_PROJECTION},
    {"Barrel", BARREL},
    {"BarrelInverse", BARREL_INVERSE},
    {"Arc", ARC},
    {"Polar", POLAR},
    {"DePolar", DEPOLAR},
    {0},
};

static const struct pxl_param distort_params[] = {
    {"method", &pxl_choice, offsetof(struct distort_args, method), .keywords = methods,
     .required = true, .help = "The kind of warp"},
    {"numbers", &pxl_list, offsetof(struct distort_args, numbers), .min = -1e8, .max = 1e8,
     .required = true,
     .help = "As in ImageMagick: for SRT, [X,Y] [SCALE] ANGLE [NEW_X,NEW_Y]; for Affine and "
             "Perspective, pairs of a point and where it goes; for Barrel, A,B,C[,D]"},
    {"fit", &pxl_boolean, offsetof(struct distort_args, fit), .initial = "false",
     .help = "Make the result just hold the picture, with an offset on the page"},
    PXL_SAMPLING_PARAMS(struct distort_args),
    {"virtual_pixel", &pxl_choice, offsetof(struct distort_args, sampling.beyond),
     .keywords = pxl_virtual_pixels, .initial = "Edge", .setting = "-virtual-pixel",
     .help = "What a distortion finds beyond the picture's edges"},
    PXL_MATTE_PARAM(offsetof(struct distort_args, sampling.matte)),
    {"viewport", &pxl_geometry, offsetof(struct distort_args, viewport), .initial = "",
     .setting = "-define distort:viewport", .help = "The part of the page that a distortion shows"},
    PXL_FILTER_DEFINES(offsetof(struct distort_args, sampling.filter)),
};

static const struct pxl_step distort_steps[] = {
    {"-distort", "METHOD 'NUMBERS'", 2, .gives = {"method", "numbers"},
     .example = "-distort Barrel 0.1,0,0"},
    {"+distort", "METHOD 'NUMBERS'", 2, .gives = {"method", "numbers"},
     .preset = PIXCL_NUMBER("fit", 1), .help = "The same, onto a canvas that just holds the result",
     .example = "-virtual-pixel White +distort Perspective "
                "'0,0 20,10  300,0 280,40  0,200 0,200  300,200 260,170'"},
};

const struct pxl_op pxl_op_distort = {
    .name = "distort",
    .help = "Warp the picture, averaging where it shrinks",
    .departures = "A filter that would span more than 64 pixels, or 32 in a warp with a horizon or "
                  "a pole, skips some. Only distortions obey -virtual-pixel. Arc and Polar are not "
                  "shifted by the picture's offset.",
    PXL_PARAMS(struct distort_args, distort_params),
    .lower = lower_distort,
    PXL_STEPS(distort_steps),
};
