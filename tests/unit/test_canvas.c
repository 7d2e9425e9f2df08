/* The steps that move pixels without changing them. */
#include <string.h>

#include "support/support.h"

/* The output's (x, y) is the input's (x0 + xx x + xy y, y0 + yx x + yy y). */
struct move {
    const char *steps;
    int xx, xy, yx, yy, x0, y0, width, height;
};

static void check(const struct picture *in, struct move move, bool everywhere)
{
    const struct picture got = (everywhere ? run_steps : run_steps_on_cpu)(in, 1, move.steps);
    const struct picture want = new_picture(move.width, move.height, true);
    for (int y = 0; y < want.height; y++)
        for (int x = 0; x < want.width; x++)
            memcpy(pixel_at(&want, x, y),
                   pixel_at(in, move.x0 + move.xx * x + move.xy * y,
                            move.y0 + move.yx * x + move.yy * y),
                   sizeof(double[4]));
    expect_close(&got, &want, 3e-7, move.steps);
}

static void all_eight_orientations_are_right(void **state)
{
    (void)state;
    for (int s = 0; s < COUNT(awkward_sizes); s++) {
        const int w = awkward_sizes[s].width, h = awkward_sizes[s].height;
        const struct picture in = random_picture(w, h, true, 1);
        const struct move moves[] = {
            {"-flop", -1, 0, 0, 1, w - 1, 0, w, h},
            {"-flip", 1, 0, 0, -1, 0, h - 1, w, h},
            {"-rotate 180", -1, 0, 0, -1, w - 1, h - 1, w, h},
            {"-rotate 90", 0, 1, -1, 0, 0, h - 1, h, w},
            {"-rotate -90", 0, -1, 1, 0, w - 1, 0, h, w},
            {"-rotate 630.0", 0, -1, 1, 0, w - 1, 0, h, w},
            {"-rotate -360", 1, 0, 0, 1, 0, 0, w, h},
            {"-rotate +90 -flop", 0, 1, 1, 0, 0, 0, h, w},
            {"-rotate 90 -flip", 0, -1, -1, 0, w - 1, h - 1, h, w},
        };
        for (int i = 0; i < COUNT(moves); i++)
            check(&in, moves[i], i < 5);
    }
}

static void crops_keep_their_region(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        int x, y, width, height;
    } cases[] = {
        {"-crop 10x8+3+4", 3, 4, 10, 8},
        {"-crop 10x8-3-4", 0, 0, 7, 4},
        {"-crop 100x100+30+20", 30, 20, 11, 3},
        {"-crop +5+6", 5, 6, 36, 17},
        {"-crop 0x4+0+2", 0, 2, 41, 4},
        {"-crop 50%x25%+1+1", 1, 1, 21, 6},
        {"-gravity Center -crop 10x8+0+0", 15, 7, 10, 8},
        {"-gravity Center -crop 50%", 10, 5, 21, 12},
        {"-gravity SouthEast -crop 10x8+1+2", 30, 13, 10, 8},
        {"-crop 20x15+10+5 -crop 6x6+8+7", 10, 7, 4, 6},
        {"-crop 20x15+10+5 +repage -crop 6x6+8+7", 18, 12, 6, 6},
        {"-crop 20x15+10+5 -resize 100% -crop 6x6+0+0", 10, 5, 6, 6},
        {"-crop 20x15+15+5 -crop x6+0+7", 15, 7, 20, 6},
        {"-crop 1e12x1e12+40+22", 40, 22, 1, 1},
    };
    const struct picture in = random_picture(41, 23, true, 2);
    for (int i = 0; i < COUNT(cases); i++)
        check(&in,
              (struct move){cases[i].steps, 1, 0, 0, 1, cases[i].x, cases[i].y, cases[i].width,
                            cases[i].height},
              i < 3);
}

/* A filter after a crop must see the crop's edge, not the pixels that were cut away. */
static void a_crop_has_edges_of_its_own(void **state)
{
    (void)state;
    const struct picture in = random_picture(41, 23, true, 3);
    const struct picture part = run_steps_on_cpu(&in, 1, "-crop 9x7+5+4");
    const struct picture got =
        run_steps_on_cpu(&in, 1, "-crop 9x7+5+4 -sharpen 2x1 -extent 12x12-1-1");
    const struct picture want = run_steps_on_cpu(&part, 1, "-sharpen 2x1 -extent 12x12-1-1");
    expect_close(&got, &want, 0, "a filtered crop");
}

static void alpha_off_shows_the_hidden_color(void **state)
{
    (void)state;
    const struct picture in = random_picture(13, 7, true, 4);
    const struct picture got = run_steps_on_cpu(&in, 1, "-flip -flip -crop +0+0 -alpha Off");
    for (int i = 0; i < 13 * 7; i++)
        in.pixels[i][3] = 1;
    expect_close(&got, &in, 1e-7, "-alpha Off");
}

static void a_canvas_is_one_color(void **state)
{
    (void)state;
    const struct picture got = run_steps(NULL, 0, "-size 3x5 xc:#ff003380 -resize 200% -rotate 90");
    const struct picture want = new_picture(10, 6, true);
    for (int i = 0; i < 10 * 6; i++)
        memcpy(want.pixels[i], (double[]){1, 0, 0.2, 128 / 255.0}, sizeof(double[4]));
    expect_close(&got, &want, 2e-7, "xc:");

    const struct picture plain = run_steps_on_cpu(NULL, 0, "xc:");
    expect_close(&plain, &(struct picture){1, 1, false, (double[][4]){{1, 1, 1, 1}}}, 0, "xc:");
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-crop 4x4+8+0", "outside the picture, 8x6+0+0");
    expect_refused("-crop 4x4+4+2 -crop 2x2+0+0", "+repage resets its offset");
    expect_refused("-crop 4x4-1e30+1e30", "outside the picture");
    expect_refused("-rotate left", "'left' is not a number");
    expect_refused("-alpha invert", "not one of Off, Remove");
    expect_refused("-size 50% xc:", "-size must give pixels");
    expect_refused("-size 0x5 xc:", "-size must give pixels");
    expect_refused("-size 99999x99999 xc:", "past the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_eight_orientations_are_right),
        cmocka_unit_test(crops_keep_their_region),
        cmocka_unit_test(a_crop_has_edges_of_its_own),
        cmocka_unit_test(alpha_off_shows_the_hidden_color),
        cmocka_unit_test(a_canvas_is_one_color),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
