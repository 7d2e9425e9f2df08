/* The steps that leave a picture with few colours. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/support.h"

static bool same_color(const double *a, const double *b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

static int count_colors(const struct picture *picture)
{
    int count = 0;
    for (int i = 0; i < picture->width * picture->height; i++) {
        int first = 0;
        while (!same_color(picture->pixels[first], picture->pixels[i]))
            first++;
        count += first == i;
    }
    return count;
}

static struct picture gray_ramp(int width, int height)
{
    const struct picture ramp = new_picture(width, height, false);
    for (int i = 0; i < width * height; i++)
        for (int c = 0; c < 3; c++)
            ramp.pixels[i][c] = round(255.0 * (i % width) / (width - 1)) / 255;
    return ramp;
}

static void few_colors_are_kept(void **state)
{
    (void)state;
    const struct picture in = random_picture(16, 16, true, 1);
    const struct picture got = run_steps(&in, 1, "-colors 256");
    expect_close(&got, &in, 1e-6, "-colors");
}

static void colors_are_no_more_than_asked(void **state)
{
    (void)state;
    static const int counts[] = {1, 2, 7, 256};
    for (int i = 0; i < 2 * COUNT(counts); i++) {
        const struct picture in = random_picture(41, 29, i % 2, 2);
        char steps[32];
        snprintf(steps, sizeof steps, "-colors %d", counts[i / 2]);
        const struct picture got = run_steps(&in, 1, steps);
        assert_in_range(count_colors(&got), (counts[i / 2] + 1) * 3 / 4, counts[i / 2]);
        for (int p = 0; counts[i / 2] == 256 && p < in.width * in.height; p++)
            if (in.pixels[p][3] == 0 || in.pixels[p][3] == 1)
                assert_true(got.pixels[p][3] == in.pixels[p][3]);
    }
}

/* For evenly spread values, the best levels are the middles of equal parts. */
static void a_ramp_gets_the_best_levels(void **state)
{
    (void)state;
    const struct picture in = gray_ramp(256, 1);
    const struct picture got = run_steps(&in, 1, "-dither None -colors 4");
    double error = 0, least = 0;
    for (int x = 0; x < 256; x++) {
        error += pow(255 * got.pixels[x][0] - x, 2);
        least += pow(x % 64 - 31.5, 2);
    }
    assert_true(error < 1.005 * least);
}

static void diffusion_keeps_the_mean(void **state)
{
    (void)state;
    static const char *const steps[] = {"-dither FloydSteinberg -remap pattern:gray50",
                                        "-dither FloydSteinberg -posterize 2"};
    const struct picture in = gray_ramp(128, 32);
    for (int s = 0; s < COUNT(steps); s++) {
        const struct picture got = run_steps(&in, 1, steps[s]);
        assert_int_equal(count_colors(&got), 2);
        double errors[8] = {0};
        for (int i = 0; i < 128 * 32; i++)
            errors[i % 128 / 16] += (got.pixels[i][1] - in.pixels[i][1]) / (16 * 32);
        for (int part = 0; part < COUNT(errors); part++)
            assert_true(fabs(errors[part]) < 0.02);
    }
}

static void the_nearest_color_is_found(void **state)
{
    (void)state;
    static const char *const steps[] = {"-dither None -remap netscape:",
                                        "-dither None -channel RGB -posterize 6"};
    for (int s = 0; s < 2 * COUNT(steps); s++) {
        const struct picture in = random_picture(67, 45, s % 2, 3);
        const struct picture want = random_picture(67, 45, s % 2, 3);
        for (int i = 0; i < 67 * 45; i++)
            for (int c = 0; c < 3; c++)
                want.pixels[i][c] = round(in.pixels[i][c] * 5) / 5;
        const struct picture got = run_steps(&in, 1, steps[s / 2]);
        expect_close(&got, &want, 1e-6, steps[s / 2]);
    }
}

/* Bayer's matrix, from the bits of a position. */
static int bayer_4x4(int x, int y)
{
    static const int corners[2][2] = {{0, 2}, {3, 1}};
    return 1 + 4 * corners[y % 2][x % 2] + corners[y / 2 % 2][x / 2 % 2];
}

static void ordered_dither_matches_reference(void **state)
{
    (void)state;
    static const int levels[] = {2, 5, 3};
    for (int s = 0; s < COUNT(awkward_sizes); s++) {
        const struct size size = awkward_sizes[s];
        const struct picture in = random_picture(size.width, size.height, false, 4);
        const struct picture want = new_picture(size.width, size.height, false);
        for (int i = 0; i < size.width * size.height; i++)
            for (int c = 0; c < 3; c++) {
                const int top = levels[c] - 1;
                const int pattern = (int)lround(in.pixels[i][c] * 255) * (16 * top + 1) / 255;
                const int level =
                    pattern / 16 + (pattern % 16 >= bayer_4x4(i % size.width, i / size.width));
                want.pixels[i][c] = fmin((double)level / top, 1);
            }
        const struct picture got = run_steps(&in, 1, "-ordered-dither o4x4,2,5,3");
        expect_close(&got, &want, 1e-6, "-ordered-dither");
    }
}

static void monochrome_cuts_between_the_extremes(void **state)
{
    (void)state;
    const struct picture in = gray_ramp(10, 3), want = gray_ramp(10, 3);
    for (int i = 0; i < 30; i++)
        for (int c = 0; c < 3; c++) {
            in.pixels[i][c] = (20 + 6 * (i % 10)) / 255.0;
            want.pixels[i][c] = i % 10 >= 5;
        }
    const struct picture got = run_steps(&in, 1, "-monochrome");
    expect_close(&got, &want, 0, "-monochrome");
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-colors 0", "1 to 256");
    expect_refused("-ordered-dither o5x5", "o5x5");
    expect_refused("-ordered-dither o4x4,2,2,2,2,2", "from 1 to 4");
    expect_refused("-remap missing.png", "missing.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_colors_are_kept),
        cmocka_unit_test(colors_are_no_more_than_asked),
        cmocka_unit_test(a_ramp_gets_the_best_levels),
        cmocka_unit_test(diffusion_keeps_the_mean),
        cmocka_unit_test(the_nearest_color_is_found),
        cmocka_unit_test(ordered_dither_matches_reference),
        cmocka_unit_test(monochrome_cuts_between_the_extremes),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
