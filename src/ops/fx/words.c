#include "ops/fx/words.h"

#include <math.h>

#include "graph/picture.h"
#include "ops/fx/fx.maths.h"
#include "ops/photo/function.maths.h"

#define EPSILON 1e-12

static double bits_in_both(double x, double y)
{
    const double most = 0x1p53;
    return (double)(llround(fmin(fmax(x, -most), most)) & llround(fmin(fmax(y, -most), most)));
}

static const struct sinusoid sine = {0.5f / PXL_PI, 0, 1, 0}, cosine = {0.5f / PXL_PI, 0.25f, 1, 0};
static const struct arcsin arcsine = {1, 0, 1, 0};
static const struct arctan arctangent = {1, 0, 1, 0};

/* The name of each, its formula in double, and its stage. The first four are those of words.h. */
#define PRIMITIVES(X)                                                          \
    X(multiply, in[0] * in[1], &stage_fx_multiply)                             \
    X(power, pow(in[0], in[1]), &stage_fx_power)                               \
    X(select, in[0] != 0 ? in[1] : in[2], &stage_fx_select)                    \
    X(add, in[0] + in[1], &stage_fx_add)                                       \
    X(subtract, in[0] - in[1], &stage_fx_subtract)                             \
    X(divide, in[0] / in[1], &stage_fx_divide)                                 \
    X(equal, in[0] == in[1] || fabs(in[0] - in[1]) < EPSILON, &stage_fx_equal) \
    X(less, in[0] < in[1], &stage_fx_less)                                     \
    X(min, in[0] < in[1] ? in[0] : in[1], &stage_fx_min)                       \
    X(max, in[0] > in[1] ? in[0] : in[1], &stage_fx_max)                       \
    X(bits, bits_in_both(in[0], in[1]), &stage_fx_and)                         \
    X(abs, fabs(in[0]), &stage_fx_abs)                                         \
    X(floor, floor(in[0]), &stage_fx_floor)                                    \
    X(sqrt, sqrt(in[0]), &stage_fx_sqrt)                                       \
    X(exp, exp(in[0]), &stage_fx_exp)                                          \
    X(ln, log(in[0]), &stage_fx_ln)                                            \
    X(sin, sin(in[0]), &stage_sinusoid, &sine)                                 \
    X(cos, cos(in[0]), &stage_sinusoid, &cosine)                               \
    X(asin, asin(in[0]), &stage_arcsin, &arcsine)                              \
    X(atan, atan(in[0]), &stage_arctan, &arctangent)

#define ON_HOST(name, formula, ...)             \
    static double host_##name(const double *in) \
    {                                           \
        return formula;                         \
    }
PRIMITIVES(ON_HOST)

#define INDEX(name, ...) PRIMITIVE_##name,
enum { PRIMITIVES(INDEX) };

#define ENTRY(name, formula, ...) {host_##name, {__VA_ARGS__}},
const struct pxl_fx_primitive pxl_fx_primitives[] = {PRIMITIVES(ENTRY)};

#define DOES(name) NULL, PXL_FX_PRIMITIVE, PRIMITIVE_##name
#define PROPERTY(name) 0, NULL, PXL_FX_PROPERTY, PXL_FX_##name

static const struct pxl_fx_word words[] = {
    {"+", 2, DOES(add)},
    {"-", 2, DOES(subtract)},
    {"*", 2, DOES(multiply)},
    {"/", 2, DOES(divide)},
    {"^", 2, DOES(power)},
    {"==", 2, DOES(equal)},
    {"<", 2, DOES(less)},
    {"&", 2, DOES(bits)},
    {"%", 2, "$1 - trunc($1 / abs(round($2))) * abs(round($2))"},
    {"!=", 2, "1 - ($1 == $2)"},
    {">", 2, "$2 < $1"},
    {"<=", 2, "max($1 < $2, $1 == $2)"},
    {">=", 2, "$2 <= $1"},
    {"&&", 2, "($1 > 0) * ($2 > 0)"},
    {"||", 2, "max($1 > 0, $2 > 0)"},
    {"|", 2, "round($1) + round($2) - ($1 & $2)"},
    {"<<", 2, "round($1) * 2 ^ round($2)"},
    {">>", 2, "floor(round($1) / 2 ^ round($2))"},
    {"!", 1, "if($1, 0, 1)"},
    {"~", 1, "0 - round($1) - 1"},

    {"if", 3, DOES(select)},
    {"pow", 2, DOES(power)},
    {"min", 2, DOES(min)},
    {"max", 2, DOES(max)},
    {"abs", 1, DOES(abs)},
    {"floor", 1, DOES(floor)},
    {"int", 1, DOES(floor)},
    {"sqrt", 1, DOES(sqrt)},
    {"exp", 1, DOES(exp)},
    {"ln", 1, DOES(ln)},
    {"sin", 1, DOES(sin)},
    {"cos", 1, DOES(cos)},
    {"asin", 1, DOES(asin)},
    {"atan", 1, DOES(atan)},
    {"acos", 1, "pi / 2 - asin($1)"},
    {"acosh", 1, "ln($1 + sqrt($1 * $1 - 1))"},
    {"alt", 1, "1 - 2 * mod(trunc($1), 2)"},
    {"asinh", 1, "sign($1) * ln(abs($1) + hypot($1, 1))"},
    {"atan2", 2, "$2 ? atan($1 / $2) + ($2 < 0) * sign($1) * pi : $1 ? sign($1) * pi / 2 : 0"},
    {"atanh", 1, "ln((1 + $1) / (1 - $1)) / 2"},
    {"ceil", 1, "0 - floor(-$1)"},
    {"clamp", 1, "min(max($1, 0), 1)"},
    {"cosh", 1, "(exp($1) + exp(-$1)) / 2"},
    {"drc", 2, "$1 / ($2 * ($1 - 1) + 1)"},
    {"gauss", 1, "exp(-$1 * $1 / 2) / sqrt(2 * pi)"},
    {"hypot", 2, "sqrt($1 * $1 + $2 * $2)"},
    {"isnan", 1, "$1 != $1"},
    {"log", 1, "ln($1) / ln(10)"},
    {"logtwo", 1, "ln($1) / ln(2)"},
    {"mod", 2, "$2 ? $1 - floor($1 / $2) * $2 : 0"},
    {"not", 1, "$1 < epsilon"},
    {"round", 1, "floor($1 + 0.5)"},
    {"sign", 1, "$1 < 0 ? -1 : 1"},
    {"sinc", 1, "$1 ? sin(pi * $1) / (pi * $1) : 1"},
    {"sinh", 1, "(exp($1) - exp(-$1)) / 2"},
    {"squish", 1, "1 / (1 + exp(-$1))"},
    {"tan", 1, "sin($1) / cos($1)"},
    {"tanh", 1, "2 * squish(2 * $1) - 1"},
    {"trunc", 1, "sign($1) * floor(abs($1))"},
    {"channel", 4, NULL, PXL_FX_BY_CHANNEL},
    {"rand", 0, NULL, PXL_FX_RANDOM},

    {"e", 0, "2.718281828459045"},
    {"epsilon", 0, "1e-12"},
    {"maxrgb", 0, "65535"},
    {"opaque", 0, "1"},
    {"phi", 0, "1.618033988749895"},
    {"pi", 0, "3.141592653589793"},
    {"quantumrange", 0, "65535"},
    {"quantumscale", 0, "1 / 65535"},
    {"transparent", 0, "0"},

    {"i", 0, NULL, PXL_FX_COLUMN},
    {"j", 0, NULL, PXL_FX_ROW},
    {"n", PROPERTY(COUNT)},
    {"t", PROPERTY(CURRENT)},
    {"w", PROPERTY(WIDTH)},
    {"h", PROPERTY(HEIGHT)},
    {"z", PROPERTY(DEPTH)},
    {"depth", PROPERTY(DEPTH)},
    {"quality", PROPERTY(QUALITY)},
    {"page.x", PROPERTY(PAGE_X)},
    {"page.y", PROPERTY(PAGE_Y)},
    {"page.width", PROPERTY(PAGE_WIDTH)},
    {"page.height", PROPERTY(PAGE_HEIGHT)},
    {"resolution.x", PROPERTY(RESOLUTION_X)},
    {"resolution.y", PROPERTY(RESOLUTION_Y)},
    {"printsize.x", PROPERTY(PRINT_WIDTH)},
    {"printsize.y", PROPERTY(PRINT_HEIGHT)},
    {"minima", PROPERTY(MINIMUM)},
    {"maxima", PROPERTY(MAXIMUM)},
    {"mean", PROPERTY(MEAN)},
    {"standard_deviation", PROPERTY(DEVIATION)},
};

#define CHANNEL(index) 1, NULL, PXL_FX_CHANNEL, index
#define LUMA "0.212656 * $1.r + 0.715158 * $1.g + 0.072186 * $1.b"
#define MOST "max($1.r, max($1.g, $1.b))"
#define LEAST "min($1.r, min($1.g, $1.b))"
#define CHROMA "(" MOST " - " LEAST ")"

static const struct pxl_fx_word components[] = {
    {"r", CHANNEL(PXL_R)},
    {"g", CHANNEL(PXL_G)},
    {"b", CHANNEL(PXL_B)},
    {"a", CHANNEL(PXL_A)},
    {"o", CHANNEL(PXL_A)},
    {"c", CHANNEL(PXL_R)},
    {"m", CHANNEL(PXL_G)},
    {"y", CHANNEL(PXL_B)},
    {"intensity", 1, LUMA},
    {"luma", 1, LUMA},
    {"luminance", 1, LUMA},
    {"lightness", 1, "(" MOST " + " LEAST ") / 2"},
    {"saturation", 1, CHROMA " ? " CHROMA " / (1 - abs(2 * $1.lightness - 1)) : 0"},
    {"hue", 1,
     "!" CHROMA " ? 0 : (" MOST " == $1.r ? mod(($1.g - $1.b) / " CHROMA ", 6) : " MOST
     " == $1.g ? 2 + ($1.b - $1.r) / " CHROMA " : 4 + ($1.r - $1.g) / " CHROMA ") / 6"},
};

static const struct pxl_fx_word *find(const struct pxl_fx_word *table, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

const struct pxl_fx_word *pxl_fx_find_word(const char *name)
{
    return find(words, COUNT(words), name);
}

const struct pxl_fx_word *pxl_fx_find_component(const char *name)
{
    return find(components, COUNT(components), name);
}

void pxl_fx_offer_words(struct pxl_nearest *nearest)
{
    for (int i = 0; i < COUNT(words); i++)
        if (strlen(words[i].name) > 2)
            pxl_nearest_offer(nearest, words[i].name);
}

double pxl_fx_exact(float value)
{
    const double code = rint(value * 65535.0) / 65535;
    return pxl_fx_equal((float)code, value) ? code : value;
}
