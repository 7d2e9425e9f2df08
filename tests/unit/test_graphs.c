/* Random graphs of every primitive, against the model. To try more of them:
 *
 *     test_graphs FIRST_SEED COUNT_ON_THE_CPU COUNT_ON_OPENCL */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/context.h"
#include "ops/core/smooth.h"
#include "support/model.h"

enum { MOST_NODES = 14, CPU_CONTEXTS = 4, OPENCL_CONTEXT = 4 };

static long first_seed = 1, cpu_count = 600, opencl_count = 3;

struct graph {
    struct pxl_builder b;
    uint64_t seed;
    int width, height; /* roughly, of everything in it */
    int long_filters;  /* left to hand out, since the model is slow on them */
    struct planes nodes[MOST_NODES];
    int count;
};

static int between(struct graph *g, int low, int high)
{
    return low + (int)(next_random(&g->seed) * (high - low + 1));
}

static bool one_in(struct graph *g, int cases)
{
    return between(g, 1, cases) == 1;
}

static enum pxl_sample any_sample(struct graph *g)
{
    return (enum pxl_sample)(1 << between(g, 0, 2));
}

static struct pxl_rect any_rect(struct graph *g)
{
    struct pxl_rect rect = pxl_rect_sized(g->width, g->height);
    if (one_in(g, 3))
        return rect;
    rect.x0 = between(g, -6, g->width / 2);
    rect.y0 = between(g, -6, g->height / 2);
    rect.x1 = rect.x0 + (one_in(g, 12) ? 1 : between(g, g->width / 2 + 1, g->width + 6));
    rect.y1 = rect.y0 + (one_in(g, 12) ? 1 : between(g, g->height / 2 + 1, g->height + 6));
    return rect;
}

static struct pxl_border any_border(struct graph *g)
{
    struct pxl_border border = {.domain = any_rect(g)};
    border.x = (enum pxl_edge)between(g, PXL_EDGE_OPEN, PXL_EDGE_FOLD);
    border.y = (enum pxl_edge)between(g, PXL_EDGE_OPEN, PXL_EDGE_FOLD);
    return border;
}

/* Mostly from the latest node, so that little of the graph is dead. */
static struct planes any_planes(struct graph *g, int count)
{
    const struct planes *node =
        &g->nodes[one_in(g, 4) ? between(g, 0, g->count - 1) : g->count - 1];
    const bool mixed = one_in(g, 2);
    struct planes planes = {.count = count};
    for (int i = 0; i < count; i++) {
        const struct planes *from =
            mixed && one_in(g, 2) ? &g->nodes[between(g, 0, g->count - 1)] : node;
        planes.at[i] = from->at[mixed ? between(g, 0, from->count - 1) : i % from->count];
        if (mixed && one_in(g, 8))
            planes.at[i] = model_constant(0.5f * (float)between(g, 0, 2));
    }
    return planes;
}

static struct planes any_source(struct graph *g)
{
    struct pxl_layout layout = {.sample = any_sample(g)};
    layout.channels = between(g, 1, 4);
    const struct pxl_rect rect = any_rect(g);
    const struct pxl_pixels pixels = random_pixels(
        layout, pxl_rect_sized(pxl_rect_width(rect), pxl_rect_height(rect)), &g->seed);
    return model_source(&g->b, pixels, one_in(g, 2));
}

static int any_length(struct graph *g)
{
    if (one_in(g, 12) && g->long_filters-- > 0)
        return between(g, 30, 110);
    return one_in(g, 5) ? 1 : between(g, 2, 9);
}

static struct pxl_axis any_axis(struct graph *g)
{
    if (one_in(g, 3)) { /* mostly paired, and some that nearly are */
        const int taps = 2 * between(g, 0, 14) + !one_in(g, 8), step = 1 + one_in(g, 8);
        return symmetric_axis(PXL_MAX(taps, 1), between(g, -taps - 1, 2), step, &g->seed);
    }
    const int taps = any_length(g), step = taps < 10 && one_in(g, 4) ? between(g, 2, 5) : 1;
    return random_axis(taps, between(g, -taps * step - 1, 2), step, &g->seed);
}

static struct pxl_runs any_runs(struct graph *g, int length)
{
    static const double scales[] = {0.1, 0.5, 0.8, 1, 1, 1.3, 2, 3.5};
    const double scale = scales[between(g, 0, COUNT(scales) - 1)];
    const int origin = between(g, -3, 3), taps = any_length(g);
    return random_runs(origin, between(g, length / 2 + 1, length + 4), taps, scale, &g->seed);
}

static struct planes any_gather(struct graph *g, struct planes in)
{
    const struct pxl_rect domain = any_rect(g);
    if (one_in(g, 3)) {
        const int side = 2 * between(g, 1, 2);
        return model_square(&g->b, side, model_affine(&g->b, 60, -12, any_planes(g, 2)), domain,
                            in);
    }
    if (one_in(g, 2)) {
        struct planes controls = model_affine(&g->b, 20, -3, any_planes(g, 2));
        controls.at[2] = any_planes(g, 1).at[0];
        controls.at[3] = any_planes(g, 1).at[0];
        controls.count = 4;
        return model_scatter(&g->b, between(g, 1, 7), controls, domain, in);
    }
    const bool transposes = one_in(g, 2), flops = one_in(g, 2), flips = one_in(g, 2);
    struct pxl_gather turn = {.x0 = flops ? g->width : 0, .y0 = flips ? g->height : 0};
    *(transposes ? &turn.xy : &turn.xx) = flops ? -1 : 1;
    *(transposes ? &turn.yx : &turn.yy) = flips ? -1 : 1;
    turn.margin = between(g, 0, 1);
    turn.only_moves = one_in(g, 2);
    return model_turn(&g->b, turn, domain, in);
}

static struct planes any_core(struct graph *g, struct planes in)
{
    const struct pxl_border border = any_border(g);
    switch (between(g, 0, 7)) {
    case 0:
    case 1: {
        struct pxl_separable filter = {.x = any_axis(g)};
        filter.y = any_axis(g);
        filter.fold = one_in(g, 3) ? between(g, PXL_FOLD_MIN, PXL_FOLD_MAX) : PXL_FOLD_SUM;
        return model_separable(&g->b, filter, border, in);
    }
    case 2: {
        struct pxl_resample filter = {.x = any_runs(g, g->width)};
        filter.y = any_runs(g, g->height);
        return model_resample(&g->b, filter, border, in);
    }
    case 3: {
        const int count = between(g, 1, 6);
        return model_stencil(&g->b, random_taps(count, 5, &g->seed), count, border, in);
    }
    case 4: {
        struct pxl_rect extent = {.x1 = between(g, 1, 3)};
        extent.y1 = between(g, 1, 5);
        extent = pxl_rect_shift(extent, -1, between(g, -4, 1));
        return model_stencil(&g->b, dense_taps(extent, &g->seed), (int)pxl_rect_area(extent),
                             border, in);
    }
    case 5:
        return model_window(&g->b, random_taps(3, 2, &g->seed), border, in);
    case 6: {
        struct pxl_rect window = {.x1 = between(g, 1, 7)};
        window.y1 = between(g, 1, one_in(g, 4) ? 7 : 3);
        return model_median(&g->b, pxl_rect_shift(window, between(g, -7, 1), -1), border, in);
    }
    default:
        return any_gather(g, in);
    }
}

static struct planes any_node(struct graph *g)
{
    const struct planes in = any_planes(g, between(g, 1, 4));
    switch (between(g, 0, 15)) {
    case 0:
        return model_difference(&g->b, in, any_source(g));
    case 1:
        return model_difference(&g->b, in, model_affine(&g->b, 0.02f, 0, model_position(&g->b)));
    case 2:
    case 3: {
        const int reach = one_in(g, 8) ? 100 : 5, dx = between(g, -reach, reach);
        return model_move(&g->b, dx, between(g, -reach, reach), in);
    }
    case 4:
    case 5:
        return model_clip(&g->b, any_rect(g), in);
    case 6:
        return model_affine(&g->b, -0.75f, (float)next_random(&g->seed), in);
    case 7:
        return model_curve(&g->b, in);
    case 8:
    case 9:
        return model_difference(&g->b, in, any_planes(g, in.count));
    case 10:
        return model_premultiply(&g->b, any_planes(g, 4));
    default:
        return any_core(g, in);
    }
}

static struct expectation any_goal(struct graph *g)
{
    /* Some are wider than the CPU's blocks and strips, or taller than a decoder's ring. */
    const int shape = between(g, 1, 40);
    g->width = shape == 1 ? between(g, 1030, 1100) : between(g, 1, shape < 5 ? 300 : 45);
    g->height = shape == 1 ? between(g, 1, 6) : between(g, 1, shape > 33 ? 160 : 30);
    g->nodes[g->count++] = any_source(g);
    for (const int count = between(g, 2, MOST_NODES); g->count < count; g->count++)
        g->nodes[g->count] = any_node(g);

    const int tally_count = one_in(g, 5) ? between(g, 1, 4) : 0;
    enum pxl_tally_kind kinds[4];
    for (int i = 0; i < tally_count; i++)
        kinds[i] = (enum pxl_tally_kind)between(g, PXL_TALLY_SUM, PXL_TALLY_MAX + (i < 2));
    const struct planes tallied = model_affine(&g->b, 7e4f, -99, any_planes(g, tally_count));
    const struct planes channels = any_planes(g, between(g, tally_count ? 0 : 1, 4));
    const enum pxl_sample sample = one_in(g, 2) ? PXL_F32 : any_sample(g);
    return model_expect(&g->b, any_rect(g), sample, channels, tallied, kinds);
}

static void check_graph(long seed, int first_context, int end_context)
{
    struct graph g = {.b = MODEL_BUILDER, .seed = (uint64_t)seed, .long_filters = 2};
    const struct expectation expected = any_goal(&g);
    for (int i = first_context; i < end_context; i++) {
        char what[48];
        snprintf(what, sizeof what, "seed %ld in context %d", seed, i);
        expect_rendered(test_context(i), &expected, (seed + i) % 2, what);
    }
    if (first_context == OPENCL_CONTEXT) {
        pixcl_context *context = test_context(OPENCL_CONTEXT);
        context->band_rows = 5;
        context->launch_rows = 3;
        expect_rendered(context, &expected, seed % 2 == 0, "on OpenCL in bands");
        context->band_rows = context->launch_rows = 0;
    }
    pxl_builder_finish(&g.b, NULL);
}

static void random_graphs_on_the_cpu(void **state)
{
    for (long seed = first_seed; seed < first_seed + cpu_count; seed++) {
        check_graph(seed, 0, CPU_CONTEXTS);
        if (seed % 100 == 0)
            support_teardown(state);
    }
}

static void random_graphs_on_opencl(void **state)
{
    (void)state;
    if (test_context_count() <= OPENCL_CONTEXT)
        skip();
    for (long seed = first_seed; seed < first_seed + opencl_count; seed++)
        check_graph(seed, OPENCL_CONTEXT, OPENCL_CONTEXT + 1);
}

/* Large enough that the codecs get threads of their own, and that their rings wrap many times. */
static void codecs_run_beside_the_bands(void **state)
{
    (void)state;
    struct pxl_builder b = MODEL_BUILDER;
    uint64_t seed = 1;
    const struct pxl_rect area = pxl_rect_sized(150, 900);
    const struct planes source =
        model_source(&b, random_pixels((struct pxl_layout){PXL_U8, 1}, area, &seed), true);
    const struct pxl_separable filter = {random_axis(3, -1, 1, &seed),
                                         random_axis(5, -2, 9, &seed)};
    const struct planes blurred = model_separable(&b, filter, pxl_clamped_border(area), source);
    const struct planes flipped =
        model_turn(&b, (struct pxl_gather){.xx = 1, .yy = -1, .y0 = 899}, area, source);
    const struct planes others[] = {model_move(&b, 0, 70, source), model_move(&b, 0, -850, source),
                                    flipped};
    for (int i = 0; i < COUNT(others); i++) {
        const struct expectation expected = model_expect(
            &b, area, PXL_U16, model_difference(&b, blurred, others[i]), (struct planes){0}, NULL);
        for (int c = 0; c < CPU_CONTEXTS; c++)
            expect_rendered(test_context(c), &expected, true, "streaming");
    }
    pxl_builder_finish(&b, NULL);
}

/* A bell, which may be lopsided and off centre. */
static struct pxl_axis any_bell(struct graph *g)
{
    if (one_in(g, 5))
        return pxl_identity_axis;
    const double left = between(g, 2, 45), right = one_in(g, 3) ? 1.2 * left : left;
    const int peak = (int)(4 * left), taps = peak + (int)(4 * right) + 1;
    float *weights = test_memory((size_t)taps, sizeof *weights);
    double total = 0;
    for (int k = 0; k < taps; k++)
        total += weights[k] = (float)exp(-0.5 * pow((k - peak) / (k < peak ? left : right), 2));
    for (int k = 0; k < taps; k++)
        weights[k] = (float)(weights[k] / total);
    return (struct pxl_axis){taps, between(g, -20, 20) - peak, 1, weights};
}

static void wide_filters_stay_within_their_tolerance(void **state)
{
    (void)state;
    int shortened = 0;
    for (int seed = 0; seed < 40; seed++) {
        struct graph g = {.b = MODEL_BUILDER, .seed = (uint64_t)seed, .width = 47, .height = 38};
        /* Hard edges are the worst case. */
        const struct planes one = {1, {model_constant(1)}};
        const struct planes box = model_clip(&g.b, any_rect(&g), one);
        const struct planes in = model_difference(&g.b, box, model_clip(&g.b, any_rect(&g), one));
        struct pxl_smooth filter = {.tolerance = pxl_smooth_tolerance(seed % 3 ? PXL_U8 : PXL_U16)};
        filter.x = any_bell(&g);
        filter.y = any_bell(&g);
        filter.border = any_border(&g);
        filter.area = any_rect(&g);
        const struct planes exact =
            model_separable(&g.b, (struct pxl_separable){filter.x, filter.y}, filter.border, in);
        struct expectation expected =
            model_expect(&g.b, filter.area, PXL_F32, exact, (struct planes){0}, NULL);
        pxl_smooth(&g.b, filter, &in.at[0].value, 1, expected.goal.channels);
        shortened += expected.goal.channels[0].node->kind == PXL_NODE_RESAMPLE;
        expected.tolerance = filter.tolerance;
        expect_rendered(test_context(0), &expected, false, "a wide filter");
        pxl_builder_finish(&g.b, NULL);
    }
    assert_true(shortened > 20);
}

int main(int argc, char **argv)
{
    if (argc == 4) {
        first_seed = strtol(argv[1], NULL, 10);
        cpu_count = strtol(argv[2], NULL, 10);
        opencl_count = strtol(argv[3], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_on_the_cpu),
        cmocka_unit_test(random_graphs_on_opencl),
        cmocka_unit_test(codecs_run_beside_the_bands),
        cmocka_unit_test(wide_filters_stay_within_their_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
