#include "ops/photo/named_kernel.h"

#include <math.h>
#include <stdlib.h>

#include "ops/core/gaussian.h"

enum name {
    DISK,
    RING,
    DIAMOND,
    SQUARE,
    OCTAGON,
    PLUS,
    CROSS, /* flat shapes */
    GAUSSIAN,
    DOG,
    LOG,
    UNITY,
    BINOMIAL,
    BLUR,
    RECTANGLE,
    LAPLACIAN,
    SOBEL,
    ROBERTS,
    PREWITT,
    COMPASS,
    KIRSCH /* which can be turned */
};

static const struct pxl_keyword names[] = {
    {"Disk", DISK},       {"Ring", RING},           {"Diamond", DIAMOND},
    {"Square", SQUARE},   {"Octagon", OCTAGON},     {"Plus", PLUS},
    {"Cross", CROSS},     {"Gaussian", GAUSSIAN},   {"DoG", DOG},
    {"LoG", LOG},         {"Unity", UNITY},         {"Binomial", BINOMIAL},
    {"Blur", BLUR},       {"Rectangle", RECTANGLE}, {"Laplacian", LAPLACIAN},
    {"Sobel", SOBEL},     {"Roberts", ROBERTS},     {"Prewitt", PREWITT},
    {"Compass", COMPASS}, {"Kirsch", KIRSCH},       {0}};

/* The centre of each 3x3 kernel, and then its ring, clockwise from the top left. */
static const double laplacians[][9] = {{8, -1, -1, -1, -1, -1, -1, -1, -1},
                                       {4, 0, -1, 0, -1, 0, -1, 0, -1},
                                       {4, -2, 1, -2, 1, -2, 1, -2, 1},
                                       {4, 1, -2, 1, -2, 1, -2, 1, -2}};
static const double slopes[][9] = {{0, 1, 0, -1, -2, -1, 0, 1, 2},
                                   {-1, 0, 0, 0, 0, 0, 0, 0, 1},
                                   {0, 1, 0, -1, -1, -1, 0, 1, 1},
                                   {-2, 1, 1, -1, -1, -1, 1, 1, 1},
                                   {0, 5, -3, -3, -3, -3, -3, 5, 5}};

/* The numbers after the colon are NaN where they were left out. */
struct request {
    enum name name;
    double numbers[4];
};

static double number_or(const struct request *request, int index, double fallback)
{
    return isnan(request->numbers[index]) ? fallback : request->numbers[index];
}

/* Zeroed weights for a centred kernel; NULL after a refusal. */
static double *new_kernel(struct pxl_builder *b, struct pxl_kernel *kernel, double width,
                          double height)
{
    if (!(width >= 1 && height >= 1))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a kernel of %gx%g has no weights", width, height);
    if (!pxl_check_weights(b, width * height))
        return NULL;
    double *weights = PXL_SCRATCH(b, double, width *height);
    *kernel = (struct pxl_kernel){(int)width, (int)height, ((int)width - 1) / 2,
                                  ((int)height - 1) / 2, weights};
    return weights;
}

static bool is_in_shape(enum name name, int u, int v, double radius, double hole)
{
    const int square = u * u + v * v, steps = abs(u) + abs(v), whole = (int)radius;
    switch (name) {
    case DISK:
    case RING:
        return square <= radius * radius && (name == DISK || square > hole * hole);
    case DIAMOND:
        return steps <= whole;
    case OCTAGON:
        return steps <= whole + whole / 2;
    case PLUS:
        return u == 0 || v == 0;
    case CROSS:
        return abs(u) == abs(v);
    default:
        return true;
    }
}

static void make_shape(struct pxl_builder *b, const struct request *request,
                       struct pxl_kernel *kernel)
{
    static const double radii[] = {[DISK] = 4.3,  [RING] = 2.5, [DIAMOND] = 1, [SQUARE] = 1,
                                   [OCTAGON] = 2, [PLUS] = 2,   [CROSS] = 2};
    const enum name name = request->name;
    const double first = request->numbers[0] >= 1 ? request->numbers[0] : radii[name];
    const double second =
        name != RING ? 0 : number_or(request, 1, isnan(request->numbers[0]) ? 3.5 : 0);
    const double radius = fmax(first, second), side = 2 * floor(radius) + 1;
    double *weights = new_kernel(b, kernel, side, side);
    for (int i = 0; weights && i < kernel->width * kernel->height; i++)
        if (is_in_shape(name, i % kernel->width - kernel->x, i / kernel->width - kernel->y, radius,
                        fmin(first, second)))
            weights[i] = number_or(request, name == RING ? 2 : 1, 1);
}

void pxl_balance_weights(double *weights, int count)
{
    double above = 0, below = 0;
    for (int i = 0; i < count; i++)
        *(weights[i] > 0 ? &above : &below) += fabs(weights[i]);
    for (int i = 0; i < count; i++)
        weights[i] /= fmax(weights[i] > 0 ? above : below, 1e-12);
}

/* A Gaussian in two dimensions, or without a sigma the middle pixel alone. */
static double bell(int square, double sigma)
{
    return sigma > 1e-6 ? exp(-square / (2 * sigma * sigma)) / (2 * M_PI * sigma * sigma)
                        : square == 0;
}

/* The radius that was given, or else enough for `sigma`. */
static double radius_for(struct pxl_builder *b, const struct request *request, double sigma,
                         int dimensions)
{
    if (sigma > PXL_MAX_SIGMA)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a sigma of %g is past the limit of %d", sigma,
                   PXL_MAX_SIGMA);
    return request->numbers[0] >= 1         ? floor(request->numbers[0])
           : sigma > 1e-6 && !pxl_failed(b) ? pxl_gaussian_radius(sigma, dimensions)
                                            : 1;
}

static void make_bell(struct pxl_builder *b, const struct request *request,
                      struct pxl_kernel *kernel)
{
    const double sigma = fabs(number_or(request, 1, 0));
    const double other = request->name == DOG ? fabs(number_or(request, 2, 0)) : 0;
    const double side = 2 * radius_for(b, request, fmax(sigma, other), 2) + 1;
    double *weights = new_kernel(b, kernel, side, side);
    const int count = weights ? kernel->width * kernel->height : 0;
    for (int i = 0; i < count; i++) {
        const int u = i % kernel->width - kernel->x, v = i / kernel->width - kernel->y,
                  square = u * u + v * v;
        weights[i] = bell(square, sigma) - (request->name == DOG ? bell(square, other) : 0);
        if (request->name == LOG && sigma > 1e-6)
            weights[i] *= 1 - square / (2 * sigma * sigma);
    }
    pxl_balance_weights(weights, count);
}

static void make_blur(struct pxl_builder *b, const struct request *request,
                      struct pxl_kernel *kernel)
{
    const double sigma = fmax(fabs(number_or(request, 1, 0)), 1e-6),
                 side = 2 * radius_for(b, request, sigma, 1) + 1;
    const bool upright = fabs(remainder(number_or(request, 2, 0), 180)) > 45;
    double *weights = new_kernel(b, kernel, upright ? 1 : side, upright ? side : 1);
    const struct pxl_axis axis =
        weights ? pxl_gaussian_axis(b, (int)side / 2, sigma, 3) : (struct pxl_axis){0};
    for (int i = 0; axis.weights && i < axis.taps; i++)
        weights[i] = axis.weights[i];
}

static void make_binomial(struct pxl_builder *b, const struct request *request,
                          struct pxl_kernel *kernel)
{
    const double side = 2 * fmax(floor(number_or(request, 0, 1)), 1) + 1;
    double *weights = new_kernel(b, kernel, side, side);
    const int n = weights ? kernel->width : 0;
    for (int i = 0; i < n * n; i++) {
        const int x = i % n;
        weights[i] = i == 0  ? 1
                     : i < n ? weights[i - 1] * (n - x) / x
                             : weights[x] * weights[i / n];
    }
}

static void make_rectangle(struct pxl_builder *b, const struct request *request,
                           struct pxl_kernel *kernel)
{
    const double width = floor(number_or(request, 0, number_or(request, 1, 3)));
    double *weights = new_kernel(b, kernel, width, floor(number_or(request, 1, width)));
    if (!weights)
        return;
    for (int i = 0; i < kernel->width * kernel->height; i++)
        weights[i] = 1;
    const double x = number_or(request, 2, kernel->x), y = number_or(request, 3, kernel->y);
    if (x < 0 || x >= kernel->width || y < 0 || y >= kernel->height)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the origin %+g%+g is outside the rectangle", x, y);
    kernel->x = pxl_failed(b) ? 0 : (int)x;
    kernel->y = pxl_failed(b) ? 0 : (int)y;
}

static void make_3x3(struct pxl_builder *b, const struct request *request,
                     struct pxl_kernel *kernel)
{
    static const int ring[] = {0, 1, 2, 5, 8, 7, 6, 3};
    const double number = number_or(request, 0, 0);
    const bool turns = request->name != LAPLACIAN;
    if (!turns && (number < 0 || number >= COUNT(laplacians)))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the Laplacians are 0 to %d", COUNT(laplacians) - 1);
    double *weights = new_kernel(b, kernel, 3, 3);
    if (!weights)
        return;
    const double *from = turns ? slopes[request->name - SOBEL] : laplacians[(int)number];
    const int eighths = turns ? (int)lround(remainder(number, 360) / 45) : 0;
    weights[4] = from[0];
    for (int i = 0; i < COUNT(ring); i++)
        weights[ring[pxl_floor_mod(i + eighths, COUNT(ring))]] = from[1 + i];
}

static void convert_named_kernel(struct pxl_builder *b, const struct pxl_param *param,
                                 const pixcl_arg *arg, void *field)
{
    const char *text =
        arg->type == PIXCL_ARG_TEXT && arg->pointer ? pxl_skip_spaces(arg->pointer) : "";
    if (*text < 'A' || *text == 'x' || pxl_starts_with(text, "nan")) {
        pxl_kernel.convert(b, param, arg, field);
        return;
    }
    char name[48];
    const size_t length = strcspn(text, ": ");
    pxl_format(name, sizeof name, "%.*s", (int)PXL_MIN(length, sizeof name), text);
    struct request request = {.numbers = {NAN, NAN, NAN, NAN}};
    pxl_choice.convert(b, &(struct pxl_param){.keywords = names},
                       &(pixcl_arg)PIXCL_TEXT(NULL, name), &request.name);
    if (text[length] && text[length + 1])
        pxl_step_scan(&(struct pxl_step_args){b}, text + length + 1, request.numbers,
                      COUNT(request.numbers), NULL);
    if (request.name == UNITY)
        request = (struct request){RECTANGLE, {1, 1, 0, 0}};
    if (request.name <= CROSS)
        make_shape(b, &request, field);
    else if (request.name <= LOG)
        make_bell(b, &request, field);
    else if (request.name >= LAPLACIAN)
        make_3x3(b, &request, field);
    else
        (request.name == BINOMIAL ? make_binomial
         : request.name == BLUR   ? make_blur
                                  : make_rectangle)(b, &request, field);
    pxl_check_kernel(b, field);
}

const struct pxl_type pxl_named_kernel = {"kernel", convert_named_kernel};
