/* Steps that only cut pictures up and put them together. */
#include <string.h>

#include "support/support.h"

static const double red[] = {1, 0, 0, 1}, white[] = {1, 1, 1, 1}, clear[] = {0, 0, 0, 0};

static struct picture canvas(int width, int height, bool has_alpha, const double *color)
{
    const struct picture picture = new_picture(width, height, has_alpha);
    for (int i = 0; i < width * height; i++)
        memcpy(picture.pixels[i], color, sizeof *picture.pixels);
    return picture;
}

/* Copies all of `from` that fits, with its corner at (left, top). */
static void paste(const struct picture *to, const struct picture *from, int left, int top)
{
    for (int y = PXL_MAX(top, 0); y < PXL_MIN(top + from->height, to->height); y++)
        for (int x = PXL_MAX(left, 0); x < PXL_MIN(left + from->width, to->width); x++)
            memcpy(pixel_at(to, x, y), pixel_at(from, x - left, y - top), sizeof *to->pixels);
}

static struct picture part(const struct picture *in, int x, int y, int width, int height)
{
    const struct picture out = new_picture(width, height, in->has_alpha);
    paste(&out, in, -x, -y);
    return out;
}

static void expect_steps(const struct picture *in, int count, const char *steps,
                         struct picture want)
{
    const struct picture got = run_steps(in, count, steps);
    expect_close(&got, &want, 1e-6, steps);
}

static void a_border_lies_behind_the_picture_too(void **state)
{
    (void)state;
    const struct picture in = random_picture(20, 10, true, 1), over = part(&in, 0, 0, 20, 10);
    struct picture want = canvas(24, 16, true, red);
    paste(&want, &in, 2, 3);
    expect_steps(&in, 1, "-bordercolor red -compose Src -border 2x3", want);
    for (int i = 0; i < 200; i++)
        for (int c = 0; c < 4; c++)
            over.pixels[i][c] = red[c] + in.pixels[i][3] * (c < 3 ? in.pixels[i][c] - red[c] : 0);
    want = canvas(24, 12, true, red);
    paste(&want, &over, 2, 1);
    expect_steps(&in, 1, "-bordercolor red -border 10%", want);
    expect_steps(&in, 1, "-shave 3", part(&in, 3, 3, 14, 4));
    expect_steps(&in, 1, "-shave x20%", part(&in, 0, 2, 20, 6));
}

static void a_frame_is_lit_from_the_top_left(void **state)
{
    (void)state;
    const struct picture in = random_picture(5, 4, false, 2);
    const struct picture got = run_steps(&in, 1, "-mattecolor '#333' -frame 6x6+2+1");
    const struct picture inside = part(&got, 6, 6, 5, 4);
    expect_close(&inside, &in, 1e-6, "inside the frame");
    /* Left, top, right and bottom of the outer bevel; the flat; and the inner bevel. */
    static const int points[][3] = {{1, 8, 151}, {8, 1, 115}, {15, 8, 27},  {8, 14, 22}, {3, 3, 51},
                                    {5, 8, 27},  {8, 5, 22},  {11, 8, 151}, {8, 10, 115}};
    for (int i = 0; i < COUNT(points); i++)
        assert_float_equal(255 * pixel_at(&got, points[i][0], points[i][1])[1], points[i][2], 1e-3);
}

static void splice_and_chop_undo_each_other(void **state)
{
    (void)state;
    const struct picture in = random_picture(21, 14, true, 3), want = canvas(25, 17, true, red);
    for (int i = 0; i < 4; i++) {
        const struct picture quarter =
            part(&in, i % 2 * 16, i / 2 * 12, i % 2 ? 5 : 16, i / 2 ? 2 : 12);
        paste(&want, &quarter, i % 2 * 20, i / 2 * 15);
    }
    expect_steps(&in, 1, "-background red -splice 4x3+16+12", want);
    expect_steps(&in, 1, "-background red -gravity SouthEast -splice 4x3+5+2", want);
    expect_steps(&want, 1, "-chop 4x3+16+12", in);
    expect_steps(&in, 1, "-gravity South -chop 0x50%", part(&in, 0, 0, 21, 7));
}

static void roll_wraps_round(void **state)
{
    (void)state;
    for (const struct size *s = awkward_sizes; s < awkward_sizes + COUNT(awkward_sizes); s++) {
        const struct picture in = random_picture(s->width, s->height, true, 4);
        const struct picture want = new_picture(s->width, s->height, true);
        for (int i = 0; i < 4; i++)
            paste(&want, &in, 7 % s->width - i % 2 * s->width, i / 2 * s->height - 5 % s->height);
        expect_steps(&in, 1, "-roll +7-5", want);
    }
}

static void append_aligns_by_gravity(void **state)
{
    (void)state;
    const struct picture in[] = {random_picture(9, 4, false, 5), random_picture(4, 7, true, 6),
                                 random_picture(1, 1, false, 7)};
    struct picture want = canvas(9, 12, true, white);
    paste(&want, &in[0], 0, 0);
    paste(&want, &in[1], 2, 4);
    paste(&want, &in[2], 4, 11);
    expect_steps(in, 3, "-gravity Center -append", want);
    want = canvas(14, 7, true, clear);
    paste(&want, &in[0], 0, 3);
    paste(&want, &in[1], 9, 0);
    paste(&want, &in[2], 13, 6);
    expect_steps(in, 3, "-gravity South -background none +append", want);
}

static void smush_closes_transparent_margins(void **state)
{
    (void)state;
    const struct picture shape = random_picture(3, 4, false, 8),
                         next = random_picture(5, 4, false, 9);
    const struct picture in[] = {canvas(8, 4, true, clear), next};
    paste(&in[0], &shape, 1, 0);
    for (int gap = -2; gap <= 2; gap += 4) {
        const struct picture want = canvas(9 + gap, 4, true, red);
        paste(&want, &shape, 1, 0);
        paste(&want, &next, 4 + gap, 0);
        expect_steps(in, 2, gap < 0 ? "-background red +smush -2" : "-background red +smush 2",
                     want);
    }
}

static void tiles_make_up_the_picture(void **state)
{
    (void)state;
    const struct picture in = random_picture(301, 10, false, 10);
    expect_steps(&in, 1, "-crop 8x4 -flatten", in);
    expect_steps(&in, 1, "-crop 3x2@ -flatten", in);
    expect_steps(&in, 1, "-crop 30%x100% +append", in);
    expect_steps(&in, 1, "-crop 1x +append", in);
    expect_steps(&in, 1, "-gravity East -crop 3:2", part(&in, 286, 0, 15, 10));

    const struct picture overlapping = new_picture(301, 12, false), top = part(&in, 0, 0, 301, 6);
    paste(&overlapping, &in, 0, 2);
    paste(&overlapping, &top, 0, 0);
    expect_steps(&in, 1, "-crop 1x2+0+2@ -append", overlapping);
}

static void pages_place_pictures(void **state)
{
    (void)state;
    const struct picture in = random_picture(6, 5, false, 11), want = canvas(12, 9, false, white);
    paste(&want, &in, 4, 3);
    expect_steps(&in, 1, "-repage 12x9+4+3 -flatten", want);
    expect_steps(&in, 1, "-repage 12x9+1+1 -repage +3+2! -flatten", want);
    expect_steps(&in, 1, "-crop 12x9-4-3! -flatten", want);
    expect_steps(&in, 1, "-repage 0x0+4+3 -flatten", part(&want, 0, 0, 10, 8));
    expect_steps(&in, 1, "-transpose -rotate 90 -flop",
                 run_steps(&in, 1, "-transverse -rotate 270 -flop"));
    expect_steps(&in, 1, "-transpose", run_steps(&in, 1, "-rotate 90 -flop"));
    expect_steps(&in, 1, "-rotate 90<", in);
    expect_steps(&in, 1, "-rotate 90> -rotate 90> -rotate -90<", in);
}

static void trim_keeps_what_differs_from_the_corners(void **state)
{
    (void)state;
    const struct picture content = random_picture(7, 5, false, 12),
                         in = canvas(40, 30, false, white);
    paste(&in, &content, 11, 20);
    expect_steps(&in, 1, "-trim", content);
    expect_steps(&in, 1, "-trim -flatten", in);
    expect_steps(&in, 1, "-negate -trim -negate", content);

    /* A fifth in one channel of three, over the square root of 2, is 8.2%. */
    pixel_at(&in, 3, 2)[1] = 0.8;
    expect_steps(&in, 1, "-fuzz 8% -trim", part(&in, 3, 2, 15, 23));
    expect_steps(&in, 1, "-fuzz 8.3% -trim", content);
    expect_steps(&in, 1, "-fuzz 100% -trim", canvas(1, 1, true, clear));

    const struct picture hidden = random_picture(9, 9, true, 13);
    for (int i = 0; i < 81; i++)
        hidden.pixels[i][3] = i == 22 || i == 42;
    expect_steps(&hidden, 1, "-trim", part(&hidden, 4, 2, 3, 3));
}

static void smart_crop_finds_the_subject(void **state)
{
    (void)state;
    const struct picture face = canvas(12, 12, false, (const double[]){0.8, 0.6, 0.4, 1});
    for (int left = 5; left < 160; left += 70) {
        const struct picture in = canvas(160, 40, false, (const double[]){0.2, 0.4, 0.6, 1});
        paste(&in, &face, left, 14);
        const struct picture got = run_steps(&in, 1, "-smart-crop 1:1");
        assert_true(got.width == 40 && got.height == 40);
        int shown = 0;
        for (int i = 0; i < 1600; i++)
            shown += got.pixels[i][0] > 0.7;
        assert_int_equal(shown, 144);
    }
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-border 1e9", "past the limit");
    expect_refused("-border +1+1", "has no size");
    expect_refused("-frame 3x3+2+2", "must fit in the frame");
    expect_refused("-shave 4x0", "nothing would be left of 8x6");
    expect_refused("-splice 5", "as in 10x0");
    expect_refused("-chop 8x0", "has no pixels");
    expect_refused("-roll 5", "expected an offset");
    expect_refused("-repage 50%", "given in pixels");
    expect_refused("-repage 9999x9999 -crop 1x1", "tiles are past the limit");
    expect_refused("-crop 2x2+8+0@", "no room for tiles");
    expect_refused("+clone -smush -99", "has no pixels");
    expect_refused("-fuzz lots", "expected a percentage");
    expect_refused("-smart-crop 4x4+1+1", "finds the offset itself");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_border_lies_behind_the_picture_too),
        cmocka_unit_test(a_frame_is_lit_from_the_top_left),
        cmocka_unit_test(splice_and_chop_undo_each_other),
        cmocka_unit_test(roll_wraps_round),
        cmocka_unit_test(append_aligns_by_gravity),
        cmocka_unit_test(smush_closes_transparent_margins),
        cmocka_unit_test(tiles_make_up_the_picture),
        cmocka_unit_test(pages_place_pictures),
        cmocka_unit_test(trim_keeps_what_differs_from_the_corners),
        cmocka_unit_test(smart_crop_finds_the_subject),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
