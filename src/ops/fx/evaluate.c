/* -evaluate, whose every operator is a short expression. */
#include "ops/core/quad.h"
#include "ops/core/reuse.h"
#include "ops/photo/noise.h"

extern const struct pxl_op pxl_op_fx;

/* The spelling of each, and its formula. `u` and `share` have 1 as full scale, and `code` and
 * `value` 65535. */
#define OPERATORS(X)                                                       \
    X(Abs, "abs(u + share)")                                               \
    X(Add, "u + share")                                                    \
    X(AddModulus, "mod(code + value, 65536) / 65535")                      \
    X(And, "(code & value) / 65535")                                       \
    X(Cosine, "0.5 * cos(2 * pi * value * u) + 0.5")                       \
    X(Divide, "u * (value ? 1 / value : 1)")                               \
    X(Exponential, "exp(value * u)")                                       \
    X(LeftShift, "u * 2 ^ trunc(value)")                                   \
    X(Log, "ln(value * max(u, 0) + 1) / ln(value + 1)")                    \
    X(Max, "max(u, share)")                                                \
    X(Mean, "(u + share) / 2")                                             \
    X(Min, "min(u, share)")                                                \
    X(Multiply, "u * value")                                               \
    X(Or, "(code | value) / 65535")                                        \
    X(Pow, "value == floor(value) ? u ^ value : sign(u) * abs(u) ^ value") \
    X(RightShift, "u / 2 ^ trunc(value)")                                  \
    X(Set, "share")                                                        \
    X(Sine, "0.5 * sin(2 * pi * value * u) + 0.5")                         \
    X(Subtract, "u - share")                                               \
    X(Threshold, "u > share")                                              \
    X(ThresholdBlack, "u > share ? u : 0")                                 \
    X(ThresholdWhite, "u > share ? 1 : u")                                 \
    X(Xor, "((code | value) - (code & value)) / 65535")

#define INDEX(name, formula) OPERATOR_##name,
enum { OPERATORS(INDEX) NOISE };

#define FORMULA(name, formula) formula,
static const char *const formulas[] = {OPERATORS(FORMULA)};

#define KEYWORD(name, formula) {#name, OPERATOR_##name},
static const struct pxl_keyword operators[] = {
    OPERATORS(KEYWORD){"Sum", OPERATOR_Add},
    {"Cos", OPERATOR_Cosine},
    {"Sin", OPERATOR_Sine},
    {"Exp", OPERATOR_Exponential},
    {"GaussianNoise", NOISE + PXL_GAUSSIAN_NOISE},
    {"ImpulseNoise", NOISE + PXL_IMPULSE_NOISE},
    {"LaplacianNoise", NOISE + PXL_LAPLACIAN_NOISE},
    {"MultiplicativeNoise", NOISE + PXL_MULTIPLICATIVE_NOISE},
    {"PoissonNoise", NOISE + PXL_POISSON_NOISE},
    {"UniformNoise", NOISE + PXL_UNIFORM_NOISE},
    {0},
};

struct evaluate_args {
    int method;
    double value;
    struct pxl_seed seed;
    unsigned channels;
};

static pxl_picture lower_evaluate(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct evaluate_args *args = given;
    in = pxl_straight(b, in);
    char text[256];
    pxl_picture out;
    if (args->method >= NOISE) {
        out = pxl_noisy(b, in, (enum pxl_noise)(args->method - NOISE), (float)args->value,
                        pxl_seed_bits(args->seed));
    } else {
        pxl_format(text, sizeof text, "value = %.17g; share = value / 65535; code = u * 65535; %s",
                   args->value, formulas[args->method]);
        out = PXL_LOWER(b, pxl_op_fx, in, PIXCL_TEXT("expression", text));
    }
    return pxl_keep_channels(b, in, out, args->channels);
}

static void parse_evaluate(struct pxl_step_args *args, const char *const *words)
{
    double value;
    bool percent;
    pxl_step_text(args, "method", words[0]);
    if (pxl_step_scan(args, words[1], &value, 1, &percent))
        pxl_step_number(args, "value", percent ? value * 655.36 : value);
}

static const struct pxl_param evaluate_params[] = {
    {"method", &pxl_choice, offsetof(struct evaluate_args, method), .keywords = operators,
     .required = true, .help = "What to do with each value and the number"},
    {"value", &pxl_number, offsetof(struct evaluate_args, value), .min = -1e12, .max = 1e12,
     .required = true,
     .help =
         "A factor, an exponent or an amount of noise; or else a level, with 65535 as full scale"},
    PXL_SEED_PARAM(struct evaluate_args),
    PXL_CHANNELS_PARAM(struct evaluate_args),
};

const struct pxl_op pxl_op_evaluate = {
    .name = "evaluate",
    .help = "Do one sum on each value",
    .departures = "There is no InverseLog, Median or RMS.",
    PXL_PARAMS(struct evaluate_args, evaluate_params),
    .lower = lower_evaluate,
    .hides = true,
    PXL_STEP("-evaluate", "METHOD VALUE[%]", .words = 2, .parse = parse_evaluate,
             .example = "-channel R -evaluate Multiply 0.6"),
};
