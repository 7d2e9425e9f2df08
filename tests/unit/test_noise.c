#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/support.h"

enum { SIDE = 160, PIXELS = SIDE * SIDE, DRAWS = 3 * PIXELS };

/* The chance that noise of strength `a` turns `v` into at most `x`. */
typedef double distribution_fn(double x, double v, double a);

static double unit(double v)
{
    return fmin(fmax(v, 0), 1);
}

static double normal(double deviations)
{
    return erfc(-deviations / sqrt(2)) / 2;
}

static double uniform(double x, double v, double a)
{
    return unit((x - v) * 64 / a + 0.5);
}

static double gaussian(double x, double v, double a)
{
    return normal((x - v) / (a * 5 / 64));
}

static double multiplicative(double x, double v, double a)
{
    return normal((x / v - 1) * 4 / a);
}

static double laplacian(double x, double v, double a)
{
    const double tail = exp(-fabs(x - v) / (a * 5 / 128)) / 2;
    return x < v ? tail : 1 - tail;
}

static double impulse(double x, double v, double a)
{
    return x < 0 ? 0 : x < v ? a / 20 : x < 1 ? 1 - a / 20 : 1;
}

static double poisson(double x, double v, double a)
{
    const double mean = 12.5 * a * v;
    double sum = 0;
    for (int k = 0; k <= x * 12.5 * a; k++)
        sum += exp(k * log(mean) - mean - lgamma(k + 1));
    return sum;
}

static double replaced(double x, double v, double a)
{
    (void)v;
    return unit(x / a);
}

static const struct kind {
    const char *name;
    distribution_fn *distribution;
} kinds[] = {
    {"Uniform", uniform},     {"Gaussian", gaussian}, {"Multiplicative", multiplicative},
    {"Laplacian", laplacian}, {"Impulse", impulse},   {"Poisson", poisson},
    {"Random", replaced},
};

static struct picture noise_on_flat(double v, const char *kind, double attenuate, int seed)
{
    const struct picture in = new_picture(SIDE, SIDE, false);
    for (int i = 0; i < DRAWS; i++)
        in.pixels[i / 3][i % 3] = v;
    char steps[96];
    snprintf(steps, sizeof steps, "-seed %d -attenuate %g +noise %s", seed, attenuate, kind);
    return run_steps_on_cpu(&in, 1, steps);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov and Smirnov's distance, taken on both sides of each value so that steps count. */
static double distance_from(const struct kind *kind, const struct picture *got, double v, double a)
{
    const double rounding = 1e-6;
    static double sorted[DRAWS];
    for (int i = 0; i < DRAWS; i++)
        sorted[i] = got->pixels[i / 3][i % 3];
    qsort(sorted, DRAWS, sizeof *sorted, ascending);
    double worst = 0;
    for (int first = 0, end = 0; first < DRAWS; first = end) {
        while (end < DRAWS && sorted[end] == sorted[first])
            end++;
        const double below = kind->distribution(sorted[first] - rounding, v, a);
        const double up_to = kind->distribution(sorted[first] + rounding, v, a);
        worst = fmax(worst,
                     fmax(fabs(below - (double)first / DRAWS), fabs(up_to - (double)end / DRAWS)));
    }
    return worst;
}

static void draws_follow_their_distributions(void **state)
{
    (void)state;
    /* Poisson changes its method between the second and the third, at a mean of 4. */
    static const struct {
        int code;
        double attenuate;
    } settings[] = {{10, 0.5}, {81, 1}, {82, 1}, {230, 8}};
    const double one_in_100000 = 2.47 / sqrt(DRAWS);
    for (int k = 0; k < COUNT(kinds); k++) {
        for (int s = 0; s < COUNT(settings); s++) {
            const double v = settings[s].code / 255.0, a = settings[s].attenuate;
            const struct picture got = noise_on_flat(v, kinds[k].name, a, 10 * k + s);
            const double distance = distance_from(&kinds[k], &got, v, a);
            if (!(distance < one_in_100000))
                fail_msg("%s of %g on %g is %g from its distribution", kinds[k].name, a, v,
                         distance);
        }
    }
}

/* Of the first channel of `a` and one of `b`, `shift` pixels on; and of their squares. */
static void expect_unrelated(const struct picture *a, const struct picture *b, int channel,
                             int shift)
{
    for (int power = 1; power <= 2; power++) {
        double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
        for (int i = 0; i < PIXELS; i++) {
            const double p = pow(a->pixels[i][0] - 0.4, power);
            const double q = pow(b->pixels[(i + shift) % PIXELS][channel] - 0.4, power);
            x += p / PIXELS;
            y += q / PIXELS;
            xx += p * p / PIXELS;
            yy += q * q / PIXELS;
            xy += p * q / PIXELS;
        }
        assert_true(fabs(xy - x * y) / sqrt((xx - x * x) * (yy - y * y)) < 4.5 / sqrt(PIXELS));
    }
}

static void channels_pixels_and_seeds_are_unrelated(void **state)
{
    (void)state;
    static const int shifts[] = {1, 2, SIDE - 1, SIDE, SIDE + 1};
    for (int k = 0; k < COUNT(kinds); k++) {
        const struct picture one = noise_on_flat(0.4, kinds[k].name, 1, 0);
        const struct picture next = noise_on_flat(0.4, kinds[k].name, 1, 1);
        expect_unrelated(&one, &one, 1, 0);
        expect_unrelated(&one, &one, 2, 0);
        expect_unrelated(&one, &next, 0, 0);
        for (int i = 0; i < COUNT(shifts); i++) {
            expect_unrelated(&one, &one, 0, shifts[i]);
            expect_unrelated(&one, &next, 0, shifts[i]);
        }
    }
}

static bool repeats(const char *steps)
{
    const struct picture in = random_picture(13, 7, true, 1);
    const struct picture a = run_steps_on_cpu(&in, 1, steps), b = run_steps_on_cpu(&in, 1, steps);
    for (int i = 0; i < 4 * 13 * 7; i++)
        if (a.pixels[i / 4][i % 4] != b.pixels[i / 4][i % 4])
            return false;
    return true;
}

static void only_a_seed_makes_noise_repeat(void **state)
{
    (void)state;
    assert_true(repeats("-seed 0 +noise Gaussian"));
    assert_true(repeats("-seed -5 +noise gaussian"));
    assert_true(repeats("-seed 1766670000000 +noise GAUSSIAN"));
    assert_false(repeats("+noise Gaussian"));
    assert_false(repeats("-seed 1 +seed +noise Gaussian"));
}

static void every_back_end_draws_the_same(void **state)
{
    (void)state;
    const struct picture in = random_picture(139, 53, true, 2);
    run_steps(&in, 1, "-seed 3 +noise Poisson +noise Laplacian");
    run_steps(&in, 1, "-seed 4 +noise Impulse +noise Multiplicative +noise Uniform");
}

static void only_the_chosen_channels_get_noise(void **state)
{
    (void)state;
    const struct picture in = random_picture(13, 7, true, 3);
    const struct picture got = run_steps_on_cpu(&in, 1, "-seed 1 -channel GA +noise Random");
    for (int i = 0; i < 4 * 13 * 7; i++)
        assert_int_equal(fabs(got.pixels[i / 4][i % 4] - in.pixels[i / 4][i % 4]) > 1e-6, i % 2);
}

static void poisson_without_light_is_black(void **state)
{
    (void)state;
    const struct picture unlit = noise_on_flat(0, "Poisson", 1, 1);
    const struct picture unexposed = noise_on_flat(0.6, "Poisson", 0, 1);
    for (int i = 0; i < DRAWS; i++)
        assert_true(unlit.pixels[i / 3][i % 3] == 0 && unexposed.pixels[i / 3][i % 3] == 0);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("+noise Gausian", "did you mean Gaussian?");
    expect_refused("-seed 1.5", "not a whole number");
    expect_refused("-seed 1e300", "outside the limits");
    expect_refused("-attenuate -1", "outside the limits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_follow_their_distributions),
        cmocka_unit_test(channels_pixels_and_seeds_are_unrelated),
        cmocka_unit_test(only_a_seed_makes_noise_repeat),
        cmocka_unit_test(every_back_end_draws_the_same),
        cmocka_unit_test(only_the_chosen_channels_get_noise),
        cmocka_unit_test(poisson_without_light_is_black),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
