/* Every kernel template and variant against the model, on ragged sizes and in launches of a few
 * rows. Each has its own pixel formats, so that one kernel a variant covers all of those too. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/context.h"
#include "support/model.h"

enum { LONGEST_SIDE = 70000 };

typedef struct planes variant_fn(struct pxl_builder *b, struct pxl_border border, struct planes in,
                                 uint64_t *seed);

struct variant {
    const char *name;
    variant_fn *build;
    struct pxl_layout from;
    enum pxl_sample to;
    enum pxl_edge edge_x, edge_y;
    double scale; /* of the source, to the result */
    enum { NO_TALLIES, SUMS, HISTOGRAMS } tallies;
};

#define VARIANT(name)                                                                             \
    static struct planes name(struct pxl_builder *b,                                              \
                              struct pxl_border border __attribute__((unused)), struct planes in, \
                              uint64_t *seed __attribute__((unused)))

static struct planes separable(struct pxl_builder *b, struct pxl_border border, struct planes in,
                               uint64_t *seed, int taps_x, int taps_y, int step, enum pxl_fold fold)
{
    struct pxl_separable filter = {.x = random_axis(taps_x, -taps_x / 2, step, seed), .fold = fold};
    filter.y = random_axis(taps_y, -taps_y / 2, step, seed);
    return model_separable(b, filter, border, in);
}

/* The runs are the same at every size, since the kernel's shape depends on them. */
static struct planes resample(struct pxl_builder *b, struct pxl_border border, struct planes in,
                              uint64_t *seed, int taps_x, int taps_y, double scale)
{
    struct pxl_resample filter = {.x = random_runs(0, 600, taps_x, scale, seed)};
    filter.y = random_runs(0, 80, taps_y, scale, seed);
    return model_resample(b, filter, border, in);
}

VARIANT(point)
{
    return model_affine(b, 1.25f, -0.125f, in);
}

VARIANT(curves)
{
    return model_curve(b, in);
}

VARIANT(point_with_views)
{
    const struct planes moved = model_move(b, 2, -1, model_affine(b, 0.5f, 0.25f, in));
    return model_difference(b, model_clip(b, (struct pxl_rect){1, -9, 100, 9}, moved),
                            model_affine(b, 0.01f, 0, model_position(b)));
}

/* Its numbers are too many to pass by value. */
VARIANT(long_point)
{
    for (int i = 0; i < 80; i++)
        in = model_affine(b, -0.99f, 1 - 0.001f * (float)i, in);
    return in;
}

VARIANT(tiled_sum)
{
    return separable(b, border, in, seed, 5, 4, 1, PXL_FOLD_SUM);
}

VARIANT(tiled_pairs)
{
    const struct pxl_separable filter = {symmetric_axis(7, -3, 1, seed),
                                         symmetric_axis(5, -1, 1, seed)};
    return model_separable(b, filter, border, in);
}

/* The spaced axis makes each of these too large for a tile. */
VARIANT(direct_pairs)
{
    const struct pxl_axis paired = symmetric_axis(7, -3, 1, seed),
                          spaced = random_axis(2, -1, 3, seed);
    in = model_separable(b, (struct pxl_separable){paired, spaced}, border, in);
    return model_separable(b, (struct pxl_separable){spaced, paired}, border, in);
}

VARIANT(tiled_minimum)
{
    return separable(b, border, in, seed, 3, 3, 1, PXL_FOLD_MIN);
}

VARIANT(dilated_sum)
{
    return separable(b, border, in, seed, 3, 3, 5, PXL_FOLD_SUM);
}

VARIANT(direct_maximum)
{
    return separable(b, border, in, seed, 10, 2, 3, PXL_FOLD_MAX);
}

VARIANT(dilated_maximum)
{
    return separable(b, border, in, seed, 2, 3, 4, PXL_FOLD_MAX);
}

/* On four lanes it would be too long to unroll. */
VARIANT(long_sum)
{
    return separable(b, border, in, seed, 1, 67, 1, PXL_FOLD_SUM);
}

/* One pass for each direction, both as resamplings. */
VARIANT(sums_as_runs)
{
    return separable(b, border, in, seed, 131, 133, 1, PXL_FOLD_SUM);
}

VARIANT(direct_long_sum)
{
    return separable(b, border, in, seed, 1, 260, 1, PXL_FOLD_SUM);
}

VARIANT(enlarging)
{
    return resample(b, border, in, seed, 4, 3, 0.3);
}

VARIANT(shrinking)
{
    return resample(b, border, in, seed, 11, 12, 8.5);
}

/* The smaller results lie inside the even runs, and the largest reach their ends. */
VARIANT(even_shrinking)
{
    return model_resample(b, (struct pxl_resample){even_runs(251, 7, 3), even_runs(67, 7, 3)},
                          border, in);
}

/* It reads more columns than any tile has. On a narrow result, whole vectors of work-items idle. */
VARIANT(direct_resample)
{
    return resample(b, border, in, seed, 260, 1, 1);
}

VARIANT(dense_stencil)
{
    return model_stencil(b, dense_taps((struct pxl_rect){-1, -2, 2, 2}, seed), 12, border, in);
}

VARIANT(sparse_stencil)
{
    return model_stencil(b, random_taps(5, 6, seed), 5, border, in);
}

VARIANT(window)
{
    return model_window(b, random_taps(3, 2, seed), border, in);
}

VARIANT(direct_stencil)
{
    static const struct pxl_tap taps[] = {{0, -70, 0.5f}, {1, 0, 0.25f}, {3, 2, -0.75f}};
    return model_stencil(b, taps, COUNT(taps), border, in);
}

VARIANT(direct_window)
{
    static const struct pxl_tap taps[] = {{0, -70}, {1, 0}, {3, 2}};
    return model_window(b, taps, border, in);
}

VARIANT(median_of_9)
{
    return model_median(b, (struct pxl_rect){-1, -1, 2, 2}, border, in);
}

VARIANT(padded_median)
{
    return model_median(b, (struct pxl_rect){-3, 0, 1, 3}, border, in);
}

static struct planes square(struct pxl_builder *b, struct pxl_border border, struct planes in,
                            int side)
{
    return model_square(b, side, model_affine(b, 1.07f, -3.3f, model_position(b)), border.domain,
                        in);
}

VARIANT(premultiplied_square)
{
    struct planes weighted = model_premultiply(b, in);
    weighted.at[weighted.count++] = in.at[3];
    return square(b, border, weighted, 2);
}

VARIANT(large_square)
{
    return square(b, border, in, 4);
}

VARIANT(turn)
{
    const struct pxl_gather half_turn = {
        .xx = -1, .x0 = border.domain.x1 - 1, .yy = -1, .y0 = border.domain.y1 - 1};
    return model_turn(b, half_turn, border.domain, in);
}

VARIANT(scatter)
{
    const struct planes xy = model_position(b);
    const struct planes controls = {4, {xy.at[0], xy.at[1], in.at[0], model_constant(0.2f)}};
    return model_scatter(b, 6, controls, border.domain, in);
}

#define NAMED(name) #name, name

static const struct variant variants[] = {
    {NAMED(point), {PXL_F32, 4}, PXL_U8},
    {NAMED(curves), {PXL_U8, 3}, PXL_U16},
    {NAMED(point_with_views), {PXL_U8, 3}, PXL_U16},
    {NAMED(long_point), {PXL_U16, 1}, PXL_F32},
    {NAMED(tiled_sum), {PXL_F32, 3}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_MIRROR},
    {NAMED(tiled_pairs), {PXL_U8, 4}, PXL_F32, PXL_EDGE_MIRROR, PXL_EDGE_CLAMP},
    {NAMED(direct_pairs), {PXL_U8, 1}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_FOLD},
    {NAMED(tiled_minimum), {PXL_U8, 1}, PXL_U8, PXL_EDGE_MIRROR, PXL_EDGE_FOLD},
    {NAMED(dilated_sum), {PXL_F32, 3}, PXL_F32, PXL_EDGE_MIRROR, PXL_EDGE_MIRROR},
    {NAMED(direct_maximum), {PXL_U8, 1}, PXL_U8, PXL_EDGE_CLAMP, PXL_EDGE_FOLD},
    {NAMED(dilated_maximum), {PXL_U16, 2}, PXL_U8, PXL_EDGE_FOLD, PXL_EDGE_CLAMP},
    {NAMED(long_sum), {PXL_F32, 1}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_FOLD},
    {NAMED(sums_as_runs), {PXL_U8, 1}, PXL_F32, PXL_EDGE_MIRROR, PXL_EDGE_CLAMP},
    {NAMED(direct_long_sum), {PXL_F32, 1}, PXL_U16, PXL_EDGE_CLAMP, PXL_EDGE_MIRROR},
    {NAMED(enlarging), {PXL_U8, 4}, PXL_U16, PXL_EDGE_CLAMP, PXL_EDGE_CLAMP, 0.3},
    {NAMED(shrinking), {PXL_U8, 2}, PXL_F32, PXL_EDGE_MIRROR, PXL_EDGE_CLAMP, 8.5},
    {NAMED(even_shrinking), {PXL_U8, 3}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_MIRROR, 3},
    {NAMED(direct_resample), {PXL_U8, 1}, PXL_U16, PXL_EDGE_FOLD, PXL_EDGE_CLAMP},
    {NAMED(direct_resample), {PXL_F32, 3}, PXL_U8, PXL_EDGE_CLAMP, PXL_EDGE_CLAMP},
    {NAMED(dense_stencil), {PXL_U16, 4}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_FOLD},
    {NAMED(sparse_stencil), {PXL_F32, 2}, PXL_U16, PXL_EDGE_MIRROR, PXL_EDGE_MIRROR},
    {NAMED(sparse_stencil), {PXL_U8, 3}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_FOLD},
    {NAMED(window), {PXL_U16, 3}, PXL_U8, PXL_EDGE_CLAMP, PXL_EDGE_MIRROR},
    {NAMED(direct_stencil), {PXL_U8, 1}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_MIRROR},
    {NAMED(direct_window), {PXL_U8, 1}, PXL_F32, PXL_EDGE_FOLD, PXL_EDGE_MIRROR},
    {NAMED(median_of_9), {PXL_U8, 3}, PXL_U8, PXL_EDGE_MIRROR, PXL_EDGE_FOLD},
    {NAMED(padded_median), {PXL_F32, 2}, PXL_F32, PXL_EDGE_CLAMP, PXL_EDGE_CLAMP},
    {NAMED(premultiplied_square), {PXL_U8, 4}, PXL_F32},
    {NAMED(large_square), {PXL_U8, 3}, PXL_F32},
    {NAMED(large_square), {PXL_F32, 1}, PXL_F32},
    {NAMED(turn), {PXL_U8, 3}, PXL_U8},
    {NAMED(scatter), {PXL_U8, 4}, PXL_U8},
    {"sums", point, {PXL_U16, 3}, PXL_U16, .tallies = SUMS},
    {"histograms", point, {PXL_F32, 3}, .tallies = HISTOGRAMS},
};

/* Oclgrind interprets each work-item, a million times slower than a GPU runs it. */
static bool is_simulated(void)
{
    return getenv("OCLGRIND_DATA_RACES") != NULL;
}

static void check(const struct variant *variant, struct pxl_pixels source, struct size size,
                  int launch_rows)
{
    static const enum pxl_tally_kind kinds[][3] = {
        [SUMS] = {PXL_TALLY_SUM, PXL_TALLY_MAX, PXL_TALLY_SUM},
        [HISTOGRAMS] = {PXL_TALLY_HISTOGRAM, PXL_TALLY_MAX, PXL_TALLY_HISTOGRAM}};
    struct pxl_builder b = MODEL_BUILDER;
    uint64_t seed = 1;
    const struct pxl_border border = {source.rect, variant->edge_x, variant->edge_y};
    const struct planes none = {0};
    const struct planes out = variant->build(&b, border, model_source(&b, source, false), &seed);
    const float gain = variant->tallies == SUMS ? 0x1p24f : 65535;
    const struct expectation expected = model_expect(
        &b, pxl_rect_sized(size.width, size.height), variant->to ? variant->to : PXL_U8,
        variant->to ? out : none, variant->tallies ? model_affine(&b, gain, 0, out) : none,
        kinds[variant->tallies]);

    for (int i = 0; i < test_context_count(); i++) {
        char what[96];
        snprintf(what, sizeof what, "%s on %dx%d in context %d, %d rows a launch", variant->name,
                 size.width, size.height, i, launch_rows);
        test_context(i)->launch_rows = launch_rows;
        expect_rendered(test_context(i), &expected, false, what);
    }
    pxl_builder_finish(&b, NULL);
}

static struct pxl_pixels source_for(const struct variant *variant, struct size size)
{
    const double scale = variant->scale ? variant->scale : 1;
    uint64_t seed = (uint64_t)size.width;
    return random_pixels(
        variant->from,
        pxl_rect_sized((int)ceil(size.width * scale), (int)ceil(size.height * scale)), &seed);
}

static void ragged_sizes(void **state)
{
    (void)state;
    static const struct {
        struct size size;
        int launch_rows;
        bool quick;
    } cases[] = {
        {{1, 1}, 0, true}, {{1, 19}, 0, true}, {{131, 1}, 0, true}, {{13, 9}, 7, true},
        {{5, 2}, 1, true}, {{127, 15}, 1},     {{128, 16}, 0},      {{129, 17}, 7},
        {{37, 131}, 64},   {{521, 7}, 0},      {{251, 67}, 0},
    };
    for (const struct variant *v = variants; v < variants + COUNT(variants); v++)
        for (int i = 0; i < COUNT(cases); i++)
            if (cases[i].quick || !is_simulated())
                check(v, source_for(v, cases[i].size), cases[i].size, cases[i].launch_rows);
}

static void sides_past_any_image_object(void **state)
{
    (void)state;
    if (is_simulated())
        skip();
    const struct size wide = {LONGEST_SIDE, 3}, tall = {1, LONGEST_SIDE};
    for (const struct variant *v = variants; v < variants + COUNT(variants); v++) {
        if (v->build == point || v->build == tiled_minimum || v->build == turn) {
            check(v, source_for(v, wide), wide, 0);
            check(v, source_for(v, tall), tall, 0);
        }
    }
}

/* Each pixel adds 2^24 to the sums, the most that one can. */
static void white_does_not_overflow(void **state)
{
    (void)state;
    const struct size size = is_simulated() ? (struct size){3, 65} : (struct size){131, 130};
    for (const struct variant *v = variants; v < variants + COUNT(variants); v++) {
        if (v->from.sample != PXL_U16 || (is_simulated() && !v->tallies))
            continue;
        const struct pxl_pixels white = source_for(v, size);
        memset(white.data, 0xff, white.stride * (size_t)size.height);
        check(v, white, size, 0);
    }
}

static void awkward_floats(void **state)
{
    (void)state;
    /* `point` makes exactly a half of 0.5, which lies between two code values. */
    static const float values[] = {0.5f,   NAN,   -0.0f,   INFINITY, 1e-42f, -INFINITY, 0,
                                   1e-20f, 3e38f, -3e38f,  -1,       1e-31f, 0.1f,      0.9f,
                                   1,      -NAN,  0.1016f, 0.8984f,  2};
    const struct size size = {COUNT(values), 3};
    for (const struct variant *v = variants; v < variants + COUNT(variants); v++) {
        if (v->from.sample != PXL_F32)
            continue;
        const struct pxl_pixels source = source_for(v, size);
        float *row = (float *)pxl_pixel_at(&source, 0, 1);
        for (int i = 0; i < size.width * v->from.channels; i++)
            row[i] = values[i % COUNT(values)];
        check(v, source, size, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ragged_sizes),
        cmocka_unit_test(sides_past_any_image_object),
        cmocka_unit_test(white_does_not_overflow),
        cmocka_unit_test(awkward_floats),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
