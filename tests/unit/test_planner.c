/* What the planner fuses and leaves out, and that very long chains and wide sums stay manageable.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/image.h"
#include "graph/planner/planner.h"
#include "support/contexts.h"
#include "support/model.h"

enum { MANY = 1000, SMALL_STACK = 512 << 10 };

/* OpenCL promises 1024 bytes of arguments, of which a kernel's fixed ones take 64. */
enum { MOST_BUFFERS = (1024 - 64) / 8 };

struct census {
    int passes, sources, instructions;
    int core_lanes;   /* in all passes */
    int calls;        /* of the stage that was asked about */
    int most_buffers; /* that one pass reads */
};

static void count_program(const struct pxl_program *program, const char *stage, bool *read,
                          struct census *census)
{
    census->instructions += program->length;
    for (int i = 0; i < program->length; i++) {
        const struct pxl_instruction *at = &program->code[i];
        census->calls +=
            at->opcode == PXL_DO_STAGE && strcmp(at->node->call.stage->name, stage) == 0;
        if (at->opcode == PXL_DO_LOAD)
            read[at->buffer] = true;
    }
}

static struct census census_of_goal(const struct pxl_goal *goal, const char *stage)
{
    struct pxl_plan plan;
    expect_ok(pxl_plan_make(&plan, goal, true, &err));
    struct census census = {plan.pass_count, plan.buffer_count - plan.pass_count};
    for (const struct pxl_pass *pass = plan.passes; pass < plan.passes + plan.pass_count; pass++) {
        bool *read = test_memory((size_t)plan.buffer_count, sizeof *read);
        count_program(&pass->load, stage, read, &census);
        count_program(&pass->store, stage, read, &census);
        census.core_lanes += pass->load.output_count;
        int buffers = 0;
        for (int i = 0; i < plan.buffer_count; i++)
            buffers += read[i];
        census.most_buffers = PXL_MAX(census.most_buffers, buffers);
    }
    pxl_plan_free(&plan);
    return census;
}

/* Releases the image. */
static struct census census_of_image(pixcl_image *image, const char *stage)
{
    struct pxl_builder b = MODEL_BUILDER;
    const struct pxl_goal goal = pxl_picture_goal(&b, image->picture, pixcl_image_format(image));
    const struct census census = census_of_goal(&goal, stage);
    pxl_builder_finish(&b, NULL);
    pixcl_image_release(image);
    return census;
}

static struct census census_of(bool has_alpha, const char *steps, const char *stage)
{
    const struct picture input = random_picture(40, 30, has_alpha, 1);
    return census_of_image(image_from_steps(test_context(0), &input, 1, steps), stage);
}

static void point_steps_join_their_neighbours(void **state)
{
    (void)state;
    assert_int_equal(census_of(true, "-negate -gamma 2 -level 10%,90% -modulate 90", "").passes, 1);
    assert_int_equal(census_of(false, "-negate -blur 0x2 -gamma 2 -crop 9x9+3+3", "").passes, 1);
    assert_int_equal(census_of(true, "-unsharp 0x1 ( +clone ) -crop 5x5+0+0 -composite", "").passes,
                     1);
    assert_int_equal(census_of(false, "-resize 50% -unsharp 0x1 -negate", "").passes, 2);
    /* A dear stage is not run again on the halo. */
    assert_int_equal(census_of(false, "-colorspace RGB -blur 0x2", "").passes, 2);
}

static void shared_nodes_are_computed_once(void **state)
{
    (void)state;
    const char *shared = "-colorspace RGB ( +clone -blur 0x1 ) ( +clone -flop ) "
                         "-evaluate-sequence mean";
    assert_int_equal(census_of(false, shared, "to_linear").calls, 3);
    assert_int_equal(census_of(false, shared, "").core_lanes, 6);
    assert_int_equal(census_of(false, "-colorspace Gray -blur 0x1", "").core_lanes, 1);
}

static void opposite_conversions_cancel(void **state)
{
    (void)state;
    const char *there_and_back = "-colorspace RGB -colorspace sRGB";
    assert_int_equal(census_of(true, there_and_back, "to_linear").calls, 0);
    assert_int_equal(census_of(true, there_and_back, "to_srgb").calls, 0);
    const char *filters = "-resize 50% -resize 200% -resize 50%";
    assert_int_equal(census_of(true, filters, "premultiply").calls, 1);
    assert_int_equal(census_of(true, filters, "unpremultiply").calls, 1);
    assert_int_equal(census_of(false, filters, "premultiply").calls, 0);
}

static struct planes small_source(struct pxl_builder *b, int channels, uint64_t *seed)
{
    const struct pxl_layout layout = {PXL_U8, channels};
    return model_source(b, random_pixels(layout, pxl_rect_sized(5, 4), seed), *seed % 2);
}

static void what_nothing_reads_is_dropped(void **state)
{
    (void)state;
    assert_int_equal(census_of(true, "-blur 0x1", "").core_lanes, 4);
    assert_int_equal(census_of(true, "-alpha off -blur 0x1", "").core_lanes, 3);
    struct pxl_builder b = MODEL_BUILDER;
    uint64_t seed = 1;
    const struct planes filtered = model_stencil(&b, random_taps(2, 1, &seed), 2, PXL_OPEN_BORDER,
                                                 model_curve(&b, small_source(&b, 4, &seed)));
    const struct pxl_goal one_lane = {pxl_rect_sized(5, 4), {PXL_U8, 1}, {filtered.at[2].value}};
    assert_int_equal(census_of_goal(&one_lane, "").core_lanes, 1);
    assert_int_equal(census_of_goal(&one_lane, "to_srgb").calls, 1);
    pxl_builder_finish(&b, NULL);

    const struct census outside =
        census_of(false, "( +clone -blur 0x1 ) -geometry +99+0 -composite", "");
    assert_int_equal(outside.passes, 1);
    assert_int_equal(outside.core_lanes, 0);
}

static void *render_on_the_cpu(void *expected)
{
    expect_rendered(test_context(0), expected, false, "fused");
    expect_rendered(test_context(3), expected, true, "unfused");
    return NULL;
}

/* Each of the `steps` may take a few instructions, but not a number that grows. */
static void check_large_graph(struct pxl_builder *b, struct planes out, int steps)
{
    struct expectation expected =
        model_expect(b, pxl_rect_sized(5, 4), PXL_F32, out, (struct planes){0}, NULL);
    const struct census census = census_of_goal(&expected.goal, "");
    assert_in_range(census.instructions, steps, 16 * steps);
    assert_in_range(census.most_buffers, 1, MOST_BUFFERS);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    assert_int_equal(pthread_create(&thread, &attributes, render_on_the_cpu, &expected), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    pxl_builder_finish(b, NULL);
}

static void long_chains(void **state)
{
    (void)state;
    const struct pxl_rect area = pxl_rect_sized(5, 4);
    for (int kind = 0; kind < 5; kind++) {
        struct pxl_builder b = MODEL_BUILDER;
        uint64_t seed = 1;
        const struct planes first = small_source(&b, 2, &seed);
        struct planes out = first;
        for (int i = 0; i < MANY; i++) {
            const struct planes before = out;
            out = model_affine(&b, -0.9f, 0.001f * (float)i, out);
            if (kind == 1)
                out = model_clip(&b, area, model_move(&b, i % 2 ? 1 : -1, 0, out));
            else if (kind == 2) /* as many paths as a tree of this height has leaves */
                out = model_difference(&b, out, model_affine(&b, 0.1f, 0, before));
            else if (kind == 3)
                out = model_difference(&b, out, first);
            else if (kind == 4)
                out = model_stencil(&b, random_taps(2, 1, &seed), 2, pxl_clamped_border(area), out);
        }
        check_large_graph(&b, out, MANY);
    }
}

static void wide_trees(void **state)
{
    (void)state;
    struct pxl_builder b = MODEL_BUILDER;
    uint64_t seed = 1;
    struct planes *level = test_memory(MANY, sizeof *level);
    for (int i = 0; i < MANY; i++)
        level[i] = small_source(&b, 1, &seed);
    for (int count = MANY; count > 1; count = pxl_ceil_div(count, 2))
        for (int i = 0; i < count; i += 2)
            level[i / 2] = i + 1 < count ? model_difference(&b, level[i], level[i + 1]) : level[i];
    check_large_graph(&b, level[0], MANY);
}

/* The image i is 3x2 pixels of the code value i % 200. */
static pixcl_image *mean_of_many(pixcl_context *context, const void *user)
{
    const pixcl_format format = *(const pixcl_format *)user;
    pixcl_arg *args = test_memory(MANY, sizeof *args);
    pixcl_image *images[MANY], *mean;
    for (int i = 0; i < MANY; i++) {
        expect_ok(pixcl_image_wrap(context, memset(test_memory(24, 1), i % 200, 24), 3, 2, 0,
                                   format, NULL, NULL, &images[i], &err));
        args[i] = i ? (pixcl_arg)PIXCL_IMAGE("images", images[i])
                    : (pixcl_arg)PIXCL_TEXT("method", "mean");
    }
    expect_ok(pixcl_apply(images[0], "evaluate_sequence", args, MANY, &mean, &err));
    for (int i = 0; i < MANY; i++)
        pixcl_image_release(images[i]);
    return mean;
}

static void wide_sums_fit_a_kernels_arguments(void **state)
{
    (void)state;
    for (pixcl_format layout = PIXCL_GRAY; layout <= PIXCL_RGBA; layout++) {
        const pixcl_format format = layout | PIXCL_U8;
        const struct census census = census_of_image(mean_of_many(test_context(0), &format), "");
        assert_int_equal(census.sources, MANY);
        assert_in_range(census.most_buffers, 1, MOST_BUFFERS);
        const struct picture mean = layout == PIXCL_GRAY ? compute_everywhere(mean_of_many, &format)
                                                         : compute_in(0, mean_of_many, &format);
        assert_float_equal(pixel_at(&mean, 2, 1)[0], 99.5 / 255, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(point_steps_join_their_neighbours),
        cmocka_unit_test(shared_nodes_are_computed_once),
        cmocka_unit_test(opposite_conversions_cancel),
        cmocka_unit_test(what_nothing_reads_is_dropped),
        cmocka_unit_test(long_chains),
        cmocka_unit_test(wide_trees),
        cmocka_unit_test(wide_sums_fit_a_kernels_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
