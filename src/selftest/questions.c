#include "selftest/questions.h"

#include <math.h>

#include "graph/cores.h"
#include "selftest/questions.maths.h"

enum { MOST_TAPS = 81 };

#define BOUNDS pxl_rect_sized(PXL_TEST_WIDTH, PXL_TEST_HEIGHT)

static double sample(int x, int y, int channel)
{
    return pxl_test_sample(PXL_CLAMP(x, 0, PXL_TEST_WIDTH - 1),
                           PXL_CLAMP(y, 0, PXL_TEST_HEIGHT - 1), channel);
}

/* Weights that rise from the first tap to the last, so that a mirrored filter is noticed. */
static double ramp(int tap, int taps)
{
    return 2.0 * (tap + 1) / (taps * (taps + 1));
}

static void ask_point(struct pxl_builder *b, int size, pxl_value *values)
{
    pxl_move(b, size, 1, values, 4, values);
    pxl_point_each(b, PXL_CALL(test_affine, -0.5f, 0.75f), values, 4, values);
}

static double answer_point(int size, int x, int y, int channel)
{
    return 0.75 * 255 - 0.5 * (x >= size && y >= 1 ? sample(x - size, y - 1, channel) : 0);
}

static void ask_separable(struct pxl_builder *b, int size, pxl_value *values)
{
    float weights[MOST_TAPS];
    for (int k = 0; k < size; k++)
        weights[k] = (float)ramp(k, size);
    const struct pxl_separable filter = {{size, -size / 2, 1, weights},
                                         {3, -1, 1, (const float[]){0.5f, 0.375f, 0.125f}},
                                         PXL_FOLD_SUM};
    pxl_separable(b, filter, pxl_clamped_border(BOUNDS), values, 4, values);
}

static double answer_separable(int size, int x, int y, int channel)
{
    double sum = 0;
    for (int k = 0, from = x - size / 2; k < size; k++, from++)
        sum +=
            ramp(k, size) * (0.5 * sample(from, y - 1, channel) + 0.375 * sample(from, y, channel) +
                             0.125 * sample(from, y + 1, channel));
    return sum;
}

static void ask_maximum(struct pxl_builder *b, int size, pxl_value *values)
{
    const struct pxl_separable filter = {{2, 0, size, NULL}, {2, 0, 1, NULL}, PXL_FOLD_MAX};
    pxl_separable(b, filter, pxl_clamped_border(BOUNDS), values, 4, values);
}

static double answer_maximum(int size, int x, int y, int channel)
{
    return fmax(fmax(sample(x, y, channel), sample(x + size, y, channel)),
                fmax(sample(x, y + 1, channel), sample(x + size, y + 1, channel)));
}

/* Output i reads two inputs, from i * size / 3 on. */
static struct pxl_runs stretch(struct pxl_builder *b, int size, int length)
{
    int *starts = PXL_SCRATCH(b, int, length);
    float *weights = PXL_SCRATCH(b, float, 2 * length);
    for (int i = 0; starts && weights && i < length; i++) {
        starts[i] = i * size / 3;
        weights[2 * i + 1] = (float)(i % 4) / 4;
        weights[2 * i] = 1 - weights[2 * i + 1];
    }
    return (struct pxl_runs){0, length, 2, starts, weights};
}

static void ask_resample(struct pxl_builder *b, int size, pxl_value *values)
{
    const struct pxl_resample filter = {stretch(b, size, PXL_TEST_WIDTH),
                                        stretch(b, size, PXL_TEST_HEIGHT)};
    pxl_resample(b, filter, pxl_clamped_border(BOUNDS), values, 4, values);
}

static double answer_resample(int size, int x, int y, int channel)
{
    const double right = x % 4 / 4.0, lower = y % 4 / 4.0;
    double sum = 0;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            sum += (i ? right : 1 - right) * (j ? lower : 1 - lower) *
                   sample(x * size / 3 + i, y * size / 3 + j, channel);
    return sum;
}

/* Nine taps, `size` pixels apart. */
static void ask_stencil(struct pxl_builder *b, int size, pxl_value *values)
{
    struct pxl_tap taps[9];
    for (int k = 0; k < 9; k++)
        taps[k] = (struct pxl_tap){(k % 3 - 1) * size, (k / 3 - 1) * size, (float)ramp(k, 9)};
    pxl_stencil(b, taps, 9, pxl_clamped_border(BOUNDS), values, 4, values);
}

static double answer_stencil(int size, int x, int y, int channel)
{
    double sum = 0;
    for (int k = 0; k < 9; k++)
        sum += ramp(k, 9) * sample(x + (k % 3 - 1) * size, y + (k / 3 - 1) * size, channel);
    return sum;
}

static void ask_window(struct pxl_builder *b, int size, pxl_value *values)
{
    const struct pxl_tap taps[] = {{-size, 0}, {0, size}};
    pxl_window(b, (struct pxl_window){PXL_PLAIN(test_difference), taps, 2},
               pxl_clamped_border(BOUNDS), values, 4, values);
}

static double answer_window(int size, int x, int y, int channel)
{
    return fabs(sample(x - size, y, channel) - sample(x, y + size, channel));
}

static void ask_gather(struct pxl_builder *b, int size, pxl_value *values)
{
    const struct pxl_gather gather = {
        PXL_PLAIN(test_map),       size,          .xx = -1, .x0 = PXL_TEST_WIDTH - 1, .yy = -1,
        .y0 = PXL_TEST_HEIGHT - 1, .margin = size};
    pxl_gather(b, gather, PXL_VALUES(pxl_x(b), pxl_y(b)), BOUNDS, values, 4, values);
}

static double answer_gather(int size, int x, int y, int channel)
{
    double sum = 0;
    for (int k = 0; k < size; k++)
        sum += sample(PXL_TEST_WIDTH - 1 - x + k, PXL_TEST_HEIGHT - 1 - y, channel) / 8;
    return sum;
}

const struct pxl_question pxl_questions[] = {
    {"point", PXL_PRIMITIVE_POINT, 3, ask_point, answer_point},
    {"separable", PXL_PRIMITIVE_SEPARABLE, 5, ask_separable, answer_separable},
    {"resample", PXL_PRIMITIVE_RESAMPLE, 2, ask_resample, answer_resample},
    {"stencil", PXL_PRIMITIVE_STENCIL, 1, ask_stencil, answer_stencil},
    {"gather", PXL_PRIMITIVE_GATHER, 7, ask_gather, answer_gather},

    {"separable, long", PXL_PRIMITIVE_SEPARABLE, MOST_TAPS, ask_separable, answer_separable},
    {"separable, maximum", PXL_PRIMITIVE_SEPARABLE, 1, ask_maximum, answer_maximum},
    {"separable, spaced", PXL_PRIMITIVE_SEPARABLE, 4, ask_maximum, answer_maximum},
    {"separable, far apart", PXL_PRIMITIVE_SEPARABLE, 140, ask_maximum, answer_maximum},
    {"resample, shrinking", PXL_PRIMITIVE_RESAMPLE, 13, ask_resample, answer_resample},
    {"resample, far", PXL_PRIMITIVE_RESAMPLE, 120, ask_resample, answer_resample},
    {"stencil, sparse", PXL_PRIMITIVE_STENCIL, 3, ask_stencil, answer_stencil},
    {"stencil, far", PXL_PRIMITIVE_STENCIL, 40, ask_stencil, answer_stencil},
    {"stencil, window", PXL_PRIMITIVE_STENCIL, 2, ask_window, answer_window},
    {"gather, one sample", PXL_PRIMITIVE_GATHER, 1, ask_gather, answer_gather},
};

const int pxl_question_count = COUNT(pxl_questions);

static void ask_corners(struct pxl_builder *b, int size, pxl_value *values)
{
    (void)size;
    pxl_point(b, PXL_PLAIN(test_corners), values, values);
}

static double answer_corners(int size, int x, int y, int channel)
{
    (void)size;
    const int code = pxl_test_sample(x, y, channel);
    if (channel > 0)
        return channel == 2 ? code + code % 2 : code;
    const float a = (float)code * (1.0f / 255), b = (float)sample(x, y, 1) * (1.0f / 255);
    return 255 * 0x1p24 * ((double)a * b - a * b);
}

const struct pxl_question pxl_corner_question = {"arithmetic, corner cases", PXL_PRIMITIVE_POINT, 0,
                                                 ask_corners, answer_corners};

void pxl_ask_arithmetic(struct pxl_builder *b, pxl_value *values)
{
    pxl_point(b, PXL_PLAIN(test_arithmetic), values, values);
}

void pxl_ask_codes(struct pxl_builder *b, pxl_value *values)
{
    pxl_point_each(b, PXL_CALL(test_affine, 65535, 0), values, 4, values);
}
