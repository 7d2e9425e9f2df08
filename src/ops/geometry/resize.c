#include "ops/geometry/resize.h"

#include <math.h>

#include "ops/core/op.h"
#include "ops/geometry/shrink.h"

enum { LOPSIDED = 4 };

const struct pxl_keyword pxl_filters[] = {
    {"Auto", PXL_FILTER_AUTO},
    {"Point", PXL_FILTER_POINT},
    {"Box", PXL_FILTER_BOX},
    {"Triangle", PXL_FILTER_TRIANGLE},
    {"Hermite", PXL_FILTER_HERMITE},
    {"Catrom", PXL_FILTER_CATROM},
    {"Mitchell", PXL_FILTER_MITCHELL},
    {"Gaussian", PXL_FILTER_GAUSSIAN},
    {"Lanczos", PXL_FILTER_LANCZOS},
    {"Lanczos2", PXL_FILTER_LANCZOS2},
    {0},
};

/* From one end of each filter to the other, in pixels of the smaller picture. */
static const int filter_widths[] = {
    [PXL_FILTER_POINT] = 1,    [PXL_FILTER_BOX] = 1,     [PXL_FILTER_TRIANGLE] = 2,
    [PXL_FILTER_HERMITE] = 2,  [PXL_FILTER_CATROM] = 4,  [PXL_FILTER_MITCHELL] = 4,
    [PXL_FILTER_GAUSSIAN] = 4, [PXL_FILTER_LANCZOS] = 6, [PXL_FILTER_LANCZOS2] = 4,
};

/* Mitchell and Netravali's family. */
static double cubic(double t, double b, double c)
{
    if (t < 1)
        return ((12 - 9 * b - 6 * c) * t + 12 * b + 6 * c - 18) * t * t + 6 - 2 * b;
    return (((-b - 6 * c) * t + 6 * b + 30 * c) * t - 12 * b - 48 * c) * t + 8 * b + 24 * c;
}

static double sinc(double t)
{
    return t == floor(t) ? t == 0 : sin(M_PI * t) / (M_PI * t);
}

/* Up to a factor, at a distance within the filter's width. */
static double filter_weight(enum pxl_filter filter, double t)
{
    switch (filter) {
    case PXL_FILTER_TRIANGLE:
        return 1 - t;
    case PXL_FILTER_HERMITE:
        return cubic(t, 0, 0);
    case PXL_FILTER_CATROM:
        return cubic(t, 0, 0.5);
    case PXL_FILTER_MITCHELL:
        return cubic(t, 1.0 / 3, 1.0 / 3);
    case PXL_FILTER_GAUSSIAN:
        return exp(-2 * t * t);
    case PXL_FILTER_LANCZOS:
        return sinc(t) * sinc(t / 3);
    case PXL_FILTER_LANCZOS2:
        return sinc(t) * sinc(t / 2);
    default:
        return 1;
    }
}

/* One direction. Distances count in 1 / (2 * outputs) of an input pixel, so for a whole picture
 * they are integers under 2^53, and ties are decided exactly. */
struct axis {
    enum pxl_filter filter;
    int inputs, outputs, taps;
    double origin, length; /* of the span */
    double unit;           /* the distance that the filter takes as 1 */
};

/* The inputs from `low` up to `high` that an output takes. */
struct run {
    double center;
    int low, high;
};

static struct run run_of(const struct axis *axis, int output)
{
    const double m = axis->outputs, reach = axis->unit / 2 * filter_widths[axis->filter];
    const double center = (2.0 * output + 1) * axis->length + 2 * m * axis->origin;
    const double low = PXL_CLAMP(floor((center - reach + m) / (2 * m)), 0, axis->inputs - 1);
    const double high = PXL_CLAMP(floor((center + reach + m) / (2 * m)), low + 1, axis->inputs);
    return (struct run){center, (int)low, (int)fmin(high, low + axis->taps)};
}

static void weigh(const struct axis *axis, struct run run, double *exact, float *weights)
{
    const int count = run.high - run.low;
    double total = 0;
    for (int k = 0; k < count; k++) {
        const double offset = (2.0 * (run.low + k) + 1) * axis->outputs - run.center;
        total += exact[k] = filter_weight(axis->filter, fabs(offset) / axis->unit);
    }
    /* Beyond the picture's edge, the weights that are left may sum to nothing. */
    const int nearest = run.center < 0 ? 0 : count - 1;
    const bool beyond = run.center < 0 || run.center > 2.0 * axis->inputs * axis->outputs;
    for (int k = 0; k < count; k++)
        weights[k] = beyond || count == 1 ? (float)(k == nearest) : (float)(exact[k] / total);
}

/* After this many outputs, those away from the edges repeat their weights. */
static int period_of(const struct axis *axis)
{
    double a = axis->length, b = axis->outputs;
    if (a != floor(a))
        return axis->outputs;
    while (b > 0) {
        const double rest = fmod(a, b);
        a = b;
        b = rest;
    }
    return (int)(axis->outputs / a);
}

static struct pxl_runs runs_of(struct pxl_builder *b, struct axis axis)
{
    const bool copies = axis.origin == 0 && axis.length == axis.outputs &&
                        axis.inputs == axis.outputs && axis.filter != PXL_FILTER_MITCHELL &&
                        axis.filter != PXL_FILTER_GAUSSIAN;
    if (copies)
        return pxl_identity_runs(b, 0, axis.outputs);
    axis.unit = 2 * fmax(axis.filter == PXL_FILTER_POINT ? 0 : axis.length, axis.outputs);
    axis.taps =
        (int)fmin(ceil(axis.unit * filter_widths[axis.filter] / (2 * axis.outputs)), axis.inputs);

    const size_t taps = (size_t)axis.taps;
    int *starts = PXL_SCRATCH(b, int, axis.outputs);
    float *weights = PXL_SCRATCH(b, float, taps *(size_t)axis.outputs);
    double *exact = PXL_SCRATCH(b, double, taps);
    const int period = period_of(&axis);
    const int shift = (int)fmin(axis.length * period / axis.outputs, axis.inputs);
    const int last_start = axis.inputs - axis.taps;
    for (int i = 0; starts && weights && exact && i < axis.outputs; i++) {
        float *row = weights + taps * (size_t)i;
        if (i >= period && starts[i - period] > 0 && starts[i - period] + shift <= last_start) {
            starts[i] = starts[i - period] + shift;
            memcpy(row, row - taps * (size_t)period, taps * sizeof *row);
        } else {
            const struct run run = run_of(&axis, i);
            starts[i] = PXL_MIN(run.low, last_start);
            weigh(&axis, run, exact, row + (run.low - starts[i]));
        }
    }
    return (struct pxl_runs){0, axis.outputs, axis.taps, starts, weights};
}

static struct pxl_rect scaled_page(const pxl_picture *in, const pxl_picture *out)
{
    const double across = (double)out->width / in->width, down = (double)out->height / in->height;
    const double numbers[] = {across * pxl_rect_width(in->page), down * pxl_rect_height(in->page),
                              across * -in->page.x0, down * -in->page.y0};
    int whole[4];
    for (int i = 0; i < 4; i++)
        whole[i] = (int)floor(PXL_CLAMP(numbers[i], i < 2 ? 1 : -PXL_MAX_SIDE, PXL_MAX_SIDE) + 0.5);
    return pxl_rect_shift(pxl_rect_sized(whole[0], whole[1]), -whole[2], -whole[3]);
}

pxl_picture pxl_resize_span(struct pxl_builder *b, pxl_picture in, struct pxl_span span,
                            struct pxl_size size, enum pxl_filter filter)
{
    pxl_picture out = pxl_resized(b, in, size.width, size.height);
    out.reframing = in.reframing | PXL_SCALED;
    out.page_is_stored = in.page_is_stored;
    out.page = in.page_is_stored ? scaled_page(&in, &out) : out.page;
    if (pxl_failed(b) || pxl_is_flat(&in))
        return out;
    if (filter == PXL_FILTER_AUTO)
        filter = in.has_alpha || size.width * size.height > span.width * span.height
                     ? PXL_FILTER_MITCHELL
                     : PXL_FILTER_LANCZOS;
    struct pxl_resample resample = {
        runs_of(b, (struct axis){filter, in.width, out.width, .origin = span.x, span.width}),
        runs_of(b, (struct axis){filter, in.height, out.height, .origin = span.y, span.height}),
    };
    out = pxl_premultiplied(b, out);
    const int count = pxl_is_constant(out.ch[PXL_A], 1) ? 3 : 4;
    struct pxl_rect domain = pxl_bounds(&in);
    /* The primitive filters columns first, which is wasteful if most are then merged. */
    if (in.width > LOPSIDED * out.width && out.height > LOPSIDED * in.height) {
        pxl_resample(b, (struct pxl_resample){resample.x, pxl_identity_runs(b, 0, in.height)},
                     pxl_clamped_border(domain), out.ch, count, out.ch);
        resample.x = pxl_identity_runs(b, 0, out.width);
        domain.x1 = out.width;
    }
    pxl_shrink(b, resample, domain, out.ch, count, out.ch);
    return out;
}

pxl_picture pxl_resize(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                       enum pxl_filter filter)
{
    if (filter == PXL_FILTER_AUTO && size.width == in.width && size.height == in.height)
        return in.page_is_stored ? in : pxl_resized(b, in, in.width, in.height);
    return pxl_resize_span(b, in, (struct pxl_span){0, 0, in.width, in.height}, size, filter);
}

pxl_picture pxl_resize_to(struct pxl_builder *b, pxl_picture in,
                          const struct pxl_geometry *geometry, enum pxl_filter filter)
{
    if (geometry->has_zero)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a side of 0 has no pixels; leave it out, as in x480");
    return pxl_resize(b, in, pxl_geometry_fit(geometry, in.width, in.height), filter);
}

struct resize_args {
    struct pxl_geometry geometry;
    enum pxl_filter filter;
};

static pxl_picture lower_resize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct resize_args *args = given;
    if (!args->geometry.has_size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the geometry has no size, such as 640x480 or 50%%");
    return pxl_resize_to(b, in, &args->geometry, args->filter);
}

static const struct pxl_param resize_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct resize_args, geometry), .required = true,
     .help = "WxH fits inside that size, WxH^ covers it and WxH! is exact; W or xH gives one side, "
             "P%[xQ%] scales and A@ gives the area. With > it only shrinks, and with < it only "
             "enlarges"},
    PXL_FILTER_PARAM(struct resize_args),
};

const struct pxl_op pxl_op_resize = {
    .name = "resize",
    .help = "Resample to another size",
    .departures = "A percentage that rounds to 0 gives one pixel, where ImageMagick fails, and < "
                  "works after @. Palette and grey files get the same automatic filter as others, "
                  "not Mitchell. A page that -crop left is reset, and -channel is ignored.",
    PXL_PARAMS(struct resize_args, resize_params),
    .lower = lower_resize,
    PXL_STEP("-resize", "[W][xH][%][@][!|^][>|<]", .gives = {"geometry"}, .example = "-resize 50%"),
};
