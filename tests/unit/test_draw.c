/* -draw, against each pixel's distance from the true shape. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/support.h"

enum { WIDTH = 67, HEIGHT = 53 };

/* Curves are lines that stray by 0.004 pixels, and a fringe falls by up to 2 in a pixel. */
#define CURVED 0.01
#define STRAIGHT 4e-5

static double fringe(double distance)
{
    return pow(fmin(fmax(1 - distance, 0), 1), 2);
}

static double from_box(double x, double y, double x0, double y0, double x1, double y1)
{
    return hypot(fmax(fmax(x0 - x, x - x1), 0), fmax(fmax(y0 - y, y - y1), 0));
}

static double box(double x, double y)
{
    return fringe(from_box(x, y, 10.25, 7.5, 50.6, 40));
}

static double disc(double x, double y)
{
    return fringe(hypot(x - 30, y - 25) - 20);
}

static double cut_disc(double x, double y)
{
    return fringe(hypot(x - 60, y + 5) - 40);
}

static double rounded_box(double x, double y)
{
    return fringe(from_box(x, y, 18, 18, 42, 32) - 8);
}

static double ring(double x, double y)
{
    return fringe(fabs(hypot(x - 30, y - 25) - 15) - 5);
}

static double turned_box(double x, double y)
{
    const double c = sqrt(3) / 2, s = 0.5;
    return fringe(
        from_box(c * (x - 30) + s * (y - 25), c * (y - 25) - s * (x - 30), -20, -8, 20, 8));
}

static double thin_line(double x, double y)
{
    return fringe(fabs(3 * (x + 10) - 4 * (y + 5)) / 5 - 0.25);
}

static double wide_line(double x, double y)
{
    return fringe(from_box(x, y, 10, 17, 50, 23));
}

static double square_capped(double x, double y)
{
    return fringe(from_box(x, y, 7, 17, 53, 23));
}

static double mitred_corner(double x, double y)
{
    return fringe(fmin(from_box(x, y, 10, 17, 53, 23), from_box(x, y, 47, 17, 53, 45)));
}

static double dashes(double x, double y)
{
    return fringe(from_box(fmod(x + 2, 10), y, 0, 17, 6, 23));
}

static struct picture painted(const struct picture *in, double (*cover)(double x, double y),
                              const double color[4])
{
    const struct picture want = new_picture(in->width, in->height, in->has_alpha);
    for (int y = 0; y < in->height; y++) {
        for (int x = 0; x < in->width; x++) {
            const double *below = pixel_at(in, x, y), alpha = color[3] * cover(x, y);
            double *out = pixel_at(&want, x, y);
            out[3] = alpha + below[3] * (1 - alpha);
            for (int c = 0; c < 3 && out[3] > 0; c++)
                out[c] = (color[c] * alpha + below[c] * below[3] * (1 - alpha)) / out[3];
        }
    }
    return want;
}

static void shapes_cover_the_right_pixels(void **state)
{
    (void)state;
    static const struct {
        const char *primitives;
        double (*cover)(double x, double y);
        double tolerance;
    } cases[] = {
        {"rectangle 10.25,7.5 50.6,40", box, STRAIGHT},
        {"polygon 10.25,7.5 50.6,7.5 50.6,40 10.25,40", box, STRAIGHT},
        {"path \"m10.25 7.5H50.6v32.5l-40.35 0z\"", box, STRAIGHT},
        {"circle 30,25 42,41", disc, CURVED},
        {"arc 10,5 50,45 0,360", disc, CURVED},
        {"path \"M10,25 A20,20 0 0 1 30,5 a20 20 45 11-20 20\"", disc, CURVED},
        {"ellipse 60,-5 40,40 0,360", cut_disc, CURVED},
        {"roundRectangle 10,10 50,40 8,8", rounded_box, CURVED},
        {"path \"M10,25 a1,1 0 0 0 40,0 1,1 0 0 0 -40,0 M20,25 a1,1 0 0 0 20,0 1,1 0 0 0 -20,0\"",
         ring, CURVED},
        {"translate 30,25 rotate 30 scale 2,4 rectangle -10,-2 10,2", turned_box, STRAIGHT},
        {"push graphic-context fill red skewX 9 pop graphic-context circle 30,25 30,5", disc,
         CURVED},
        {"fill none stroke #3399ff80 line -10,-5 90,70", thin_line, STRAIGHT},
        {"fill none stroke #3399ff80 stroke-width 6 line 10,20 50,20", wide_line, STRAIGHT},
        {"fill none stroke #3399ff80 stroke-width 6 stroke-linecap square line 10,20 50,20",
         square_capped, STRAIGHT},
        {"fill none stroke #3399ff80 stroke-width 6 polyline 10,20 50,20 50,45", mitred_corner,
         STRAIGHT},
        {"fill none stroke #3399ff80 stroke-width 6 polyline 50,45 50,20 10,20", mitred_corner,
         STRAIGHT},
        {"fill none stroke #3399ff80 stroke-width 6 stroke-dasharray 6 4 stroke-dashoffset 2 line "
         "-10,20 90,20",
         dashes, STRAIGHT},
    };
    const struct picture in = random_picture(WIDTH, HEIGHT, true, 1);
    for (int i = 0; i < COUNT(cases); i++) {
        char steps[256];
        pxl_format(steps, sizeof steps, "-fill #3399ff80 -draw '%s'", cases[i].primitives);
        const struct picture want =
            painted(&in, cases[i].cover, (double[]){0.2, 0.6, 1, 128 / 255.0});
        const struct picture got = (i == 0 ? run_steps : run_steps_on_cpu)(&in, 1, steps);
        expect_close(&got, &want, cases[i].tolerance, steps);
    }
}

/* The layer has one, two and then four channels, and each step takes over the marks before it. */
static void steps_in_a_row_paint_in_order(void **state)
{
    (void)state;
    static const char *const steps[] = {
        "-fill #3333 -draw 'rectangle 10.25,7.5 50.6,40' -fill #ccc -draw 'rectangle 10,17 50,23'",
        "-fill #3333 -draw 'rectangle 10.25,7.5 50.6,40' -fill #ccc -draw 'rectangle 10,17 50,23' "
        "-fill #f006 -draw 'rectangle 7,17 53,23'"};
    for (int has_alpha = 0; has_alpha < 2; has_alpha++) {
        const struct picture in = random_picture(WIDTH, HEIGHT, has_alpha, 2);
        struct picture want = painted(&in, box, (double[]){0.2, 0.2, 0.2, 0.2});
        want = painted(&want, wide_line, (double[]){0.8, 0.8, 0.8, 1});
        for (int i = 0; i < COUNT(steps); i++) {
            const struct picture got = run_steps(&in, 1, steps[i]);
            expect_close(&got, &want, STRAIGHT, steps[i]);
            want = painted(&want, square_capped, (double[]){1, 0, 0, 0.4});
        }
    }
}

static void a_step_between_two_drawings_changes_only_the_first(void **state)
{
    (void)state;
    const struct picture got = run_steps_on_cpu(
        NULL, 0, "-size 3x1 xc:black -fill red -draw 'point 0,0' -negate -draw 'point 1,0'");
    static const double want[3][4] = {{0, 1, 1, 1}, {1, 0, 0, 1}, {1, 1, 1, 1}};
    assert_memory_equal(got.pixels, want, sizeof want);
}

/* Each is y = 50 - 80 t (1 - t), with x = 10 + 40 t. */
static void curves_of_any_degree_agree(void **state)
{
    (void)state;
    static const char *const steps[] = {
        "-size 60x55 xc: -draw 'bezier 10,50 30,10 50,50'",
        "-size 60x55 xc: -draw 'bezier 10,50 20,30 30,23.333333 40,30 50,50'",
        "-size 60x55 xc: -draw 'path \"M10,50 Q20,30 30,30 T50,50\"'",
        ("-size 60x55 xc: -draw 'path \"M10,50 C16.666667,36.666667 23.333333,30 30,30 "
         "s13.333333,6.666667 20,20\"'")};
    for (int i = 0; i < COUNT(steps); i++) {
        const struct picture got = run_steps_on_cpu(NULL, 0, steps[i]);
        for (int x = 14; x < 47; x++) {
            const double t = (x - 10) / 40.0, top = 50 - 80 * t * (1 - t);
            assert_float_equal(pixel_at(&got, x, (int)ceil(top + 0.01))[0], 0, 1e-6);
            assert_float_equal(pixel_at(&got, x, (int)floor(top - 2.3))[0], 1, 1e-6);
        }
    }
}

static void the_fill_rule_decides_a_star_s_middle(void **state)
{
    (void)state;
#define STAR "polygon 25,2 10,45 48,18 2,18 40,45'"
    assert_true(run_steps_on_cpu(NULL, 0, "-size 50x50 xc: -draw '" STAR).pixels[25 * 50 + 25][0] ==
                1);
    assert_true(run_steps_on_cpu(NULL, 0, "-size 50x50 xc: -draw 'fill-rule nonzero " STAR)
                    .pixels[25 * 50 + 25][0] == 0);
}

/* A diagonal wall and a grey pixel on white. A map has a letter for each pixel of the result. */
static void floods_stop_where_they_should(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-fill red -draw 'color 0,0 point'", "rw#w"
                                              "g#ww"
                                              "#www"},
        {"-fill red -draw 'color 0,0 replace'", "rr#r"
                                                "g#rr"
                                                "#rrr"},
        {"-fill red -draw 'color 0,0 floodfill'", "rr#w"
                                                  "g#ww"
                                                  "#www"},
        {"-fill red -fuzz 25% -draw 'color 0,0 floodfill'", "rr#w"
                                                            "r#ww"
                                                            "#www"},
        {"-fill red -draw 'border-color black color 3,2 filltoborder'", "ww#r"
                                                                        "g#rr"
                                                                        "#rrr"},
        {"-fill red -draw 'color 9,9 reset'", "rrrr"
                                              "rrrr"
                                              "rrrr"},
        {"-fill none -draw 'alpha 3,0 floodfill alpha 0,1 point'", "ww#."
                                                                   ".#.."
                                                                   "#..."},
        {"-fill red -floodfill +1+0 white", "rr#w"
                                            "g#ww"
                                            "#www"},
        {"-fill red +floodfill +1+0 black", "rr#w"
                                            "r#ww"
                                            "#www"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        char steps[256], map[13] = "";
        pxl_format(steps, sizeof steps,
                   "-size 4x3 xc: -draw 'point 2,0 point 1,1 point 0,2 fill #ccc point 0,1' %s",
                   cases[i][0]);
        const struct picture got = (i == 2 ? run_steps : run_steps_on_cpu)(NULL, 0, steps);
        for (int at = 0; at < 12; at++) {
            const double *p = got.pixels[at];
            map[at] = ".#rgw"[p[3] == 0 ? 0 : p[0] == 0 ? 1 : p[1] == 0 ? 2 : p[1] < 1 ? 3 : 4];
        }
        assert_string_equal(map, cases[i][1]);
    }
}

static void mistakes_and_excess_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-draw 'circle 1,2 3'", "a number is missing"},
        {"-draw 'line 1,2 3,4 5'", "expected a keyword"},
        {"-draw 'squiggle 1,2'", "squiggle: pixcl has no such keyword"},
        {"-draw 'fill bleu'", "bleu"},
        {"-draw 'path \"L 1,2\"'", "expected M"},
        {"-draw 'path \"M 1,2'", "never closed"},
        {"-draw 'pop graphic-context'", "nothing was pushed"},
        {"-draw 'push gradient'", "is not one of"},
        {"-draw 'color 8,0 floodfill'", "outside the image"},
        {"-draw 'rotate 5 image Over 0,0 0,0 a.png'", "not turned"},
        {"-draw 'scale 1e9,1e9 line 0,0 9,9'", "past the limit"},
        {"-draw 'stroke red stroke-dasharray 0.01 line 0,0 1e9,0'", "past the limit"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_refused(cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_the_right_pixels),
        cmocka_unit_test(steps_in_a_row_paint_in_order),
        cmocka_unit_test(a_step_between_two_drawings_changes_only_the_first),
        cmocka_unit_test(curves_of_any_degree_agree),
        cmocka_unit_test(the_fill_rule_decides_a_star_s_middle),
        cmocka_unit_test(floods_stop_where_they_should),
        cmocka_unit_test(mistakes_and_excess_are_refused)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
