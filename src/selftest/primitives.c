/* Asking a device the questions, and judging its answers. */
#include <math.h>
#include <stdlib.h>

#include "engine/render.h"
#include "opencl/session.h"
#include "selftest/questions.h"
#include "selftest/questions.maths.h"

enum { PIXELS = PXL_TEST_WIDTH * PXL_TEST_HEIGHT };

/* In code values: far above float32's rounding, and far below any visible fault. */
#define TOLERANCE 0.001

static const struct pxl_layout rgba8 = {PXL_U8, 4}, rgba_float = {PXL_F32, 4};

struct test {
    pixcl_context *context;
    struct pxl_reporter reporter;
    struct pxl_verdict *verdict;
    struct pxl_builder b;
    pixcl_error fault; /* of the check that is running, if its message is not empty */
};

static bool is_exact(const pixcl_context *context)
{
    const struct pxl_cl_session *session = context->accelerator.session;
    return !session || !session->device.inexact;
}

static double read_sample(const struct pxl_pixels *pixels, int x, int y, int channel)
{
    const void *pixel = pxl_pixel_at(pixels, x, y);
    if (pixels->layout.sample == PXL_F32)
        return 255.0 * ((const float *)pixel)[channel];
    return pixels->layout.sample == PXL_U16 ? ((const uint16_t *)pixel)[channel] / 257.0
                                            : ((const uint8_t *)pixel)[channel];
}

static void release_source(void *source)
{
    pxl_source_release(source);
}

pxl_picture pxl_test_picture(struct pxl_builder *b, int width, int height, struct pxl_layout layout)
{
    const struct pxl_pixels pixels = pxl_pixels_alloc(layout, pxl_rect_sized(width, height), 0);
    struct pxl_source *source = pxl_source_own(pixels);
    if (!source) {
        pxl_refuse_memory(b);
        return (pxl_picture){0};
    }
    for (int i = 0; i < width * height * layout.channels; i++) {
        const int pixel = i / layout.channels;
        const int code = pxl_test_sample(pixel % width, pixel / width, i % layout.channels);
        if (layout.sample == PXL_U8)
            pixels.data[i] = (uint8_t)code;
        else if (layout.sample == PXL_U16)
            ((uint16_t *)pixels.data)[i] = (uint16_t)(257 * code);
        else
            ((float *)pixels.data)[i] = (float)code / 255;
    }
    return pxl_hold(b, release_source, source)
               ? pxl_picture_of(b, source, pxl_layout_format(layout))
               : (pxl_picture){0};
}

static pxl_picture test_picture(struct test *test, struct pxl_layout layout)
{
    return pxl_test_picture(&test->b, PXL_TEST_WIDTH, PXL_TEST_HEIGHT, layout);
}

/* Computes values into memory that starts as a marker. Its `data` is NULL after a failure. */
static struct pxl_pixels compute(struct test *test, pixcl_context *context, const pxl_value *values,
                                 struct pxl_layout layout)
{
    struct pxl_goal goal = {.area = pxl_rect_sized(PXL_TEST_WIDTH, PXL_TEST_HEIGHT),
                            .layout = layout};
    memcpy(goal.channels, values, (size_t)layout.channels * sizeof *values);
    const struct pxl_pixels pixels = {pxl_scratch(&test->b, PIXELS, pxl_pixel_size(layout)),
                                      PXL_TEST_WIDTH * pxl_pixel_size(layout), layout, goal.area,
                                      0};
    if (pixels.data) {
        memset(pixels.data, 0x5a, PIXELS * pxl_pixel_size(layout));
        pxl_render_into(context, &goal, &pixels, NULL, &test->b.error);
    }
    return pxl_failed(&test->b) ? (struct pxl_pixels){0} : pixels;
}

static void expect(struct test *test, int x, int y, int channel, double got, double wanted,
                   double tolerance)
{
    if (!(fabs(got - wanted) <= tolerance) && !*test->fault.message)
        pxl_error_set(&test->fault, PIXCL_OK, "channel %d of the pixel (%d, %d) is %.9g, not %.9g",
                      channel, x, y, got, wanted);
}

static void conclude(struct test *test, const char *check, enum pxl_primitive_kind primitive)
{
    const char *fault = *test->fault.message ? test->fault.message : NULL;
    if (!pxl_failed(&test->b) && test->reporter.report)
        test->reporter.report(test->reporter.user, check, fault);
    if (fault)
        pxl_verdict_add(test->verdict, primitive, check, fault);
    test->fault = (pixcl_error){0};
}

/* The `reference`, unless it is NULL, must give the very same bits. */
static void check_question(struct test *test, const struct pxl_question *question,
                           pixcl_context *reference)
{
    pxl_picture picture = test_picture(test, rgba8);
    question->ask(&test->b, question->size, picture.ch);
    const struct pxl_pixels got = compute(test, test->context, picture.ch, rgba_float);
    const struct pxl_pixels same =
        reference ? compute(test, reference, picture.ch, rgba_float) : got;
    for (int i = 0; got.data && same.data && i < 4 * PIXELS; i++) {
        const int c = i % 4, x = i / 4 % PXL_TEST_WIDTH, y = i / 4 / PXL_TEST_WIDTH;
        const double sample = read_sample(&got, x, y, c);
        expect(test, x, y, c, sample, question->answer(question->size, x, y, c), TOLERANCE);
        expect(test, x, y, c, sample, read_sample(&same, x, y, c), 0);
    }
    conclude(test, question->name, question->primitive);
}

static void check_format(struct test *test, struct pxl_layout layout)
{
    const pxl_picture picture = test_picture(test, layout);
    const pxl_value gray_alpha[] = {picture.ch[PXL_R], picture.ch[PXL_A]};
    const struct pxl_pixels got =
        compute(test, test->context, layout.channels < 3 ? gray_alpha : picture.ch, layout);
    for (int i = 0; got.data && i < layout.channels * PIXELS; i++) {
        const int c = i % layout.channels, x = i / layout.channels % PXL_TEST_WIDTH,
                  y = i / layout.channels / PXL_TEST_WIDTH;
        expect(test, x, y, c, read_sample(&got, x, y, c), pxl_test_sample(x, y, c), TOLERANCE);
    }
    char name[32];
    pxl_format(name, sizeof name, "format %sx%d", pxl_sample_name(layout.sample), layout.channels);
    conclude(test, name, PXL_PRIMITIVE_POINT);
}

/* To the bit, against this file's own unvectorised build of the stage. */
static void check_arithmetic(struct test *test)
{
    pxl_picture picture = test_picture(test, rgba8);
    pxl_ask_arithmetic(&test->b, picture.ch);
    const struct pxl_pixels got = compute(test, test->context, picture.ch, rgba_float);
    for (int i = 0; got.data && i < PIXELS; i++) {
        const int x = i % PXL_TEST_WIDTH, y = i / PXL_TEST_WIDTH;
        float in[4], wanted[4];
        for (int c = 0; c < 4; c++)
            in[c] = (float)pxl_test_sample(x, y, c) * (1.0f / 255);
        test_arithmetic_pixel(in, wanted, NULL, NULL);
        for (int c = 0; c < 4; c++)
            expect(test, x, y, c, read_sample(&got, x, y, c), 255.0 * wanted[c],
                   c > 0 && !is_exact(test->context) ? TOLERANCE : 0);
    }
    conclude(test, "arithmetic", PXL_PRIMITIVE_POINT);
}

static void check_reduce(struct test *test)
{
    pxl_picture picture = test_picture(test, rgba8);
    pxl_ask_codes(&test->b, picture.ch);
    const struct pxl_goal goal = {
        .area = pxl_bounds(&picture),
        .tallies = {{PXL_TALLY_SUM, picture.ch[0]},
                    {PXL_TALLY_MAX, picture.ch[1]},
                    {PXL_TALLY_HISTOGRAM, picture.ch[2]}},
        .tally_count = 3,
    };
    int64_t *got = PXL_SCRATCH(&test->b, int64_t, 2 + PXL_BINS),
            *wanted = PXL_SCRATCH(&test->b, int64_t, 2 + PXL_BINS);
    if (pxl_failed(&test->b) ||
        pxl_render_into(test->context, &goal, NULL, got, &test->b.error) != PIXCL_OK)
        return;
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % PXL_TEST_WIDTH, y = i / PXL_TEST_WIDTH;
        wanted[0] += INT64_C(257) * pxl_test_sample(x, y, 0);
        wanted[1] = PXL_MAX(wanted[1], INT64_C(257) * pxl_test_sample(x, y, 1));
        wanted[2 + 257 * pxl_test_sample(x, y, 2)]++;
    }
    for (int i = 0; i < 2 + PXL_BINS && !*test->fault.message; i++)
        if (got[i] != wanted[i])
            pxl_error_set(&test->fault, PIXCL_OK, "total %d is %lld, not %lld", i,
                          (long long)got[i], (long long)wanted[i]);
    conclude(test, "reduce", PXL_PRIMITIVE_REDUCE);
}

pixcl_status pxl_check_primitives(pixcl_context *context, bool thorough,
                                  struct pxl_reporter reporter, struct pxl_verdict *verdict,
                                  pixcl_error *err)
{
    static const enum pxl_sample samples[] = {PXL_U8, PXL_U16, PXL_F32};
    struct test test = {context, reporter, verdict, {.max_pixels = PIXELS}, {0}};
    pixcl_context *cpu = NULL;
    if (context->accelerator.session && is_exact(context))
        TRY(pxl_context_new(
            &(struct pxl_context_options){.device = {PXL_DEVICE_CPU, -1}, .threads = 1}, &cpu,
            err));
    *verdict = (struct pxl_verdict){0};
    for (int i = 0; i < (thorough ? pxl_question_count : PXL_PRIMITIVE_REDUCE); i++)
        check_question(&test, &pxl_questions[i], cpu);
    pxl_context_release(cpu);
    check_reduce(&test);
    check_arithmetic(&test);
    if (is_exact(context))
        check_question(&test, &pxl_corner_question, NULL);
    for (int i = 0; i < 4 * COUNT(samples); i++)
        if (thorough || (i / 4 == 0 && i % 4 >= 2))
            check_format(&test, (struct pxl_layout){samples[i / 4], 1 + i % 4});
    TRY(pxl_builder_finish(&test.b, err));
    /* Its files go through the point kernel, so they could tell nothing more. */
    return *verdict->faults[PXL_PRIMITIVE_POINT] ? PIXCL_OK
                                                 : pxl_check_jpeg(context, reporter, verdict, err);
}

pixcl_status pxl_check_device(struct pxl_cl_session *session, struct pxl_verdict *verdict,
                              pixcl_error *err)
{
    pixcl_context *context;
    TRY(pxl_context_new(
        &(struct pxl_context_options){{PXL_DEVICE_OPENCL, -1}, 1, .max_pixels = INT32_MAX},
        &context, err));
    pxl_accelerator_adopt(&context->accelerator, session);
    const pixcl_status status =
        pxl_check_primitives(context, false, (struct pxl_reporter){0}, verdict, err);
    pxl_context_release(context);
    return status;
}
