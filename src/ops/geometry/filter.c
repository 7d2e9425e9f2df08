#include "ops/geometry/filter.h"

#include <math.h>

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
    {"LanczosSharp", PXL_FILTER_LANCZOS_SHARP},
    {"Lanczos2Sharp", PXL_FILTER_LANCZOS2_SHARP},
    {"LanczosRadius", PXL_FILTER_LANCZOS_RADIUS},
    {"Robidoux", PXL_FILTER_ROBIDOUX},
    {"RobidouxSharp", PXL_FILTER_ROBIDOUX_SHARP},
    {"Spline", PXL_FILTER_SPLINE},
    {"Cubic", PXL_FILTER_SPLINE},
    {"Quadratic", PXL_FILTER_QUADRATIC},
    {"Lagrange", PXL_FILTER_LAGRANGE},
    {"MagicKernelSharp2013", PXL_FILTER_MAGIC_2013},
    {"MagicKernelSharp2021", PXL_FILTER_MAGIC_2021},
    {"Sinc", PXL_FILTER_SINC},
    {"SincFast", PXL_FILTER_SINC},
    {"Jinc", PXL_FILTER_JINC},
    {"Bessel", PXL_FILTER_JINC},
    {"Bartlett", PXL_FILTER_BARTLETT},
    {"Blackman", PXL_FILTER_BLACKMAN},
    {"Bohman", PXL_FILTER_BOHMAN},
    {"Cosine", PXL_FILTER_COSINE},
    {"Hamming", PXL_FILTER_HAMMING},
    {"Hann", PXL_FILTER_HANN},
    {"Hanning", PXL_FILTER_HANN},
    {"Kaiser", PXL_FILTER_KAISER},
    {"Parzen", PXL_FILTER_PARZEN},
    {"Welch", PXL_FILTER_WELCH},
    {"Welsh", PXL_FILTER_WELCH},
    {"Undefined", PXL_FILTER_AUTO},
    {0},
};

/* Mitchell and Netravali's family, times 6. */
static double cubic(const struct pxl_curve *curve, double t)
{
    const double b = curve->b, c = curve->c;
    if (t < 1)
        return ((12 - 9 * b - 6 * c) * t + 12 * b + 6 * c - 18) * t * t + 6 - 2 * b;
    return t > 2 ? 0
                 : (((-b - 6 * c) * t + 6 * b + 30 * c) * t - 12 * b - 48 * c) * t + 8 * b + 24 * c;
}

static double sinc(double t)
{
    return t == floor(t) ? t == 0 : sin(M_PI * t) / (M_PI * t);
}

static double quadratic(double t)
{
    t = fabs(t);
    return t < 0.5 ? 0.75 - t * t : t < 1.5 ? (t - 1.5) * (t - 1.5) / 2 : 0;
}

/* The polynomial through as many pixels as the support spans. */
static double lagrange(double support, double t)
{
    const int order = (int)(2 * support), nearest = (int)(support + t);
    double weight = 1;
    for (int i = 0; i < order; i++)
        weight *= i == nearest ? 1 : (nearest - i - t) / (nearest - i);
    return weight;
}

/* Costella's filters: the quadratic, sharpened by symmetric taps a pixel apart. */
static double magic(double t, const double *taps, int count)
{
    double weight = 0;
    for (int i = 1 - count; i < count; i++)
        weight += taps[i < 0 ? -i : i] * quadratic(t - i);
    return weight;
}

/* The modified Bessel function I0, by its series. */
static double kaiser(double t)
{
    const double beta = 6.5, square = beta * beta * fmax(1 - t * t, 0) / 4;
    double sum = 1, term = 1;
    for (int k = 1; k < 20; k++)
        sum += term *= square / (k * k);
    return sum;
}

/* The zero of Jinc that ends a lobe: McMahon's expansion, and then Newton's method. */
static double jinc_zero(int lobe)
{
    double x = (lobe + 0.25) * M_PI;
    x -= 3 / (8 * x);
    for (int i = 0; i < 3; i++)
        x -= j1(x) / (j0(x) - j1(x) / x);
    return x / M_PI;
}

#define FIRST_JINC_ZERO 1.2196698912665045

static const struct description {
    enum { PLAIN, CUBIC, WINDOW, LOBED } kind; /* the last two taper a Sinc; LOBED is one itself */
    double support;
    double extent; /* of the part that serves as a window, if not 1 */
    double b, c, blur;
} descriptions[] = {
    [PXL_FILTER_POINT] = {PLAIN, 0.5},
    [PXL_FILTER_BOX] = {PLAIN, 0.5},
    [PXL_FILTER_TRIANGLE] = {PLAIN, 1},
    [PXL_FILTER_HERMITE] = {CUBIC, 1},
    [PXL_FILTER_CATROM] = {CUBIC, 2, 1, 0, 0.5},
    [PXL_FILTER_MITCHELL] = {CUBIC, 2, 8.0 / 7, 1.0 / 3, 1.0 / 3},
    [PXL_FILTER_GAUSSIAN] = {PLAIN, 2, 1.5},
    [PXL_FILTER_LANCZOS] = {LOBED, 3},
    [PXL_FILTER_LANCZOS2] = {LOBED, 2},
    [PXL_FILTER_LANCZOS_SHARP] = {LOBED, 3, .blur = 0.9812505644269356},
    [PXL_FILTER_LANCZOS2_SHARP] = {LOBED, 2, .blur = 0.9549963639785485},
    [PXL_FILTER_LANCZOS_RADIUS] = {LOBED, 3},
    [PXL_FILTER_ROBIDOUX] = {CUBIC, 2, 1.16857776, 0.37821575509399867, 0.31089212245300067},
    [PXL_FILTER_ROBIDOUX_SHARP] = {CUBIC, 2, 1.10582293, 0.2620145123990142, 0.3689927438004929},
    [PXL_FILTER_SPLINE] = {CUBIC, 2, 2, 1, 0},
    [PXL_FILTER_QUADRATIC] = {PLAIN, 1.5, 1.5},
    [PXL_FILTER_LAGRANGE] = {PLAIN, 2},
    [PXL_FILTER_MAGIC_2013] = {PLAIN, 2.5},
    [PXL_FILTER_MAGIC_2021] = {PLAIN, 4.5},
    [PXL_FILTER_SINC] = {PLAIN, 4},
    [PXL_FILTER_JINC] = {PLAIN, 3, FIRST_JINC_ZERO},
    [PXL_FILTER_BARTLETT] = {WINDOW, 4},
    [PXL_FILTER_BLACKMAN] = {WINDOW, 4},
    [PXL_FILTER_BOHMAN] = {WINDOW, 4},
    [PXL_FILTER_COSINE] = {WINDOW, 3},
    [PXL_FILTER_HAMMING] = {WINDOW, 4},
    [PXL_FILTER_HANN] = {WINDOW, 4},
    [PXL_FILTER_KAISER] = {WINDOW, 4},
    [PXL_FILTER_PARZEN] = {WINDOW, 4, 2, 1, 0},
    [PXL_FILTER_WELCH] = {WINDOW, 3},
};

static double window_function(enum pxl_filter function, double t)
{
    switch (function) {
    case PXL_FILTER_BLACKMAN:
        return 0.42 + 0.5 * cos(M_PI * t) + 0.08 * cos(2 * M_PI * t);
    case PXL_FILTER_BOHMAN:
        return (1 - t) * cos(M_PI * t) + sin(M_PI * t) / M_PI;
    case PXL_FILTER_COSINE:
        return cos(M_PI_2 * t);
    case PXL_FILTER_HAMMING:
        return 0.54 + 0.46 * cos(M_PI * t);
    case PXL_FILTER_HANN:
        return 0.5 + 0.5 * cos(M_PI * t);
    case PXL_FILTER_KAISER:
        return kaiser(t);
    case PXL_FILTER_WELCH:
        return fmax(1 - t * t, 0);
    case PXL_FILTER_TRIANGLE:
    case PXL_FILTER_BARTLETT:
        return fmax(1 - t, 0);
    default:
        return 1;
    }
}

static bool is_cubic(enum pxl_filter function)
{
    return descriptions[function].kind == CUBIC || function == PXL_FILTER_PARZEN;
}

bool pxl_curve_is_cubic(const struct pxl_curve *curve)
{
    return is_cubic(curve->weighting) && curve->window == PXL_FILTER_BOX && curve->support == 2;
}

static double value_of(const struct pxl_curve *curve, enum pxl_filter function, double t)
{
    if (is_cubic(function))
        return cubic(curve, t);
    if (descriptions[function].kind == LOBED || function == PXL_FILTER_SINC)
        return sinc(t);
    switch (function) {
    case PXL_FILTER_GAUSSIAN:
        return exp(-t * t / (2 * curve->sigma * curve->sigma));
    case PXL_FILTER_QUADRATIC:
        return quadratic(t);
    case PXL_FILTER_LAGRANGE:
        return lagrange(curve->support, t);
    case PXL_FILTER_MAGIC_2013:
        return magic(t, (const double[]){6, -1}, 2);
    case PXL_FILTER_MAGIC_2021:
        return magic(t, (const double[]){204, -35, 6, -1}, 4);
    case PXL_FILTER_JINC:
        return t == 0 ? M_PI_2 : j1(M_PI * t) / t;
    default:
        return window_function(function, t);
    }
}

double pxl_curve_weight(const struct pxl_curve *curve, double distance)
{
    const double t = distance / curve->blur, extent = descriptions[curve->window].extent;
    return value_of(curve, curve->weighting, t) *
           value_of(curve, curve->window, t * (extent ? extent : 1) / curve->support);
}

/* Sets the two functions, and the support: in lobes, if the weighting is Jinc. */
static struct pxl_curve choose_functions(const struct pxl_filter_choice *choice,
                                         enum pxl_filter name, bool radial)
{
    const struct description *named = &descriptions[name];
    const enum pxl_filter ideal = radial ? PXL_FILTER_JINC : PXL_FILTER_SINC;
    const enum pxl_filter window = choice->window ? choice->window : PXL_FILTER_BOX;
    if (choice->weighting)
        return (struct pxl_curve){choice->weighting, window,
                                  descriptions[choice->weighting].support};
    if (choice->window)
        return (struct pxl_curve){ideal, window, descriptions[ideal].support};
    if (named->kind == LOBED || (radial && named->kind == WINDOW && named->support == 3))
        return (struct pxl_curve){ideal, ideal, named->support};
    if (named->kind == WINDOW)
        return (struct pxl_curve){ideal, name, radial ? 3 : named->support};
    return (struct pxl_curve){name, PXL_FILTER_BOX,
                              radial && name == PXL_FILTER_BOX ? M_SQRT1_2 : named->support};
}

/* One of B and C alone picks the other from Keys's family. */
static void shape_cubic(struct pxl_curve *curve, const struct pxl_filter_choice *choice)
{
    const struct description *named =
        &descriptions[is_cubic(curve->window) ? curve->window : curve->weighting];
    curve->b = choice->b.count   ? *choice->b.values
               : choice->c.count ? 1 - 2 * *choice->c.values
                                 : named->b;
    curve->c = choice->c.count   ? *choice->c.values
               : choice->b.count ? (1 - curve->b) / 2
                                 : named->c;
}

struct pxl_curve pxl_curve_of(const struct pxl_filter_choice *choice, enum pxl_filter automatic,
                              bool radial)
{
    const enum pxl_filter name = choice->name ? choice->name : automatic;
    struct pxl_curve curve = choose_functions(choice, name, radial);
    shape_cubic(&curve, choice);
    curve.sigma = choice->sigma ? choice->sigma : 0.5;
    if (curve.weighting == PXL_FILTER_GAUSSIAN)
        curve.support *= fmax(2 * curve.sigma, 1);
    if (choice->lobes)
        curve.support = choice->lobes;

    const bool is_own = !choice->weighting && !choice->window;
    curve.blur = is_own && descriptions[name].blur ? descriptions[name].blur : 1;
    if (curve.weighting == PXL_FILTER_JINC)
        curve.support = jinc_zero((int)curve.support);
    if (is_own && name == PXL_FILTER_LANCZOS_RADIUS)
        curve.blur = floor(curve.support) / curve.support;
    curve.blur *= choice->blur ? choice->blur : 1;
    curve.support = choice->support ? choice->support : curve.support;
    return curve;
}
