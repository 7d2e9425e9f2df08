#include "ops/geometry/distort.h"

#include <math.h>

#include "ops/core/op.h"
#include "ops/geometry/maps.maths.h"
#include "ops/geometry/polar.h"
#include "ops/geometry/resize.h"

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
    DEPOLAR,
    RESIZE
};

pxl_picture pxl_projected(struct pxl_builder *b, pxl_picture in, struct pxl_projection back,
                          double slant, struct pxl_size size, const struct pxl_sampling *sampling)
{
    back = pxl_projection_product(pxl_translation(-0.5, -0.5),
                                  pxl_projection_product(back, pxl_translation(0.5, 0.5)));
    double(*m)[3] = back.m;
    const double to_pixels = 1 / fmax(fmax(fabs(m[2][0]), fabs(m[2][1])), 1e-30);
    const struct projective_map map = {{(float)m[0][0], (float)m[0][1], (float)m[0][2],
                                        (float)m[1][0], (float)m[1][1], (float)m[1][2]},
                                       (float)m[2][0],
                                       (float)m[2][1],
                                       (float)m[2][2],
                                       (float)to_pixels};
    const bool is_affine = map.wx == 0 && map.wy == 0 && map.w0 == 1;
    const struct pxl_warp warp = {is_affine ? (struct pxl_call){&stage_affine_map, &map.over}
                                            : (struct pxl_call){&stage_projective_map, &map},
                                  .slant = slant};
    return pxl_warped(b, in, warp, size, sampling);
}

pxl_picture pxl_padded(struct pxl_builder *b, pxl_picture in, int margin,
                       struct pxl_sampling sampling)
{
    sampling.filter.name = PXL_FILTER_POINT;
    sampling.interpolation = PXL_INTERPOLATE_NEAREST;
    const struct pxl_size size = {in.width + 2.0 * margin, in.height + 2.0 * margin};
    return pxl_projected(b, in, pxl_translation(-margin, -margin), 0, size, &sampling);
}

static pxl_picture project(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args,
                           struct pxl_projection back)
{
    const struct pxl_position origin = pxl_source_origin(&in, args);
    back = pxl_projection_product(pxl_translation(-origin.x, -origin.y), back);
    const struct pxl_projection forward = pxl_projection_inverse(b, back);
    struct pxl_extremes bounds = PXL_NO_EXTREMES;
    for (int i = 0; i < 4; i++)
        pxl_include(&bounds, pxl_project(&forward, (struct pxl_position){i % 2 ? in.width : 0,
                                                                         i / 2 ? in.height : 0}));
    const struct pxl_viewport view = pxl_viewport_of(&in, args, args->fit ? &bounds : NULL);
    back = pxl_projection_product(back, pxl_translation(view.corner.x, view.corner.y));
    return pxl_in_viewport(pxl_projected(b, in, back, 0, view.size, &args->sampling), &in, view);
}

pxl_picture pxl_turned(struct pxl_builder *b, pxl_picture in, double degrees,
                       struct pxl_position centre, struct pxl_sampling sampling)
{
    sampling.beyond = PXL_VIRTUAL_BACKGROUND;
    return project(b, in, &(struct pxl_distortion){.fit = true, .sampling = sampling},
                   pxl_turning_back(centre, (struct pxl_position){1, 1}, degrees, centre));
}

/* [X,Y] [SCALE|SCALE_X,SCALE_Y] ANGLE [NEW_X,NEW_Y] */
static struct pxl_projection srt_of(struct pxl_builder *b, const pxl_picture *in,
                                    struct pxl_numbers numbers)
{
    const double *v = numbers.values;
    const bool has_centre = numbers.count > 2, has_place = numbers.count > 5;
    const struct pxl_position centre =
        has_centre ? (struct pxl_position){v[0], v[1]} : pxl_centre_on_page(in);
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
                                           const struct pxl_distortion *args)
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
static pxl_picture barrel(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args)
{
    const double *v = args->numbers.values;
    const int count = args->numbers.count;
    const struct pxl_position centre = count == 5 || count == 6 || count == 10
                                           ? (struct pxl_position){v[count - 2], v[count - 1]}
                                           : pxl_centre_on_page(&in);
    const struct pxl_viewport view = pxl_viewport_of(&in, args, NULL);
    const struct lens across = lens_of(v, count % 2 == 0);
    const struct pxl_warp warp = {
        PXL_CALL(barrel_map, (float)(centre.x - view.corner.x - 0.5),
                 (float)(centre.y - view.corner.y - 0.5), (float)(centre.x - 0.5),
                 (float)(centre.y - 0.5), 2.0f / (float)PXL_MIN(in.width, in.height), across,
                 count >= 8 ? lens_of(v + 4, true) : across, args->method == BARREL_INVERSE),
        .is_singular = args->method == BARREL_INVERSE};
    return pxl_in_viewport(pxl_warped(b, in, warp, view.size, &args->sampling), &in, view);
}

static pxl_picture resized(struct pxl_builder *b, pxl_picture in, const struct pxl_distortion *args)
{
    const struct pxl_size size = pxl_size_asked(b, &in, &args->size);
    if (!pxl_check_size(b, size.width, size.height))
        return in;
    struct pxl_sampling sampling = args->sampling;
    sampling.beyond = PXL_VIRTUAL_EDGE;
    const struct pxl_projection back = {
        {{in.width / size.width, 0, 0}, {0, in.height / size.height, 0}, {0, 0, 1}}};
    return pxl_projected(b, in, back, 0, size, &sampling);
}

static void check_count(struct pxl_builder *b, const struct pxl_distortion *args)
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
    const struct pxl_distortion *args = given;
    if (args->method == RESIZE)
        return resized(b, in, args);
    check_count(b, args);
    if (pxl_failed(b))
        return in;
    switch (args->method) {
    case BARREL:
    case BARREL_INVERSE:
        return barrel(b, in, args);
    case ARC:
        return pxl_arc(b, in, args);
    case POLAR:
        return pxl_polar(b, in, args);
    case DEPOLAR:
        return pxl_depolar(b, in, args);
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
    {"Resize", RESIZE},
    {0},
};

static const struct pxl_param distort_params[] = {
    {"method", &pxl_choice, offsetof(struct pxl_distortion, method), .keywords = methods,
     .required = true, .help = "The kind of warp"},
    {"numbers", &pxl_list, offsetof(struct pxl_distortion, numbers), .min = -1e8, .max = 1e8,
     .help = "As in ImageMagick: for SRT, [X,Y] [SCALE] ANGLE [NEW_X,NEW_Y]; for Affine and "
             "Perspective, pairs of a point and where it goes; for Barrel, A,B,C[,D]"},
    {"fit", &pxl_boolean, offsetof(struct pxl_distortion, fit), .initial = "false",
     .help = "Make the result just hold the picture, with an offset on the page"},
    PXL_SAMPLING_PARAMS(struct pxl_distortion),
    PXL_VIRTUAL_PIXEL_PARAM(struct pxl_distortion),
    PXL_MATTE_PARAM(offsetof(struct pxl_distortion, sampling.matte)),
    {"viewport", &pxl_geometry, offsetof(struct pxl_distortion, viewport), .initial = "",
     .setting = "-define distort:viewport", .help = "The part of the page that a distortion shows"},
    PXL_FILTER_DEFINES(offsetof(struct pxl_distortion, sampling.filter)),
    {"size", &pxl_geometry, offsetof(struct pxl_distortion, size), .initial = "",
     .help = "For Resize, in place of the numbers: a geometry, as for -resize"},
};

static void parse_distort(struct pxl_step_args *args, const char *const *words)
{
    pxl_step_text(args, "method", words[0]);
    pxl_step_text(args, pxl_same_keyword(words[0], "Resize") ? "size" : "numbers", words[1]);
}

static void parse_interpolative_resize(struct pxl_step_args *args, const char *const *words)
{
    parse_distort(args, (const char *[]){"Resize", words[0]});
    pxl_step_text(args, "filter", "Point");
}

static const struct pxl_step distort_steps[] = {
    {"-distort", "METHOD 'NUMBERS'", 2, .parse = parse_distort,
     .example = "-distort Barrel 0.1,0,0"},
    {"+distort", "METHOD 'NUMBERS'", 2, .parse = parse_distort, .preset = PIXCL_NUMBER("fit", 1),
     .help = "The same, onto a canvas that just holds the result",
     .example = "-virtual-pixel White +distort Perspective "
                "'0,0 20,10  300,0 280,40  0,200 0,200  300,200 260,170'"},
    {"-interpolative-resize", PXL_RESIZE_SYNTAX, .parse = parse_interpolative_resize,
     .help = "Resize by -interpolate, with no averaging", .example = "-interpolative-resize 150%"},
};

const struct pxl_op pxl_op_distort = {
    .name = "distort",
    .help = "Warp the picture, averaging where it shrinks",
    .departures = "A filter that would span more than 64 pixels, or 32 in a warp with a horizon or "
                  "a pole, skips some. Only distortions, -blur and -gaussian-blur obey "
                  "-virtual-pixel. Arc and Polar are not "
                  "shifted by the picture's offset.",
    PXL_PARAMS(struct pxl_distortion, distort_params),
    .lower = lower_distort,
    PXL_STEPS(distort_steps),
};
