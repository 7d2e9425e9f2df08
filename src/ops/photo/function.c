/* Tone curves given by a formula. */
#include <math.h>

#include "ops/core/op.h"
#include "ops/photo/function.maths.h"

enum function_kind { POLYNOMIAL, SINUSOID, ARCSIN, ARCTAN };

enum { CURVE_NUMBERS = 4 };

struct function_args {
    enum function_kind kind;
    struct pxl_numbers numbers;
    unsigned channels;
};

static pxl_picture polynomial(struct pxl_builder *b, pxl_picture in, struct pxl_numbers terms,
                              unsigned channels)
{
    pxl_picture out = in = pxl_straight(b, in);
    const int count = pxl_channel_count(&in);
    /* Zeros go before the first term, so that those after it fill whole stages. */
    int next = terms.count - pxl_round_up(terms.count - 1, PXL_HORNER_TERMS);
    for (int c = 0; c < count; c++)
        out.ch[c] = pxl_constant(next == 1 ? (float)terms.values[0] : 0);

    while (next < terms.count && !pxl_failed(b)) {
        struct horner horner;
        for (int i = 0; i < PXL_HORNER_TERMS; i++, next++)
            horner.terms[i] = next < 0 ? 0 : (float)terms.values[next];
        pxl_value pairs[4][2];
        for (int c = 0; c < count; c++) {
            pairs[c][0] = in.ch[c];
            pairs[c][1] = out.ch[c];
        }
        pxl_point_each(b, (struct pxl_call){&stage_horner, &horner}, (const pxl_value *)pairs,
                       count, out.ch);
    }
    return pxl_keep_channels(b, in, out, channels);
}

static float number_or(const struct function_args *args, int index, float fallback)
{
    return index < args->numbers.count ? (float)args->numbers.values[index] : fallback;
}

static pxl_picture curve(struct pxl_builder *b, pxl_picture in, const struct function_args *args)
{
    const float first = number_or(args, 0, 1), bias = number_or(args, 3, 0.5f);
    if (args->kind == SINUSOID) {
        const float phase = number_or(args, 1, 0) / 360, amplitude = number_or(args, 2, 0.5f);
        return pxl_map_channels(b, in, PXL_CALL(sinusoid, first, phase, amplitude, bias),
                                args->channels);
    }
    const float centre = number_or(args, 1, 0.5f), amplitude = number_or(args, 2, 1) / PXL_PI;
    if (args->kind == ARCTAN)
        return pxl_map_channels(b, in, PXL_CALL(arctan, PXL_PI * first, centre, amplitude, bias),
                                args->channels);
    const float slope = 2 / (fabsf(first) > 1e-12f ? first : 1e-12f);
    return pxl_map_channels(b, in, PXL_CALL(arcsin, slope, centre, amplitude, bias),
                            args->channels);
}

static pxl_picture lower_function(struct pxl_builder *b, pxl_picture in, const void *given)
{
    const struct function_args *args = given;
    const int count = args->numbers.count;
    if (count == 0)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "numbers: at least one is needed");
    else if (args->kind == POLYNOMIAL)
        return polynomial(b, in, args->numbers, args->channels);
    else if (count > CURVE_NUMBERS)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "numbers: this function takes at most %d, not %d",
                   CURVE_NUMBERS, count);
    return curve(b, in, args);
}

static const struct pxl_keyword kinds[] = {
    {"Polynomial", POLYNOMIAL}, {"Sinusoid", SINUSOID}, {"Arcsin", ARCSIN}, {"Arctan", ARCTAN}, {0},
};

static const struct pxl_param function_params[] = {
    {"kind", &pxl_choice, offsetof(struct function_args, kind), .keywords = kinds, .required = true,
     .help = "The formula"},
    {"numbers", &pxl_list, offsetof(struct function_args, numbers), .min = -1e9, .max = 1e9,
     .required = true,
     .help = "Polynomial: the terms, highest power first. "
             "Sinusoid: frequency, phase in degrees (0), amplitude (0.5), bias (0.5). "
             "Arcsin: width, centre (0.5), range (1), bias (0.5). "
             "Arctan: slope, centre (0.5), range (1), bias (0.5)"},
    PXL_CHANNELS_PARAM(struct function_args),
};

const struct pxl_op pxl_op_function = {
    .name = "function",
    .help = "Send each value through a polynomial, a sine wave, an arcsine or an arctangent",
    PXL_PARAMS(struct function_args, function_params),
    .lower = lower_function,
    PXL_STEP("-function", "KIND NUMBER[,NUMBER]...", .words = 2, .gives = {"kind", "numbers"},
             .example = "-function Sinusoid 1.5,-90"),
};
