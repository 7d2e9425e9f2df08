/* The last bit of a weight can decide a sample, so precisions and the order of operations are
 * Pillow's. */
#include "ops/geometry/pillow_weights.h"

#include <math.h>

const struct pxl_keyword pxl_pillow_filters[] = {
    {"Nearest", PXL_PILLOW_NEAREST},
    {"Box", PXL_PILLOW_BOX},
    {"Bilinear", PXL_PILLOW_BILINEAR},
    {"Hamming", PXL_PILLOW_HAMMING},
    {"Bicubic", PXL_PILLOW_BICUBIC},
    {"Lanczos", PXL_PILLOW_LANCZOS},
    {"MKS2013", PXL_PILLOW_MKS2013},
    {"MKS2021", PXL_PILLOW_MKS2021},
    {0},
};

/* From each filter's middle to its end, in pixels of the smaller picture. */
static const double reaches[] = {
    [PXL_PILLOW_BOX] = 0.5,     [PXL_PILLOW_BILINEAR] = 1, [PXL_PILLOW_HAMMING] = 1,
    [PXL_PILLOW_BICUBIC] = 2,   [PXL_PILLOW_LANCZOS] = 3,  [PXL_PILLOW_MKS2013] = 2.5,
    [PXL_PILLOW_MKS2021] = 4.5,
};

static double sinc(double t)
{
    return t == 0 ? 1 : sin(t * M_PI) / (t * M_PI);
}

/* John Costella's Magic Kernel Sharp, in its two versions: a parabola between each two half pixels.
 */

static double sharp_2013(double t)
{
    return t < 0.5   ? 17.0 / 16 - 1.75 * (t * t)
           : t < 1.5 ? (1 - t) * (1.75 - t)
                     : -0.125 * ((t - 2.5) * (t - 2.5));
}

static double sharp_2021(double t)
{
    static const struct {
        double scale, roots[2];
    } lobes[] = {{35.0 / 36, {1, 239.0 / 140}}, {-1.0 / 6, {2, 65.0 / 24}}, {1.0 / 36, {3, 3.75}}};
    if (t < 0.5)
        return 577.0 / 576 - 239.0 / 144 * (t * t);
    if (t >= 3.5)
        return -1.0 / 288 * ((t - 4.5) * (t - 4.5));
    const int lobe = (t >= 1.5) + (t >= 2.5);
    return lobes[lobe].scale * (t - lobes[lobe].roots[0]) * (t - lobes[lobe].roots[1]);
}

static inline double weight_at(enum pxl_pillow_filter filter, double offset)
{
    const double t = fabs(offset);
    if (t >= reaches[filter])
        return filter == PXL_PILLOW_BOX       ? offset == 0.5
               : filter == PXL_PILLOW_LANCZOS ? (offset == -3) * sinc(3) * sinc(1)
                                              : 0;
    switch (filter) {
    case PXL_PILLOW_BILINEAR:
        return 1 - t;
    case PXL_PILLOW_HAMMING:
        return t == 0 ? 1 : sinc(t) * (0.54f + 0.46f * cos(t * M_PI));
    case PXL_PILLOW_BICUBIC:
        return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : (((t - 5) * t + 8) * t - 4) * -0.5;
    case PXL_PILLOW_LANCZOS:
        return sinc(t) * sinc(t / 3);
    case PXL_PILLOW_MKS2013:
        return sharp_2013(t);
    case PXL_PILLOW_MKS2021:
        return sharp_2021(t);
    default:
        return 1;
    }
}

/* The inputs from `low` to `high`, among `inputs`, become `outputs`. */
struct span {
    float low, high;
    int inputs, outputs;
};

static double step_of(struct span span)
{
    return (double)(span.high - span.low) / span.outputs;
}

static bool new_axis(struct pxl_builder *b, int length, int taps, struct pxl_pillow_axis *axis)
{
    int *numbers = pxl_scratch(b, (size_t)length, (1 + (size_t)taps) * sizeof(int));
    *axis = (struct pxl_pillow_axis){length, taps, numbers, numbers ? numbers + length : NULL};
    return numbers != NULL;
}

/* Positions are added up, with the errors that this brings. One beyond the picture gives black. */
static struct pxl_pillow_axis nearest_axis(struct pxl_builder *b, struct span span)
{
    struct pxl_pillow_axis axis;
    const double step = step_of(span);
    double position = span.low + step * 0.5;
    if (!new_axis(b, span.outputs, 1, &axis))
        return axis;
    for (int i = 0; i < span.outputs; i++) {
        axis.starts[i] = PXL_MIN((int)position, span.inputs - 1);
        axis.weights[i] = ((int)position < span.inputs) << PXL_PILLOW_BITS;
        position += step;
    }
    axis.copies = step == 1 && span.low == floorf(span.low);
    return axis;
}

struct run {
    double center;
    int first, count;
};

static struct run run_of(struct span span, double step, double reach, int output)
{
    const double center = span.low + (output + 0.5) * step;
    const int first = PXL_MAX((int)(center - reach + 0.5), 0);
    return (struct run){center, first, PXL_MIN((int)(center + reach + 0.5), span.inputs) - first};
}

static struct pxl_pillow_axis filtered_axis(struct pxl_builder *b, struct span span,
                                            enum pxl_pillow_filter filter)
{
    const double step = step_of(span), unit = fmax(step, 1), reach = reaches[filter] * unit,
                 per_unit = 1 / unit;
    int taps = 1;
    for (int i = 0; i < span.outputs; i++) {
        const int count = run_of(span, step, reach, i).count;
        taps = PXL_MAX(taps, count);
    }
    struct pxl_pillow_axis axis;
    double *exact = PXL_SCRATCH(b, double, taps);
    if (!new_axis(b, span.outputs, taps, &axis))
        return axis;
    for (int i = 0; i < span.outputs; i++) {
        const struct run run = run_of(span, step, reach, i);
        double total = 0;
        for (int k = 0; k < run.count; k++)
            total += exact[k] = weight_at(filter, (run.first + k - run.center + 0.5) * per_unit);
        axis.starts[i] = PXL_MIN(run.first, span.inputs - taps);
        int *weights = axis.weights + (ptrdiff_t)i * taps + (run.first - axis.starts[i]);
        for (int k = 0; k < run.count; k++) {
            const double scaled =
                (total != 0 ? exact[k] / total : exact[k]) * (1 << PXL_PILLOW_BITS);
            weights[k] = (int)(scaled + copysign(0.5, scaled));
        }
    }
    return axis;
}

static bool is_crop(struct span span)
{
    return span.low == floorf(span.low) && span.high - span.low == (float)span.outputs;
}

static struct pxl_pillow_axis axis_of(struct pxl_builder *b, struct span span,
                                      enum pxl_pillow_filter filter)
{
    const bool is_unchanged = span.inputs == span.outputs && is_crop(span);
    return filter == PXL_PILLOW_NEAREST || is_unchanged ? nearest_axis(b, span)
                                                        : filtered_axis(b, span, filter);
}

struct pxl_pillow_resize pxl_pillow_resize(struct pxl_builder *b, int width, int height,
                                           const double *box, int new_width, int new_height,
                                           enum pxl_pillow_filter filter)
{
    const double all[] = {0, 0, width, height};
    box = box ? box : all;
    const struct span x = {(float)box[0], (float)box[2], width, new_width},
                      y = {(float)box[1], (float)box[3], height, new_height};
    if (!(0 <= x.low && x.low < x.high && x.high <= (float)width && 0 <= y.low && y.low < y.high &&
          y.high <= (float)height))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the box (%g, %g, %g, %g) is empty, or not within %dx%d",
                   box[0], box[1], box[2], box[3], width, height);
    if (pxl_failed(b))
        return (struct pxl_pillow_resize){0};
    filter = is_crop(x) && is_crop(y) ? PXL_PILLOW_NEAREST : filter;
    return (struct pxl_pillow_resize){axis_of(b, x, filter), axis_of(b, y, filter),
                                      height - new_height > PXL_MAX(2 * (width - new_width), 0)};
}
