/* Convolution with the user's weights, and with ImageMagick's sharpening kernel. */
#include <math.h>

#include "ops/core/gaussian.h"
#include "ops/core/quad.h"
#include "ops/core/smooth.h"
#include "ops/photo/blur.maths.h"
#include "ops/photo/morphology.h"
#include "ops/photo/named_kernel.h"

struct convolve_args {
    enum pxl_morphology method;
    struct pxl_kernel kernel;
    int iterations;
    const char *scale, *bias;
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
    out.is_calculated |= !averages;
    return pxl_keep_channels(b, in, out, channels);
}

/* "FACTOR[!^][,CENTRE][%]": ! divides by the sum, and ^ balances the two signs. */
static struct pxl_kernel scaled(struct pxl_builder *b, struct pxl_kernel kernel, const char *scale)
{
    const int count = kernel.width * kernel.height;
    double *weights = PXL_SCRATCH(b, double, count), numbers[2] = {NAN, NAN};
    char *digits = PXL_SCRATCH(b, char, strlen(scale) + 1);
    if (!weights || !digits || !kernel.weights)
        return kernel;
    for (size_t from = 0, to = 0; scale[from]; from++)
        if (!strchr("!^", scale[from]))
            digits[to++] = scale[from];
    bool percent = false;
    if (*digits &&
        !pxl_step_scan(&(struct pxl_step_args){b}, digits, numbers, COUNT(numbers), &percent))
        pxl_error_prefix(&b->error, "convolve:scale");

    memcpy(weights, kernel.weights, (size_t)count * sizeof *weights);
    double total = total_of(&kernel), positive = 0;
    for (int i = 0; i < count; i++)
        positive += fmax(weights[i], 0);
    total = !strchr(scale, '!') ? 1 : fabs(total) > 1e-12 ? fabs(total) : fmax(positive, 1e-12);
    if (strchr(scale, '^'))
        pxl_balance_weights(weights, count);
    const double unit = percent ? 0.01 : 1;
    for (int i = 0; i < count; i++)
        weights[i] *= (isnan(numbers[0]) ? 1 : numbers[0] * unit) / total;
    weights[kernel.y * kernel.width + kernel.x] += isnan(numbers[1]) ? 0 : numbers[1] * unit;
    kernel.weights = weights;
    pxl_check_kernel(b, &kernel);
    return kernel;
}

/* As the settings convolve:scale and convolve:bias have it. */
static pxl_picture convolved(struct pxl_builder *b, pxl_picture in, struct pxl_kernel kernel,
                             const struct convolve_args *args)
{
    double bias = 0;
    bool percent = false;
    if (args->bias && !pxl_step_scan(&(struct pxl_step_args){b}, args->bias, &bias, 1, &percent))
        pxl_error_prefix(&b->error, "convolve:bias");
    kernel = args->scale ? scaled(b, kernel, args->scale) : kernel;
    in = correlated(b, in, &kernel, args->channels);
    if (bias == 0)
        return in;
    in = pxl_straight(b, in);
    const pxl_quad lifted =
        pxl_multiply_add(b, pxl_quad_of(&in), pxl_flat(1),
                         pxl_flat(PXL_CLAMP(bias / pxl_full_scale(percent), -1e9, 1e9)));
    return pxl_with_quad(b, in, lifted, args->channels & PXL_COLOR_CHANNELS);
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
    return convolved(b, in, kernel, args);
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
    if (args->iterations == 0)
        return in;
    if (args->method > PXL_CONVOLVE)
        return pxl_morphed(b, in, args->method, &args->kernel, args->iterations, args->channels);
    const struct pxl_kernel kernel =
        args->method == PXL_CONVOLVE ? half_turned(b, args->kernel) : args->kernel;
    for (int i = 0; i < args->iterations; i++)
        in = convolved(b, in, kernel, args);
    return in;
}

static void parse_morphology(struct pxl_step_args *args, const char *const *words)
{
    const size_t length = strcspn(words[0], ":");
    char *method = PXL_SCRATCH(args->b, char, length + 1);
    if (method)
        pxl_step_text(args, "method", memcpy(method, words[0], length));
    if (words[0][length])
        pxl_step_text(args, "iterations", words[0] + length + 1);
    pxl_step_text(args, "kernel", words[1]);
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

#define KERNEL_PARAM                                                                               \
    {                                                                                              \
        "kernel", &pxl_named_kernel, offsetof(struct convolve_args, kernel),                       \
            .required = true,                                                                      \
            .help = "At most 65536 weights, row by row; - and nan are 0. Without a size their "    \
                    "count must be a square. The origin +X+Y is by default the centre. Or a "      \
                    "name: Disk, Ring, Diamond, Square, "                                          \
                    "Octagon, Plus, Cross, Rectangle, Unity, Gaussian, Blur, DoG, LoG, Binomial, " \
                    "Laplacian, Sobel, Roberts, Prewitt, Compass or Kirsch"                        \
    }

#define SCALE_PARAMS                                                                              \
    {"scale", &pxl_string, offsetof(struct convolve_args, scale),                                 \
     .setting = "-define convolve:scale",                                                         \
     .help = "FACTOR[!^][,CENTRE][%]: multiply the weights, after ! has normalised their sum or " \
             "^ each sign's, and add to the origin's"},                                           \
    {                                                                                             \
        "bias", &pxl_string, offsetof(struct convolve_args, bias),                                \
            .setting = "-define convolve:bias",                                                   \
            .help = "What to add to each sum: a percentage, or out of 65535"                      \
    }

#define KERNEL_DEPARTURES                                                                   \
    "Weights that do not sum to 1 filter the straight colour and leave alpha alone, where " \
    "ImageMagick makes an edge detector's result transparent. There are no kernel lists."

static const struct pxl_param convolve_params[] = {
    KERNEL_PARAM,
    PXL_CHANNELS_PARAM(struct convolve_args),
    SCALE_PARAMS,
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

static const struct pxl_keyword methods[] = {{"Convolve", PXL_CONVOLVE},
                                             {"Correlate", PXL_CORRELATE},
                                             {"Erode", PXL_ERODE},
                                             {"Dilate", PXL_DILATE},
                                             {"Open", PXL_OPENING},
                                             {"Close", PXL_CLOSING},
                                             {"Smooth", PXL_SMOOTHING},
                                             {"EdgeIn", PXL_EDGE_IN},
                                             {"EdgeOut", PXL_EDGE_OUT},
                                             {"Edge", PXL_EDGES},
                                             {"TopHat", PXL_TOP_HAT},
                                             {"BottomHat", PXL_BOTTOM_HAT},
                                             {0}};

static const struct pxl_param morphology_params[] = {
    {"method", &pxl_choice, offsetof(struct convolve_args, method), .keywords = methods,
     .required = true,
     .help = "Convolve turns the kernel half round, and Correlate does not. The others take its "
             "weights above a half as a shape"},
    KERNEL_PARAM,
    PXL_CHANNELS_PARAM(struct convolve_args),
    {"iterations", &pxl_integer, offsetof(struct convolve_args, iterations), .max = 256,
     .initial = "1", .help = "How often each erosion, dilation or sum is done"},
    SCALE_PARAMS,
};

const struct pxl_op pxl_op_morphology = {
    .name = "morphology",
    .help = "Convolve with a kernel's weights as they are, or erode and dilate with its shape",
    .departures = KERNEL_DEPARTURES " The edges and hats change alpha only when -channel names it. "
                                    "There are no hit-and-miss, distance or intensity methods.",
    PXL_PARAMS(struct convolve_args, morphology_params),
    .lower = lower_morphology,
    .hides = true,
    PXL_STEP("-morphology", "METHOD[:ITERATIONS] " PXL_KERNEL_SYNTAX "|NAME[:NUMBERS]", .words = 2,
             .parse = parse_morphology,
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
