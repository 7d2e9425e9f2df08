#include "ops/geometry/resize.h"

#include <math.h>

#include "graph/tags.h"
#include "ops/core/op.h"
#include "ops/geometry/page.h"
#include "ops/geometry/shrink.h"

enum { LOPSIDED = 4 };

/* One direction. Distances count in 1 / (2 * outputs) of an input pixel, so for a whole picture
 * they are integers under 2^53, and ties are decided exactly. */
struct axis {
    const struct pxl_curve *curve;
    int inputs, outputs, taps;
    double origin, length; /* of the span */
    double unit;           /* the distance that the filter takes as 1 */
    double reach;          /* and that at which it ends */
};

/* The inputs from `low` up to `high` that an output takes. */
struct run {
    double center;
    int low, high;
};

static struct run run_of(const struct axis *axis, int output)
{
    const double m = axis->outputs, reach = axis->reach;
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
        total += exact[k] = pxl_curve_weight(axis->curve, fabs(offset) / axis->unit);
    }
    /* Beyond the picture's edge, or in a narrowed filter, the weights may sum to nothing. */
    const double pixel = floor(run.center / (2.0 * axis->outputs));
    const int nearest = (int)PXL_CLAMP(pixel - run.low, 0, count - 1);
    const bool beyond =
        run.center < 0 || run.center > 2.0 * axis->inputs * axis->outputs || fabs(total) < 1e-9;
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

/* Whether it leaves pixels as they are at their own size. */
static bool interpolates(const struct pxl_curve *curve)
{
    for (int distance = 1; distance <= curve->support * curve->blur; distance++)
        if (fabs(pxl_curve_weight(curve, distance)) > 1e-12)
            return false;
    return true;
}

static struct pxl_runs runs_of(struct pxl_builder *b, struct axis axis)
{
    const struct pxl_curve *curve = axis.curve;
    if (axis.origin == 0 && axis.length == axis.outputs && axis.inputs == axis.outputs &&
        interpolates(curve))
        return pxl_identity_runs(b, 0, axis.outputs);
    axis.unit = 2 * fmax(curve->weighting == PXL_FILTER_POINT ? 0 : axis.length, axis.outputs);
    axis.reach = fmax(axis.unit * curve->support * curve->blur, axis.outputs);
    axis.taps = (int)fmin(ceil(axis.reach / axis.outputs), axis.inputs);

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

pxl_picture pxl_filtered(struct pxl_builder *b, struct pxl_rect domain, pxl_picture out,
                         struct pxl_resample resample)
{
    out = pxl_premultiplied(b, out);
    const int count = pxl_is_constant(out.ch[PXL_A], 1) ? 3 : 4;
    /* The primitive filters columns first, which is wasteful if most are then merged. */
    if (domain.x1 > LOPSIDED * out.width && out.height > LOPSIDED * domain.y1) {
        pxl_resample(b, (struct pxl_resample){resample.x, pxl_identity_runs(b, 0, domain.y1)},
                     pxl_clamped_border(domain), out.ch, count, out.ch);
        resample.x = pxl_identity_runs(b, 0, out.width);
        domain.x1 = out.width;
    }
    pxl_shrink(b, resample, domain, out.ch, count, out.ch);
    return out;
}

/* Whether ImageMagick would hold the pixels as indices into a palette. It also reads 8-bit grey PNG
 * and JPEG so, and keeps them so while they are only moved. */
static bool is_indexed(const pxl_picture *picture)
{
    const struct pxl_tags *tags = pxl_tags_of(picture);
    const struct pxl_layout layout = pxl_format_layout(pxl_exact_format(picture));
    const bool indexes_gray =
        tags->format && (strcmp(tags->format, "png") == 0 || pxl_starts_with(tags->format, "jp"));
    return !tags->timing.is_whole && layout.sample == PXL_U8 &&
           (tags->paletted || (indexes_gray && layout.channels == 1));
}

pxl_picture pxl_resize_span_with(struct pxl_builder *b, pxl_picture in, struct pxl_span span,
                                 struct pxl_size size, struct pxl_filter_choice filter)
{
    const pxl_picture out = pxl_stretched(b, in, size);
    if (pxl_failed(b) || pxl_is_flat(&in))
        return out;
    const bool rings = in.has_alpha || in.was_flattened || is_indexed(&in) ||
                       size.width * size.height > span.width * span.height;
    const struct pxl_curve curve =
        pxl_curve_of(&filter, rings ? PXL_FILTER_MITCHELL : PXL_FILTER_LANCZOS, false);
    const struct pxl_resample resample = {
        runs_of(b, (struct axis){&curve, in.width, out.width, .origin = span.x, span.width}),
        runs_of(b, (struct axis){&curve, in.height, out.height, .origin = span.y, span.height}),
    };
    return pxl_filtered(b, pxl_bounds(&in), out, resample);
}

pxl_picture pxl_resize_span(struct pxl_builder *b, pxl_picture in, struct pxl_span span,
                            struct pxl_size size, enum pxl_filter filter)
{
    return pxl_resize_span_with(b, in, span, size, (struct pxl_filter_choice){filter});
}

pxl_picture pxl_resize_with(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                            struct pxl_filter_choice filter)
{
    if (filter.name == PXL_FILTER_AUTO && size.width == in.width && size.height == in.height)
        return in.page_is_stored ? in : pxl_resized(b, in, in.width, in.height);
    return pxl_resize_span_with(b, in, (struct pxl_span){0, 0, in.width, in.height}, size, filter);
}

pxl_picture pxl_resize(struct pxl_builder *b, pxl_picture in, struct pxl_size size,
                       enum pxl_filter filter)
{
    return pxl_resize_with(b, in, size, (struct pxl_filter_choice){filter});
}

struct pxl_size pxl_size_asked(struct pxl_builder *b, const pxl_picture *in,
                               const struct pxl_geometry *geometry)
{
    if (!geometry->has_size)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the geometry has no size, such as 640x480 or 50%%");
    if (geometry->has_zero)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a side of 0 has no pixels; leave it out, as in x480");
    return pxl_geometry_fit(geometry, in->width, in->height);
}

pxl_picture pxl_resize_to(struct pxl_builder *b, pxl_picture in,
                          const struct pxl_geometry *geometry, enum pxl_filter filter)
{
    return pxl_resize(b, in, pxl_size_asked(b, &in, geometry), filter);
}

struct resize_args {
    struct pxl_geometry geometry;
    struct pxl_filter_choice filter;
};

static pxl_picture lower_resize(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct resize_args *args = given;
    return pxl_resize_with(b, in, pxl_size_asked(b, &in, &args->geometry), args->filter);
}

static const struct pxl_param resize_params[] = {
    {"geometry", &pxl_geometry, offsetof(struct resize_args, geometry), .required = true,
     .help = "WxH fits inside that size, WxH^ covers it and WxH! is exact; W or xH gives one side, "
             "P%[xQ%] scales and A@ gives the area. With > it only shrinks, and with < it only "
             "enlarges"},
    PXL_FILTER_PARAM(struct resize_args),
    PXL_FILTER_DEFINES(offsetof(struct resize_args, filter)),
};

const struct pxl_op pxl_op_resize = {
    .name = "resize",
    .help = "Resample to another size",
    .departures = "A percentage that rounds to 0 gives one pixel, where ImageMagick fails, and < "
                  "works after @. A picture loses its palette at any step that changes its "
                  "colours. -channel is ignored. In pixcl's own commands, the page of a cropped "
                  "region is reset.",
    PXL_PARAMS(struct resize_args, resize_params),
    .lower = lower_resize,
    PXL_STEP("-resize", PXL_RESIZE_SYNTAX, .gives = {"geometry"}, .example = "-resize 50%"),
};

static pxl_picture lower_resample(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const double usual_dpi = 72;
    const struct resize_args *args = given;
    const struct pxl_geometry *g = &args->geometry;
    if (!(g->width > 0) || g->has_zero || g->percent || g->area || g->ratio)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "expected dots an inch, such as 300 or 300x150");
    const double across = g->width, down = g->height > 0 ? g->height : g->width;

    struct pxl_tags tags = *pxl_tags_of(&in);
    const bool transposed = in.reframing & PXL_TRANSPOSED;
    double *x_dpi = transposed ? &tags.y_dpi : &tags.x_dpi;
    double *y_dpi = transposed ? &tags.x_dpi : &tags.y_dpi;
    const struct pxl_size size = {
        fmax(floor(in.width * across / (*x_dpi > 0 ? *x_dpi : usual_dpi) + 0.5), 1),
        fmax(floor(in.height * down / (*y_dpi > 0 ? *y_dpi : usual_dpi) + 0.5), 1)};
    pxl_tags_set_density(&tags, transposed ? down : across, transposed ? across : down,
                         PXL_PER_INCH);
    return pxl_tagged(b, pxl_resize_with(b, in, size, args->filter), &tags);
}

static const struct pxl_param resample_params[] = {
    {"density", &pxl_geometry, offsetof(struct resize_args, geometry), .required = true,
     .help = "Dots an inch, as X[xY]. A picture that has no density is taken to have 72"},
    PXL_FILTER_PARAM(struct resize_args),
    PXL_FILTER_DEFINES(offsetof(struct resize_args, filter)),
};

const struct pxl_op pxl_op_resample = {
    .name = "resample",
    .help = "Resize to another density, so that it prints at the same size",
    .departures = "The density is always by the inch, whatever unit the file used.",
    PXL_PARAMS(struct resize_args, resample_params),
    .lower = lower_resample,
    PXL_STEP("-resample", "X[xY]", .gives = {"density"}, .example = "-resample 48"),
};
