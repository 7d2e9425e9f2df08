/* The pictures that are made from nothing, and tiling. */
#include <math.h>
#include <string.h>

#include "support/support.h"

enum { WIDTH = 41, HEIGHT = 23 };

static double downwards(int x, int y)
{
    (void)x;
    return y / 22.0;
}

static double to_the_north_east(int x, int y)
{
    return (40.0 * x + 22.0 * (22 - y)) / (40 * 40 + 22 * 22);
}

/* The line is just long enough for two corners to have the pure colours, as in CSS. */
static double at_120_degrees(int x, int y)
{
    return (x * sqrt(3) + y) / (40 * sqrt(3) + 22);
}

static double along_a_vector(int x, int y)
{
    return ((x - 5) * 20.0 + (y - 3) * 10.0) / 500;
}

static double in_circles(int x, int y)
{
    return hypot(x - 20, y - 11) / 20;
}

static double in_ellipses(int x, int y)
{
    return hypot((x - 20) / 20.0, (y - 11) / 11.0);
}

static double in_turned_ellipses(int x, int y)
{
    return hypot((y - 6) / 30.0, (x - 5) / 10.0);
}

#define RED_TO_BLUE(settings, kind) "-size 41x23 " settings " " kind ":red-rgba(0,0,255,0.25)"

static void gradients_mix_premultiplied_colors(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        double (*share)(int x, int y);
    } cases[] = {
        {RED_TO_BLUE("", "gradient"), downwards},
        {RED_TO_BLUE("-define gradient:direction=NorthEast", "gradient"), to_the_north_east},
        {RED_TO_BLUE("-define gradient:angle=120", "gradient"), at_120_degrees},
        {RED_TO_BLUE("-define gradient:vector=5,3,25,13", "gradient"), along_a_vector},
        {RED_TO_BLUE("", "radial-gradient"), in_circles},
        {RED_TO_BLUE("-define gradient:extent=Ellipse", "radial-gradient"), in_ellipses},
        {RED_TO_BLUE(
             "-define gradient:center=5,6 -define gradient:radii=30,10 -define gradient:angle=90",
             "radial-gradient"),
         in_turned_ellipses},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        const struct picture want = new_picture(WIDTH, HEIGHT, true);
        for (int at = 0; at < WIDTH * HEIGHT; at++) {
            const double t = fmin(fmax(cases[i].share(at % WIDTH, at / WIDTH), 0), 1),
                         alpha = 1 - 0.75 * t;
            memcpy(want.pixels[at], (double[]){(1 - t) / alpha, 0, 0.25 * t / alpha, alpha},
                   sizeof want.pixels[at]);
        }
        const struct picture got = run_steps(NULL, 0, cases[i].steps);
        expect_close(&got, &want, 1e-6, cases[i].steps);
    }
}

static void a_gradient_of_one_row_runs_along_it(void **state)
{
    (void)state;
    const struct picture got = run_steps_on_cpu(NULL, 0, "-size 5x1 gradient:");
    for (int x = 0; x < 5; x++)
        assert_float_equal(got.pixels[x][1], 1 - x / 4.0, 1e-6);
}

static void a_hald_table_lists_every_color_in_order(void **state)
{
    (void)state;
    const struct picture got = run_steps(NULL, 0, "hald:3"), want = new_picture(27, 27, false);
    for (int at = 0; at < 27 * 27; at++)
        for (int c = 0, rest = at; c < 3; c++, rest /= 9)
            want.pixels[at][c] = rest % 9 / 8.0;
    expect_close(&got, &want, 1e-7, "hald:3");
}

static void patterns_repeat(void **state)
{
    (void)state;
    const struct picture board = run_steps(NULL, 0, "-size 70x50 pattern:checkerboard");
    const struct picture hatch = run_steps(NULL, 0, "-size 70x50 pattern:hs_diagcross");
    for (int y = 0; y < 50; y++) {
        for (int x = 0; x < 70; x++) {
            const double shade = (x / 15 + y / 15) % 2 ? 0.4 : 0.6;
            assert_float_equal(pixel_at(&board, x, y)[0], shade, 1e-6);
            assert_true(pixel_at(&hatch, x, y)[2] == (x % 8 != y % 8 && x % 8 != 7 - y % 8));
        }
    }
    assert_int_equal(run_steps_on_cpu(NULL, 0, "pattern:bricks").width, 16);
}

static pixcl_image *tiled(pixcl_context *context, const void *picture)
{
    pixcl_image *in = image_of(context, picture, PIXCL_U8), *out;
    expect_ok(pixcl_apply(in, "tile", &(pixcl_arg)PIXCL_TEXT("size", "41x23"), 1, &out, &err));
    pixcl_image_release(in);
    return out;
}

static void a_tile_repeats_or_is_cut(void **state)
{
    (void)state;
    static const struct size sizes[] = {{7, 5}, {50, 4}, {50, 30}};
    for (int s = 0; s < COUNT(sizes); s++) {
        const struct picture in = random_picture(sizes[s].width, sizes[s].height, true, 1);
        const struct picture got = compute_everywhere(tiled, &in),
                             want = new_picture(WIDTH, HEIGHT, true);
        for (int at = 0; at < WIDTH * HEIGHT; at++)
            memcpy(want.pixels[at], pixel_at(&in, at % WIDTH % in.width, at / WIDTH % in.height),
                   sizeof want.pixels[at]);
        expect_close(&got, &want, 3e-7, "tile");
    }
}

static double mean_difference(const struct picture *a, const struct picture *b, int shift)
{
    double sum = 0;
    for (int at = 0; at < 64 * 64; at++)
        sum += fabs(a->pixels[at][1] - pixel_at(b, at % 64 + shift, at / 64)[1]);
    return sum / (64 * 64);
}

static void plasma_is_smooth_and_follows_its_seed(void **state)
{
    (void)state;
    const struct picture one = run_steps(NULL, 0, "-size 64x64 -seed 1 plasma:fractal");
    const struct picture two = run_steps_on_cpu(NULL, 0, "-size 64x64 -seed 2 plasma:fractal");
    assert_true(mean_difference(&one, &two, 0) > 0.1);
    assert_true(mean_difference(&one, &one, 1) < mean_difference(&one, &one, 24) / 2);
    const struct picture tinted = run_steps_on_cpu(NULL, 0, "-size 64x64 plasma:red-blue");
    assert_true(pixel_at(&tinted, 30, 0)[0] > 0.5 && pixel_at(&tinted, 30, 63)[0] < 0.5);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("gradient:red-bleu", "bleu");
    expect_refused("-define gradient:vector=1,2 gradient:", "needs 4");
    expect_refused("-size 50% radial-gradient:", "must give pixels");
    expect_refused("pattern:hexagons", "is not one of");
    expect_refused("hald:1", "outside the limits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(gradients_mix_premultiplied_colors),
                                       cmocka_unit_test(a_gradient_of_one_row_runs_along_it),
                                       cmocka_unit_test(a_hald_table_lists_every_color_in_order),
                                       cmocka_unit_test(patterns_repeat),
                                       cmocka_unit_test(a_tile_repeats_or_is_cut),
                                       cmocka_unit_test(plasma_is_smooth_and_follows_its_seed),
                                       cmocka_unit_test(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
