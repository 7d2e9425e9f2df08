/* Resizing without a filter, the further filters, and the stages of -thumbnail. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/support.h"

static const struct size targets[] = {{1, 1}, {5, 40}, {23, 17}, {61, 9}};

static struct picture resized(const struct picture *in, const char *step, struct size size)
{
    char steps[160];
    snprintf(steps, sizeof steps, "%s %dx%d!", step, size.width, size.height);
    return run_steps(in, 1, steps);
}

/* Adds a weighted pixel to a premultiplied sum. */
static void add_pixel(double *sum, const double *pixel, double weight)
{
    for (int c = 0; c < 4; c++)
        sum[c] += weight * pixel[3] * (c < 3 ? pixel[c] : 1);
}

static void store(double *pixel, const double *sum)
{
    for (int c = 0; c < 4; c++)
        pixel[c] = c < 3 && sum[3] != 0 ? sum[c] / sum[3] : sum[c];
}

static double overlap(int input, int inputs, int output, int outputs)
{
    const double size = (double)inputs / outputs;
    return fmax(fmin(input + 1, (output + 1) * size) - fmax(input, output * size), 0) / size;
}

static void scale_averages_what_a_pixel_covers(void **state)
{
    (void)state;
    const struct picture in = random_picture(23, 19, true, 1);
    for (const struct size *to = targets; to < targets + COUNT(targets); to++) {
        const struct picture want = new_picture(to->width, to->height, true);
        for (int i = 0; i < to->width * to->height; i++) {
            double sum[4] = {0};
            for (int k = 0; k < in.width * in.height; k++)
                add_pixel(sum, in.pixels[k],
                          overlap(k % in.width, in.width, i % to->width, to->width) *
                              overlap(k / in.width, in.height, i / to->width, to->height));
            store(want.pixels[i], sum);
        }
        const struct picture got = resized(&in, "-scale", *to);
        expect_close(&got, &want, 2e-6, "-scale");
    }
}

static void sample_takes_the_earlier_pixel_at_a_tie(void **state)
{
    (void)state;
    const struct picture in = random_picture(46, 34, true, 2);
    for (const struct size *to = targets; to < targets + COUNT(targets); to++) {
        const struct picture want = new_picture(to->width, to->height, true);
        for (int y = 0; y < to->height; y++)
            for (int x = 0; x < to->width; x++)
                memcpy(pixel_at(&want, x, y),
                       pixel_at(&in, (int)((x + 0.499999) * in.width / to->width),
                                (int)((y + 0.499999) * in.height / to->height)),
                       sizeof *want.pixels);
        const struct picture got = resized(&in, "-sample", *to);
        expect_close(&got, &want, 1e-6, "-sample");
    }
}

/* Bilinear interpolation would give a half in the middle of both. */
static void adaptive_resize_keeps_a_diagonal(void **state)
{
    (void)state;
    for (int rising = 0; rising < 2; rising++) {
        const struct picture in = new_picture(2, 2, false);
        for (int c = 0; c < 3; c++) {
            pixel_at(&in, rising, 0)[c] = pixel_at(&in, !rising, 1)[c] = 1;
            pixel_at(&in, rising, 1)[c] = 0.2;
        }
        const struct picture got = resized(&in, "-adaptive-resize", (struct size){5, 5});
        assert_float_equal(pixel_at(&got, 2, 2)[0], 1, 1e-6);
        assert_float_equal(pixel_at(&got, 2, 1)[0], 0.6, 1e-6);
        assert_float_equal(pixel_at(&got, 2, 3)[0], 0.6 + 0.4 * 0.2, 1e-6);
    }
}

static bool same(const double *a, const double *b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

static void magnify_is_scale2x(void **state)
{
    (void)state;
    const struct picture in = random_picture(19, 13, false, 3), want = new_picture(38, 26, false);
    for (int i = 0; i < in.width * in.height; i++)
        for (int c = 0; c < 3; c++)
            in.pixels[i][c] = c < 2 && in.pixels[i][c] > 0.7;
    for (int i = 0; i < want.width * want.height; i++) {
        const int x = i % want.width / 2, y = i / want.width / 2;
        const int dx = i % 2 ? 1 : -1, dy = i / want.width % 2 ? 1 : -1;
        const double *side = pixel_at(&in, x + dx, y), *end = pixel_at(&in, x, y + dy);
        const bool is_edge = same(side, end) && !same(side, pixel_at(&in, x - dx, y)) &&
                             !same(end, pixel_at(&in, x, y - dy));
        memcpy(want.pixels[i], is_edge ? side : pixel_at(&in, x, y), sizeof *want.pixels);
    }
    const struct picture got = run_steps(&in, 1, "-magnify");
    expect_close(&got, &want, 0, "-magnify");
}

static double sinc(double t)
{
    return t ? sin(M_PI * t) / (M_PI * t) : 1;
}

static double hann(double t)
{
    return t < 4 ? sinc(t) * pow(cos(M_PI * t / 8), 2) : 0;
}

static double welch(double t)
{
    return t < 3 ? sinc(t) * (1 - t * t / 9) : 0;
}

static double spline(double t)
{
    return pow(fmax(2 - t, 0), 3) - 4 * pow(fmax(1 - t, 0), 3);
}

static double lagrange(double t)
{
    return t < 1 ? (t * t - 1) * (t - 2) / 2 : t < 2 ? (1 - t) * (2 - t) * (3 - t) / 6 : 0;
}

static double magic(double t)
{
    return t < 0.5   ? 17.0 / 16 - 1.75 * t * t
           : t < 1.5 ? (1 - t) * (1.75 - t)
                     : -pow(fmax(2.5 - t, 0), 2) / 8;
}

static double five_lobes(double t)
{
    return t < 5 ? sinc(t) * sinc(t / 5) : 0;
}

static double wide_triangle(double t)
{
    return fmax(1.5 - t, 0);
}

static double wide_gaussian(double t)
{
    return t < 4 ? exp(-t * t / 2) : 0;
}

static void filters_have_their_shapes(void **state)
{
    (void)state;
    static const struct {
        const char *step;
        double (*weight)(double distance);
    } cases[] = {
        {"-filter Hann -resize", hann},
        {"-filter Welch -resize", welch},
        {"-filter Spline -resize", spline},
        {"-filter Catrom -define filter:b=1 -resize", spline},
        {"-filter Lagrange -resize", lagrange},
        {"-filter MagicKernelSharp2013 -resize", magic},
        {"-define filter:lobes=5 -resize", five_lobes},
        {"-define filter:window=Sinc -define filter:support=5 -resize", five_lobes},
        {"-filter Triangle -define filter:blur=1.5 -resize", wide_triangle},
        {"-filter Gaussian -define filter:sigma=1 -resize", wide_gaussian},
    };
    const struct picture in = random_picture(44, 1, false, 4), want = new_picture(29, 1, false);
    for (int k = 0; k < COUNT(cases); k++) {
        for (int x = 0; x < want.width; x++) {
            double sum[4] = {0};
            for (int i = 0; i < in.width; i++)
                add_pixel(sum, in.pixels[i], cases[k].weight(fabs((i + 0.5) * 29 / 44 - x - 0.5)));
            store(want.pixels[x], sum);
            want.pixels[x][3] = 1;
        }
        const struct picture got = resized(&in, cases[k].step, (struct size){29, 1});
        expect_close(&got, &want, 2e-6, cases[k].step);
    }
}

static void steps_are_their_parts(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-thumbnail 10%", "-sample 40% -scale 50% -filter LanczosSharp -resize 50%"},
        {"-filter Catrom -thumbnail 25%", "-scale 50% -filter Catrom -resize 50%"},
        {"-thumbnail 50%", "-filter LanczosSharp -resize 50%"},
        {"-resample 36x144", "-resize 50%x200%"},
        {"-resample 144 -resample 36", "-resize 200% -resize 25%"},
        {"-resize 1:1", "-resize 60x60!"},
    };
    const struct picture in = random_picture(80, 60, false, 5);
    for (int k = 0; k < COUNT(cases); k++) {
        const struct picture got = run_steps_on_cpu(&in, 1, cases[k][0]);
        const struct picture want = run_steps_on_cpu(&in, 1, cases[k][1]);
        expect_close(&got, &want, 1e-6, cases[k][0]);
    }
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-scale +1+1", "has no size");
    expect_refused("-sample 99999x99999", "past the limit");
    expect_refused("-adaptive-resize 1e9%", "past the limit");
    expect_refused("-resample 50%", "dots an inch");
    expect_refused("-define filter:lobes=0", "outside the limits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_averages_what_a_pixel_covers),
        cmocka_unit_test(sample_takes_the_earlier_pixel_at_a_tie),
        cmocka_unit_test(adaptive_resize_keeps_a_diagonal),
        cmocka_unit_test(magnify_is_scale2x),
        cmocka_unit_test(filters_have_their_shapes),
        cmocka_unit_test(steps_are_their_parts),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
