/* Passes that the CPU runs on stored samples, against the same steps in floats. */
#include <math.h>

#include "cpu/direct.h"
#include "cpu/line.h"
#include "engine/image.h"
#include "graph/planner/planner.h"
#include "support/support.h"

static const struct {
    const char *steps;
    int kind;
} cases[] = {
    {"-gamma 2.2", PXL_DIRECT_CURVES},
    {"-channel RB -sigmoidal-contrast 5x40% -channel G -gamma 0.6", PXL_DIRECT_CURVES},
    {"-crop 280x9+7+3 +repage -gamma 0.5", PXL_DIRECT_CURVES},
    {"-equalize", PXL_DIRECT_CURVES},
    {"-flip", PXL_DIRECT_MOVES},
    {"-flop", PXL_DIRECT_MOVES},
    {"-rotate 90", PXL_DIRECT_MOVES},
    {"-transverse -crop 11x200+2+31", PXL_DIRECT_MOVES},
    {"-statistic Maximum 5x3", PXL_DIRECT_EXTREMES},
    {"-statistic Minimum 2x4 -crop 290x9+9+1", PXL_DIRECT_EXTREMES},
    {"-crop 9x20+40+3 +repage -statistic Minimum 25x1", PXL_DIRECT_EXTREMES},
    {"-median 3", PXL_DIRECT_MEDIANS},
    {"-median 5 -crop 270x9+9+1", PXL_DIRECT_MEDIANS},
    {"-median 7", PXL_DIRECT_MEDIANS},
    {"-median 2x5", PXL_DIRECT_MEDIANS},
    {"-median 27x1", PXL_DIRECT_MEDIANS},
    /* These only look alike. */
    {"-negate", PXL_NOT_DIRECT},
    {"-gamma 2.2 -modulate 100,120", PXL_NOT_DIRECT},
    {"-gamma 2.2 -fx u*i/w", PXL_NOT_DIRECT},
    {"-gamma 2.2 -region 100x9+5+5 -gamma 2", PXL_NOT_DIRECT},
    {"-flop -negate", PXL_NOT_DIRECT},
    {"-flop -background black -extent 320x30", PXL_NOT_DIRECT},
    {"-negate -statistic Maximum 3x3", PXL_NOT_DIRECT},
    {"-negate -median 3", PXL_NOT_DIRECT},
    {"-statistic Mean 3x3", PXL_NOT_DIRECT},
};

static int kind_of(pixcl_image *image, pixcl_format format)
{
    struct pxl_builder b = pxl_context_builder(image->context);
    const struct pxl_goal goal = pxl_picture_goal(&b, image->picture, format);
    struct pxl_plan plan;
    expect_ok(pxl_plan_make(&plan, &goal, true, &err));
    struct pxl_pixels *buffers = test_memory((size_t)plan.buffer_count, sizeof *buffers);
    for (int i = 0; i < plan.buffer_count; i++)
        buffers[i].layout = plan.buffers[i].layout;
    const int kind = pxl_direct_find(&plan, plan.pass_count - 1, buffers, goal.area).kind;
    pxl_plan_free(&plan);
    pxl_builder_finish(&b, NULL);
    return kind;
}

static void *read_as(pixcl_image *image, pixcl_format format, size_t count)
{
    void *samples = test_memory(count, sizeof(float));
    expect_ok(pixcl_image_read(image, samples, 0, format, &err));
    return samples;
}

static void expect_rounded_floats(pixcl_image *image, int channels, const char *what)
{
    const size_t count = (size_t)pixcl_image_width(image) * pixcl_image_height(image) * channels;
    const float *floats = read_as(image, PIXCL_F32 | channels, count);
    const uint8_t *bytes = read_as(image, PIXCL_U8 | channels, count);
    for (size_t i = 0; i < count; i++)
        if (fabs(bytes[i] - fmin(fmax(floats[i], 0), 1) * 255) > 0.5001)
            fail_msg("%s: sample %zu is %d, for %g", what, i, bytes[i], floats[i] * 255);
}

static void only_the_right_passes_are_direct(void **state)
{
    (void)state;
    const struct picture in = random_picture(301, 23, false, 1);
    for (int i = 0; i < COUNT(cases); i++) {
        pixcl_image *image = image_from_steps(test_context(0), &in, 1, cases[i].steps);
        if (kind_of(image, PIXCL_U8 | 3) != cases[i].kind)
            fail_msg("%s is of kind %d", cases[i].steps, kind_of(image, PIXCL_U8 | 3));
        assert_int_equal(kind_of(image, PIXCL_U16 | 3), PXL_NOT_DIRECT);
        pixcl_image_release(image);
    }
}

static void bytes_are_the_floats_rounded(void **state)
{
    (void)state;
    for (int context = 0; context < test_cpu_context_count(); context++) {
        for (int i = 0; i < 2 * COUNT(cases); i++) {
            const struct picture in = random_picture(301, 23, i % 2, (uint64_t)i);
            pixcl_image *image =
                image_from_steps(test_context(context), &in, 1, cases[i / 2].steps);
            expect_rounded_floats(image, 3 + i % 2, cases[i / 2].steps);
            pixcl_image_release(image);
        }
    }
}

/* A row fills several vectors, one, or none. */
static void narrow_pictures(void **state)
{
    (void)state;
    static const char *const all[] = {"-statistic Maximum 5x3", "-median 3", "-flop"};
    for (int context = 0; context < test_cpu_context_count(); context++) {
        for (int width = 1; width < 100; width++) {
            const char *steps = all[width % COUNT(all)];
            const struct picture in = random_picture(width, 7, width % 2, (uint64_t)width);
            pixcl_image *image = image_from_steps(test_context(context), &in, 1, steps);
            expect_rounded_floats(image, 3 + width % 2, steps);
            pixcl_image_release(image);
        }
    }
}

/* Or `auto` would start a GPU for a job that the cores finish sooner. */
static void direct_passes_are_estimated_as_quicker(void **state)
{
    (void)state;
    const struct picture in = random_picture(301, 23, false, 1);
    pixcl_image *image = image_from_steps(test_context(0), &in, 1, "-median 7");
    const struct pxl_executor cpu = pxl_cpu_executor(&image->context->cpu);
    double seconds[2];
    for (int i = 0; i < 2; i++) {
        struct pxl_builder b = pxl_context_builder(image->context);
        const struct pxl_goal goal =
            pxl_picture_goal(&b, image->picture, (i ? PIXCL_F32 : PIXCL_U8) | 3);
        struct pxl_plan plan;
        expect_ok(pxl_plan_make(&plan, &goal, true, &err));
        seconds[i] =
            cpu.estimate(cpu.state, &(struct pxl_workload){1, 1e9, .processors = 1,
                                                           .is_direct = pxl_cpu_is_direct(&plan)});
        pxl_plan_free(&plan);
        pxl_builder_finish(&b, NULL);
    }
    assert_true(4 * seconds[0] < seconds[1]);
    pixcl_image_release(image);
}

static void a_line_stops_where_a_ring_wraps(void **state)
{
    (void)state;
    uint8_t rows[4][2];
    const struct pxl_pixels ring = {*rows, 2, {PXL_U8, 1}, {0, 10, 2, 30}, .ring_rows = 4};
    const struct pxl_line down =
        pxl_line_of(&(struct pxl_gather){.xy = 1, .yx = 1}, &ring, 15, 1, 4);
    assert_ptr_equal(down.first, &rows[1][1]);
    assert_int_equal(down.count, 3);
    const struct pxl_line up =
        pxl_line_of(&(struct pxl_gather){.xy = 1, .yx = -1, .y0 = 29}, &ring, 14, 0, 4);
    assert_ptr_equal(up.first + up.step, &rows[0][0]);
    assert_int_equal(up.count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_right_passes_are_direct),
                                       cmocka_unit_test(bytes_are_the_floats_rounded),
                                       cmocka_unit_test(narrow_pictures),
                                       cmocka_unit_test(direct_passes_are_estimated_as_quicker),
                                       cmocka_unit_test(a_line_stops_where_a_ring_wraps)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
