/* Arithmetic between a picture and another, or numbers. */
#include "ops/compose/arithmetic.maths.h"
#include "ops/core/op.h"

enum method { ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MINIMUM, MAXIMUM, DIFFERENCE };

static const struct pxl_keyword methods[] = {
    {"Add", ADD},
    {"Subtract", SUBTRACT},
    {"Multiply", MULTIPLY},
    {"Divide", DIVIDE},
    {"Pow", POWER},
    {"Min", MINIMUM},
    {"Max", MAXIMUM},
    {"Difference", DIFFERENCE},
    {0},
};

static const struct pxl_stage *const stages[] = {
    [ADD] = &stage_value_plus,         [SUBTRACT] = &stage_value_minus,
    [MULTIPLY] = &stage_value_times,   [DIVIDE] = &stage_value_over,
    [POWER] = &stage_value_to_the,     [MINIMUM] = &stage_value_least,
    [MAXIMUM] = &stage_value_greatest, [DIFFERENCE] = &stage_value_distance,
};

struct arithmetic_args {
    enum method method;
    struct pxl_numbers numbers;
    const pxl_picture *source;
    bool reverse;
};

/* Gives the other operand's values, and returns for how many channels. */
static int take_operand(struct pxl_builder *b, const struct arithmetic_args *args, pxl_picture *out,
                        pxl_value other[4])
{
    const int count = args->numbers.count;
    if (!args->source == !count) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "give either numbers or a source");
        return 0;
    }
    if (args->source) {
        if (args->source->width != out->width || args->source->height != out->height)
            pxl_refuse(b, PIXCL_ERR_ARGUMENT, "the source is %dx%d, and the image %dx%d",
                       args->source->width, args->source->height, out->width, out->height);
        memcpy(other, pxl_straight(b, pxl_in_scale_of(b, *args->source, out)).ch, sizeof out->ch);
        return 3;
    }
    const bool has_alpha = count % 2 == 0;
    if (count > 4 || (has_alpha && !out->has_alpha && !out->implies_alpha)) {
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "%d numbers are not one for all colours or one for each, and one more for an "
                   "image with alpha",
                   count);
        return 0;
    }
    for (int c = PXL_R; c <= PXL_A; c++)
        other[c] = pxl_constant((float)args->numbers.values[c == PXL_A  ? count - 1
                                                            : count < 3 ? 0
                                                                        : c]);
    out->implies_color |= count >= 3;
    out->has_alpha |= has_alpha;
    return 3 + has_alpha;
}

static pxl_picture lower_arithmetic(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct arithmetic_args *args = given;
    pxl_picture out = pxl_straight(b, in);
    pxl_value other[4], pairs[8];
    const int count = take_operand(b, args, &out, other);
    for (int c = 0; c < count; c++) {
        pairs[2 * c + args->reverse] = out.ch[c];
        pairs[2 * c + !args->reverse] = other[c];
    }
    out.is_calculated = true;
    if (!pxl_failed(b))
        pxl_point_each(b, (struct pxl_call){stages[args->method]}, pairs, count, out.ch);
    return out;
}

static const struct pxl_param arithmetic_params[] = {
    {"method", &pxl_choice, offsetof(struct arithmetic_args, method), .keywords = methods,
     .required = true, .help = "What to do with each two values; Difference is their distance"},
    {"numbers", &pxl_list, offsetof(struct arithmetic_args, numbers), .min = -1e30, .max = 1e30,
     .help =
         "One for all colours or one for each, and perhaps one more for alpha. Full scale is 1"},
    {"source", &pxl_image, offsetof(struct arithmetic_args, source),
     .help = "An image of the same size, in place of numbers. Its alpha is ignored"},
    {"reverse", &pxl_boolean, offsetof(struct arithmetic_args, reverse), .initial = "false",
     .help = "The numbers or the source come first"},
};

const struct pxl_op pxl_op_arithmetic = {
    .name = "arithmetic",
    .help = "Add, subtract, multiply or otherwise combine straight colours with numbers or another "
            "image's, with no clamping",
    .departures = "ImageMagick has no such step.",
    PXL_PARAMS(struct arithmetic_args, arithmetic_params),
    .lower = lower_arithmetic,
    .hides = true,
    PXL_STEP("-arithmetic", "METHOD NUMBERS", .words = 2, .gives = {"method", "numbers"},
             .example = "-arithmetic Multiply 1.2,1,0.7"),
};
