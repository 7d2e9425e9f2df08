/* The reference sorts the pixels, and so needs no histogram. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

enum { LUMA = -1 };

struct histogram_case {
    const char *steps;
    int channels;        /* a bit for each, or LUMA */
    double black, white; /* negative to equalize */
    bool percent;
};

static int bin_of(double v)
{
    return (int)lround(65535 * fmin(fmax(v, 0), 1));
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int *sorted_bins(const struct picture *in, int channel)
{
    const size_t count = (size_t)in->width * (size_t)in->height;
    int *bins = test_memory(count, sizeof *bins);
    for (size_t i = 0; i < count; i++) {
        const double *p = in->pixels[i];
        bins[i] = bin_of(channel == LUMA ? 0.212656 * p[0] + 0.715158 * p[1] + 0.072186 * p[2]
                                         : p[channel]);
    }
    qsort(bins, count, sizeof *bins, ascending);
    return bins;
}

static int count_up_to(const int *sorted, int count, int bin)
{
    while (count > 0 && sorted[count - 1] > bin)
        count--;
    return count;
}

static double through_curve(const struct histogram_case *c, const int *sorted, int count, double v)
{
    if (c->black < 0) {
        const double blacks = count_up_to(sorted, count, 0);
        return blacks == count
                   ? v
                   : (count_up_to(sorted, count, bin_of(v)) - blacks) / (count - blacks);
    }
    const int darkest = (int)(c->percent ? c->black * count / 100 : c->black);
    const int lightest = count - 1 - (int)(c->percent ? c->white * count / 100 : c->white);
    if (darkest >= lightest || sorted[darkest] == sorted[lightest])
        return v;
    const double range = sorted[lightest] - sorted[darkest];
    return fmin(fmax((bin_of(v) - sorted[darkest]) / range, 0), 1);
}

static struct picture reference(const struct histogram_case *c, const struct picture *in)
{
    const struct picture out = new_picture(in->width, in->height, in->has_alpha);
    const int count = in->width * in->height;
    for (int k = 0; k < 3 + in->has_alpha; k++) {
        const bool chosen = c->channels == LUMA ? k < 3 : c->channels >> k & 1;
        const int *sorted = sorted_bins(in, c->channels == LUMA ? LUMA : k);
        for (int i = 0; i < count; i++)
            out.pixels[i][k] =
                chosen ? through_curve(c, sorted, count, in->pixels[i][k]) : in->pixels[i][k];
    }
    return out;
}

static const struct histogram_case cases[] = {
    {"-normalize", LUMA, 2, 1, true},
    {"-channel RGBA -equalize", 15, -1},
    {"-equalize", LUMA, -1},
    {"-channel B -equalize", 4, -1},
    {"-contrast-stretch 0", LUMA, 0, 0},
    {"-contrast-stretch 7%", LUMA, 7, 7, true},
    {"-contrast-stretch 3x20%", LUMA, 3, 20, true},
    {"-contrast-stretch 60%,60%", LUMA, 60, 60, true},
    {"-contrast-stretch 100000x0", LUMA, 100000, 0},
    {"-channel RGB -contrast-stretch 5x11", 7, 5, 11},
    {"-channel GA -contrast-stretch 15%x25%", 10, 15, 25, true},
    {"-channel A -normalize", 8, 2, 1, true},
};

static void steps_match_the_reference(void **state)
{
    (void)state;
    static const struct size sizes[] = {{1, 1}, {37, 1}, {1, 23}, {67, 19}};
    for (int i = 0; i < COUNT(cases); i++) {
        for (int s = 0; s < 2 * COUNT(sizes); s++) {
            const struct picture in =
                random_picture(sizes[s / 2].width, sizes[s / 2].height, s % 2, (uint64_t)s);
            const struct picture want = reference(&cases[i], &in);
            const struct picture got =
                (i < 2 && s % 2 ? run_steps : run_steps_on_cpu)(&in, 1, cases[i].steps);
            /* A luma may round into the next bin. */
            expect_close(&got, &want, cases[i].channels == LUMA ? 3e-5 : 1e-6, cases[i].steps);
        }
    }
}

/* Constant channels are folded away while the graph is built, but still have histograms. */
static void flat_channels_are_counted(void **state)
{
    (void)state;
    const struct picture in = random_picture(13, 7, false, 1);
    const struct picture got = run_steps_on_cpu(&in, 1,
                                                "-channel R -function Polynomial 0 -channel G "
                                                "-function Polynomial 0.3 -channel RG -equalize");
    assert_true(got.pixels[5][0] == 0 && got.pixels[5][1] == 1);
    const struct picture flat = run_steps_on_cpu(&in, 1, "-function Polynomial 1.5 -normalize");
    assert_true(flat.pixels[5][0] == 1.5 && flat.pixels[5][2] == 1.5);
    const struct picture dark = run_steps_on_cpu(&in, 1, "-function Polynomial -2 -equalize");
    assert_true(dark.pixels[5][0] == -2 && dark.pixels[5][2] == -2);
}

static void a_later_crop_does_not_narrow_the_histogram(void **state)
{
    (void)state;
    const struct picture in = random_picture(67, 19, false, 2);
    const struct picture whole = run_steps_on_cpu(&in, 1, "-normalize -equalize");
    const struct picture part = run_steps_on_cpu(&in, 1, "-normalize -equalize -crop 3x1+40+9");
    assert_memory_equal(part.pixels, pixel_at(&whole, 40, 9), 3 * sizeof *part.pixels);
}

static const char *const rounds[][12] = {
    {"-blur", "0x1", "-normalize"},
    {"-channel", "GA", "-equalize", "+channel", "-flip"},
    {"(", "+clone", "-flop", "-equalize", ")", "-compose", "Multiply", "-composite", "-normalize"},
    {"(", "+clone", "-blur", "0x1", "-normalize", ")", "-compose", "Overlay", "-composite"},
    {"-normalize", "-blur", "0x1", "-roll", "+2+1"},
};

struct chain {
    struct picture input;
    const char *const *words;
    int length;
    bool kept; /* after each round, so that no chain forms */
};

static pixcl_image *chained(pixcl_context *context, const void *user)
{
    const struct chain *chain = user;
    size_t count = 0;
    while (chain->words[count])
        count++;
    pixcl_image *image = image_of(context, &chain->input, PIXCL_F32), *next;
    for (int i = 0; i < chain->length * (1 + chain->kept); i++, image = next) {
        if (chain->kept && i % 2)
            expect_ok(pixcl_image_keep(image, 0, &next, &err));
        else
            expect_ok(pixcl_apply_steps(context, image, chain->words, count, NULL, 0, &next, &err));
        pixcl_image_release(image);
    }
    return image;
}

static void long_chains_equal_their_steps_one_by_one(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(rounds); i++) {
        struct chain chain = {random_picture(23, 17, i % 3 == 1, 5), rounds[i], 6};
        const struct picture lazy = compute_everywhere(chained, &chain);
        chain.kept = true;
        const struct picture stepwise = compute_everywhere(chained, &chain);
        expect_close(&lazy, &stepwise, 0, rounds[i][0]);
    }
}

static void checkpoints_serve_surveys_that_see_more_than_the_result(void **state)
{
    (void)state;
#define ROUND "( +clone -blur 0x1 -equalize ) -compose Overlay -composite -normalize "
    const struct picture in = random_picture(40, 30, true, 6);
    const struct picture whole = run_steps_on_cpu(&in, 1, ROUND ROUND ROUND "-crop 30x20+8+7");
    const struct picture part = run_steps_on_cpu(&in, 1, ROUND ROUND ROUND "-crop 1x1+8+7");
    assert_memory_equal(part.pixels, whole.pixels, sizeof *part.pixels);
}

static void count_passes(void *user, pixcl_topic topic, const char *message, double seconds)
{
    (void)topic, (void)seconds;
    *(int *)user += strncmp(message, "pass", 4) == 0;
}

static int passes_to_read(pixcl_image *image)
{
    int passes = 0;
    pixcl_image *kept;
    pixcl_context_set_log(test_context(0), PIXCL_LOG_EXPLAIN, count_passes, &passes);
    expect_ok(pixcl_image_keep(image, 0, &kept, &err));
    pixcl_context_set_log(test_context(0), 0, NULL, NULL);
    pixcl_image_release(kept);
    return passes;
}

static int passes_of(const struct chain *chain)
{
    pixcl_image *image = chained(test_context(0), chain);
    const int passes = passes_to_read(image);
    pixcl_image_release(image);
    return passes;
}

static void passes_grow_as_the_chain_does(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(rounds); i++) {
        struct chain chain = {random_picture(9, 7, i % 3 == 1, 5), rounds[i], 6};
        const int few = passes_of(&chain);
        chain.length *= 10;
        assert_in_range(passes_of(&chain), few, 12 * few);
    }
}

static void a_later_read_computes_only_its_own_pixels(void **state)
{
    (void)state;
    const struct chain chain = {random_picture(9, 7, false, 5), rounds[0], 8};
    pixcl_image *image = chained(test_context(0), &chain);
    const int first = passes_to_read(image);
    assert_true(first > 8);
    assert_in_range(passes_to_read(image), 1, 9);
    pixcl_image_release(image);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-contrast-stretch -1", "outside the limits");
    expect_refused("-contrast-stretch 1x2x3", "usage: -contrast-stretch BLACK[xWHITE][%]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_the_reference),
        cmocka_unit_test(flat_channels_are_counted),
        cmocka_unit_test(a_later_crop_does_not_narrow_the_histogram),
        cmocka_unit_test(long_chains_equal_their_steps_one_by_one),
        cmocka_unit_test(checkpoints_serve_surveys_that_see_more_than_the_result),
        cmocka_unit_test(passes_grow_as_the_chain_does),
        cmocka_unit_test(a_later_read_computes_only_its_own_pixels),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
