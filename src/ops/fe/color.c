/* feFlood, feColorMatrix and feComponentTransfer. */
#include <math.h>

#include "ops/fe/color.maths.h"
#include "ops/fe/kinds.h"

enum { LONGEST_TABLE = 65536 };

pxl_picture pxl_fe_paint(struct pxl_builder *b, struct pxl_rgba color, double opacity, bool linear)
{
    color.ch[PXL_A] *= (float)opacity;
    color.has_alpha = true;
    const pxl_picture paint = pxl_filled((pxl_picture){0}, color);
    return linear ? pxl_linear(b, paint) : paint;
}

static struct pxl_layer lower_flood(struct pxl_builder *b, const struct pxl_fe_place *place,
                                    const struct pxl_fe_input *in, const void *given)
{
    (void)in;
    const struct pxl_fe_shadow_args *args = given;
    const pxl_picture paint = pxl_fe_paint(b, args->flood_color, args->flood_opacity, false);
    return pxl_is_constant(paint.ch[PXL_A], 0) ? PXL_TRANSPARENT
                                               : (struct pxl_layer){paint, place->area};
}

static const struct pxl_param flood_params[] = {PXL_FE_FLOOD_PARAMS, PXL_FE_COMMON_PARAMS};

PXL_DEFINE_FE(flood, struct pxl_fe_shadow_args, 0, NULL, "Fill with one colour, as SVG's feFlood");

/* Saturation and hue rotation both keep luminance, and scale or turn the rest of the colour. */
static void keep_luminance(double m[4][5], double cosine, double sine)
{
    static const double luminance[3] = {0.213, 0.715, 0.072};
    static const double quarter_turn[3][3] = {
        {-0.213, -0.715, 0.928}, {0.143, 0.140, -0.283}, {-0.787, 0.715, 0.072}};
    for (int row = 0; row < 3; row++)
        for (int c = 0; c < 3; c++)
            m[row][c] =
                (1 - cosine) * luminance[c] + cosine * (row == c) + sine * quarter_turn[row][c];
}

/* Changes the identity `m` to what `args` says. Returns false for a wrong count of values. */
static bool fill_matrix(const struct pxl_fe_matrix_args *args, double m[4][5])
{
    static const double to_alpha[4][5] = {[PXL_A] = {0.2125, 0.7154, 0.0721}};
    const double *values = args->values.values;
    if (args->type == PXL_FE_LUMINANCE_TO_ALPHA)
        memcpy(m, to_alpha, sizeof to_alpha);
    else if (args->values.count != (args->type == PXL_FE_MATRIX ? 20 : 1))
        return args->values.count == 0;
    else if (args->type == PXL_FE_MATRIX)
        memcpy(m, values, sizeof to_alpha);
    else if (args->type == PXL_FE_SATURATE)
        keep_luminance(m, values[0], 0);
    else
        keep_luminance(m, cos(values[0] * (M_PI / 180)), sin(values[0] * (M_PI / 180)));
    return true;
}

/* A channel with no weight is not read, so that whatever makes it can be dropped. */
static pxl_value weighted_sum(struct pxl_builder *b, const double row[5], const pxl_value ch[4])
{
    pxl_value read[4] = {{0}};
    int count = 0, last = 0;
    for (int c = PXL_R; c <= PXL_A; c++) {
        if (row[c] != 0) {
            read[c] = ch[c];
            last = c;
            count++;
        }
    }
    if (count == 1 && row[last] == 1 && row[4] == 0)
        return ch[last];
    return pxl_point1(b,
                      PXL_CALL(fe_matrix_row, (float)row[0], (float)row[1], (float)row[2],
                               (float)row[3], (float)row[4]),
                      read);
}

static bool same_numbers(const double *a, const double *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

/* The straight input of a primitive that may make transparent pixels visible. */
static struct pxl_layer straight_input(struct pxl_builder *b, struct pxl_layer layer,
                                       struct pxl_rect area, bool reveals)
{
    if (reveals)
        return (struct pxl_layer){pxl_fe_bare(b, pxl_layer_over(b, layer, area)), area};
    return (struct pxl_layer){pxl_straight(b, layer.picture), layer.extent};
}

static struct pxl_layer lower_color_matrix(struct pxl_builder *b, const struct pxl_fe_place *place,
                                           const struct pxl_fe_input *in, const void *args)
{
    double m[4][5] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    if (!fill_matrix(args, m) && !place->lenient)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "values: a matrix takes 20 numbers, and saturate and hueRotate take one");
    const double *alpha = m[PXL_A];
    const bool reveals = alpha[PXL_R] > 0 || alpha[PXL_G] > 0 || alpha[PXL_B] > 0 || alpha[4] > 0;
    const struct pxl_layer from =
        straight_input(b, in->layer, alpha[4] > 0 ? place->area : in->layer.extent, reveals);
    struct pxl_layer to = from;
    for (int c = PXL_R; c <= PXL_A; c++)
        to.picture.ch[c] = c > 0 && same_numbers(m[c], m[c - 1], 5)
                               ? to.picture.ch[c - 1]
                               : weighted_sum(b, m[c], from.picture.ch);
    return to;
}

static const struct pxl_keyword matrix_types[] = {{"matrix", PXL_FE_MATRIX},
                                                  {"saturate", PXL_FE_SATURATE},
                                                  {"hueRotate", PXL_FE_HUE_ROTATE},
                                                  {"luminanceToAlpha", PXL_FE_LUMINANCE_TO_ALPHA},
                                                  {0}};

static const struct pxl_param color_matrix_params[] = {
    PXL_FE_PARAM(struct pxl_fe_matrix_args, values, pxl_list, NULL,
                 "Four rows of R, G, B, A and an offset; or the saturation; or degrees"),
    PXL_FE_CHOICE(struct pxl_fe_matrix_args, type, matrix_types, "matrix", "What the values mean"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(color_matrix, struct pxl_fe_matrix_args, 1, NULL,
              "Mix the channels by a matrix, as SVG's feColorMatrix");

static pxl_value look_up(struct pxl_builder *b, const struct pxl_fe_function *function,
                         pxl_value value)
{
    const int count = function->numbers.count;
    if (count > LONGEST_TABLE)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "a table of %d values is past the limit of %d", count,
                   LONGEST_TABLE);
    float *table = PXL_SCRATCH(b, float, count);
    if (!table || count == 0)
        return value;
    for (int i = 0; i < count; i++)
        table[i] = (float)function->numbers.values[i];
    if (count == 1)
        return pxl_constant(pxl_saturate(table[0]));
    struct pxl_call call = function->type == PXL_FE_TABLE ? PXL_CALL(fe_table, (float)count - 1)
                                                          : PXL_CALL(fe_discrete, (float)count);
    call.table = table;
    call.table_length = (size_t)count;
    return pxl_point1(b, call, &value);
}

static pxl_value transfer(struct pxl_builder *b, const struct pxl_fe_function *function,
                          pxl_value value)
{
    const double *v = function->numbers.values;
    switch (function->type) {
    case PXL_FE_IDENTITY:
        return value;
    case PXL_FE_LINEAR:
        return pxl_point1(b, PXL_CALL(fe_linear, (float)v[0], (float)v[1]), &value);
    case PXL_FE_GAMMA:
        return pxl_point1(b,
                          PXL_CALL(fe_gamma, (float)v[0], (float)v[1], (float)v[2],
                                   (float)fmin(pow(0, v[1]), PXL_FE_LARGEST)),
                          &value);
    default:
        return look_up(b, function, value);
    }
}

static struct pxl_layer lower_component_transfer(struct pxl_builder *b,
                                                 const struct pxl_fe_place *place,
                                                 const struct pxl_fe_input *in, const void *given)
{
    const struct pxl_fe_function *f = ((const struct pxl_fe_transfer_args *)given)->functions;
    const bool keeps_color = !f[PXL_R].type && !f[PXL_G].type && !f[PXL_B].type;
    const bool reveals = transfer(b, &f[PXL_A], pxl_constant(0)).constant > 0;
    struct pxl_layer layer =
        straight_input(b, keeps_color ? in->unconverted : in->layer, place->area, reveals);
    for (int c = PXL_R; c <= PXL_A; c++)
        layer.picture.ch[c] = transfer(b, &f[c], layer.picture.ch[c]);
    return layer;
}

const struct pxl_keyword pxl_fe_function_types[] = {
    {"identity", PXL_FE_IDENTITY}, {"table", PXL_FE_TABLE}, {"discrete", PXL_FE_DISCRETE},
    {"linear", PXL_FE_LINEAR},     {"gamma", PXL_FE_GAMMA}, {0}};

static void convert_function(struct pxl_builder *b, const struct pxl_param *param,
                             const pixcl_arg *arg, void *field)
{
    (void)param;
    static const struct pxl_param parts = {
        .min = -PXL_FE_LARGEST, .max = PXL_FE_LARGEST, .keywords = pxl_fe_function_types};
    static const int counts[] = {[PXL_FE_LINEAR] = 2, [PXL_FE_GAMMA] = 3};
    struct pxl_fe_function *function = field;
    const char *text = pxl_arg_text(b, arg);
    const size_t length = text ? strcspn(text, " ,") : 0;
    char *word = PXL_SCRATCH(b, char, length + 1);
    if (!text || !word)
        return;
    memcpy(word, text, length);
    pxl_choice.convert(b, &parts, &(pixcl_arg)PIXCL_TEXT(NULL, word), &function->type);
    pxl_list.convert(b, &parts, &(pixcl_arg)PIXCL_TEXT(NULL, text + length), &function->numbers);
    if (counts[function->type] && counts[function->type] != function->numbers.count)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "%s takes %d numbers", word, counts[function->type]);
}

static const struct pxl_type function_type = {"text", convert_function};

#define FUNCTION_PARAM(name, channel, text)                                              \
    {                                                                                    \
        name, &function_type, offsetof(struct pxl_fe_transfer_args, functions[channel]), \
            .initial = "identity", .help = (text)                                        \
    }

static const struct pxl_param component_transfer_params[] = {
    FUNCTION_PARAM("red", PXL_R,
                   "identity, table V..., discrete V..., linear SLOPE INTERCEPT, or gamma "
                   "AMPLITUDE EXPONENT OFFSET"),
    FUNCTION_PARAM("green", PXL_G, "As red"),
    FUNCTION_PARAM("blue", PXL_B, "As red"),
    FUNCTION_PARAM("alpha", PXL_A, "As red"),
    PXL_FE_COMMON_PARAMS,
};

PXL_DEFINE_FE(component_transfer, struct pxl_fe_transfer_args, 1, NULL,
              "Map each channel by a function, as SVG's feComponentTransfer");
