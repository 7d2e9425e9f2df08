/* Convolution with the user's weights, and with ImageMagick's sharpening kernel. */
#include <math.h>

#include "ops/core/gaussian.h"
#include "ops/core/smooth.h"
#include "ops/photo/blur.maths.h"
#include "params/kernel.h"

enum method { CORRELATE, CONVOLVE };

struct convolve_args {
    enum method method;
    struct pxl_kernel kernel;
    unsigned channels;
};

static double total_of(const struct pxl_kernel *kernel)
{
    double total = 0;
    for (int i = 0; i < kernel->width * kernel->height; i++)
        total += kernel->weights[i];
    return total;
}

/* Devices differ on denormals. */
static float as_weight(double weight)
{
    return fabs(weight) < 1e-30 ? 0 : (float)weight;
}

static struct pxl_axis axis_of(struct pxl_builder *b, const double *weights, ptrdiff_t stride,
                               int taps, int origin, double scale)
{
    float *scaled = PXL_SCRATCH(b, float, taps);
    for (int i = 0; scaled && i < taps; i++)
        scaled[i] = as_weight(weights[i * stride] * scale);
    return (struct pxl_axis){taps, -origin, 1, scaled};
}

/* Finds the row and the column whose product the kernel is, to the precision of a float. */
static bool separate(struct pxl_builder *b, const struct pxl_kernel *kernel,
                     struct pxl_separable *filter)
{
    const int width = kernel->width, count = width * kernel->height;
    const double *weights = kernel->weights;
    int largest = 0;
    for (int i = 0; i < count; i++)
        largest = fabs(weights[i]) > fabs(weights[largest]) ? i : largest;
    const double pivot = weights[largest];
    if (as_weight(pivot) == 0)
        return false;

    const double *column = weights + largest % width, *row = weights + (largest - largest % width);
    double error = 0, size = 0, row_size = 0;
    for (int i = 0; i < count; i++) {
        error += fabs(weights[i] - row[i % width] * column[i - i % width] / pivot);
        size += fabs(weights[i]);
        row_size += i < width ? fabs(row[i]) : 0;
    }
    if (error > 0x1p-24 * size)
        return false;
    /* A lone tap is left as 1, and the two halves of an average are averages. */
    const double scale = kernel->height == 1 ? 1 : copysign(1 / row_size, pivot);
    *filter = (struct pxl_separable){
        axis_of(b, row, 1, width, kernel->x, scale),
        axis_of(b, column, width, kernel->height, kernel->y, 1 / (scale * pivot)), PXL_FOLD_SUM};
    return true;
}

static void sum_taps(struct pxl_builder *b, const struct pxl_kernel *kernel,
                     struct pxl_border border, pxl_value *values, int value_count)
{
    const int count = kernel->width * kernel->height;
    int zeros = 0;
    for (int i = 0; i < count; i++)
        zeros += as_weight(kernel->weights[i]) == 0;
    /* A full rectangle is so much faster a tap that a few zeros are best kept. */
    const bool sparse = 2 * zeros > count;

    struct pxl_tap *taps = PXL_SCRATCH(b, struct pxl_tap, count);
    int kept = 0;
    for (int i = 0; taps && i < count; i++)
        if (!sparse || as_weight(kernel->weights[i]) != 0)
            taps[kept++] =
                (struct pxl_tap){i % kernel->width - kernel->x, i / kernel->width - kernel->y,
                                 as_weight(kernel->weights[i])};
    if (taps) /* all zeros leave the first tap, of weight 0 */
        pxl_stencil(b, taps, PXL_MAX(kept, 1), border, values, value_count, values);
}

static pxl_picture correlated(struct pxl_builder *b, pxl_picture in,
                              const struct pxl_kernel *kernel, unsigned channels)
{
    if (!kernel->weights)
        return in;
    const bool averages = fabs(total_of(kernel) - 1) <= 1e-6;
    pxl_picture out = averages ? pxl_premultiplied(b, in) : pxl_straight(b, in);
    const int count = averages && out.ch[PXL_A].node ? 4 : 3;
    const struct pxl_border border = pxl_clamped_border(pxl_bounds(&in));
    struct pxl_separable filter;
    if (separate(b, kernel, &filter))
        pxl_separable(b, filter, border, out.ch, count, out.ch);
    else
        sum_taps(b, kernel, border, out.ch, count);
    return pxl_keep_channels(b, in, out, channels);
}

static pxl_picture lower_convolve(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct convolve_args *args = given;
    struct pxl_kernel kernel = args->kernel;
    const int count = kernel.width * kernel.height;
    const double total = total_of(&kernel);
    double *weights = PXL_SCRATCH(b, double, count);
    for (int i = 0; weights && i < count; i++)
        weights[i] = kernel.weights[i] / (fabs(total) > 1e-12 ? total : 1);
    kernel.weights = weights;
    return correlated(b, in, &kernel, args->channels);
}

static struct pxl_kernel half_turned(struct pxl_builder *b, struct pxl_kernel kernel)
{
    const int count = kernel.width * kernel.height;
    double *weights = PXL_SCRATCH(b, double, count);
    for (int i = 0; weights && i < count; i++)
        weights[i] = kernel.weights[count - 1 - i];
    return (struct pxl_kernel){kernel.width, kernel.height, kernel.width - 1 - kernel.x,
                               kernel.height - 1 - kernel.y, weights};
}

static pxl_picture lower_morphology(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct convolve_args *args = given;
    const struct pxl_kernel kernel =
        args->method == CONVOLVE ? half_turned(b, args->kernel) : args->kernel;
    return correlated(b, in, &kernel, args->channels);
}

struct sharpen_args {
    double radius, sigma;
    unsigned channels;
};

/* The kernel is a negative Gaussian with a peak at its centre: an unsharp mask of premultiplied
 * pixels, whose blur is separable. */
static pxl_picture lower_sharpen(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct sharpen_args *args = given;
    if (args->sigma == 0)
        return in;
    const int radius =
        args->radius > 0 ? (int)ceil(args->radius) : pxl_gaussian_radius(args->sigma, 2);
    double total = 0;
    for (int i = -radius; i <= radius; i++)
        total += pxl_gaussian(i, args->sigma);
    const double gain = total * total / (total * total + 1);

    const struct pxl_axis axis = pxl_gaussian_axis(b, radius, args->sigma, 1);
    const struct pxl_smooth filter = {axis, axis, pxl_clamped_border(pxl_bounds(&in)),
                                      pxl_bounds(&in), pxl_smooth_tolerance(in.depth)};
    pxl_picture out = pxl_premultiplied(b, in);
    const int count = out.ch[PXL_A].node ? 4 : 3;
    pxl_value soft[4], pairs[4][2];
    pxl_make_finite(b, out.ch, count, out.ch);
    pxl_smooth(b, filter, out.ch, count, soft);
    for (int c = 0; c < count; c++) {
        pairs[c][0] = out.ch[c];
        pairs[c][1] = soft[c];
    }
    pxl_point_each(b, PXL_CALL(unsharp, .gain = (float)gain), (const pxl_value *)pairs, count,
                   out.ch);
    return pxl_keep_channels(b, in, out, args->channels);
}

#define KERNEL_PARAM                                                                            \
    {                                                                                           \
        "kernel", &pxl_kernel, offsetof(struct convolve_args, kernel),                          \
            .required = true,                                                                   \
            .help = "At most 65536 weights, row by row; - and nan are 0. Without a size their " \
                    "count must be a square. The origin +X+Y is by default the centre"          \
    }

#define KERNEL_DEPARTURES                                                                          \
    "Weights that do not sum to 1 filter the straight colour and leave alpha alone, where "        \
    "ImageMagick makes an edge detector's result transparent. There are no named kernels, kernel " \
    "lists or iteration counts."

static const struct pxl_param convolve_params[] = {
    KERNEL_PARAM,
    PXL_CHANNELS_PARAM(struct convolve_args),
};

const struct pxl_op pxl_op_convolve = {
    .name = "convolve",
    .help = "Correlate with a kernel, divided by its sum unless that is 0",
    .departures = KERNEL_DEPARTURES,
    PXL_PARAMS(struct convolve_args, convolve_params),
    .lower = lower_convolve,
    .hides = true,
    PXL_STEP("-convolve", PXL_KERNEL_SYNTAX, .gives = {"kernel"},
             .example = "-convolve '3x3: 0,-1,0 -1,5,-1 0,-1,0'"),
};

static const struct pxl_keyword methods[] = {{"Convolve", CONVOLVE}, {"Correlate", CORRELATE}, {0}};

static const struct pxl_param morphology_params[] = {
    {"method", &pxl_choice, offsetof(struct convolve_args, method), .keywords = methods,
     .required = true, .help = "Convolve turns the kernel half round, and Correlate does not"},
    KERNEL_PARAM,
    PXL_CHANNELS_PARAM(struct convolve_args),
};

const struct pxl_op pxl_op_morphology = {
    .name = "morphology",
    .help = "Convolve or correlate with a kernel's weights as they are",
    .departures = KERNEL_DEPARTURES,
    PXL_PARAMS(struct convolve_args, morphology_params),
    .lower = lower_morphology,
    PXL_STEP("-morphology", "Convolve|Correlate " PXL_KERNEL_SYNTAX, .words = 2,
             .gives = {"method", "kernel"},
             .example = "-morphology Convolve '3x3: -2,-1,0 -1,1,1 0,1,2'"),
};

static const struct pxl_param sharpen_params[] = {
    PXL_GAUSSIAN_PARAMS(struct sharpen_args),
    PXL_CHANNELS_PARAM(struct sharpen_args),
};

const struct pxl_op pxl_op_sharpen = {
    .name = "sharpen",
    .help = "Sharpen with a negative Gaussian around each pixel",
    PXL_PARAMS(struct sharpen_args, sharpen_params),
    .lower = lower_sharpen,
    PXL_STEP("-sharpen", "RADIUS[xSIGMA]", .gives = {"radius", "sigma"}, .example = "-sharpen 0x2"),
};
