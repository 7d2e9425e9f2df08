/* feOffset, feTile and feDisplacementMap, against the specification's formulas. */
#include <math.h>

#include "support/filters.h"
#include "support/pixels.h"

static void offsets_interpolate(void **state)
{
    (void)state;
    const struct picture in = random_picture(23, 17, true, 2), want = blank_like(&in);
    EACH_PIXEL(in)
    {
        double v[4];
        for (int c = 0; c < 4; c++)
            v[c] = 0.75 * 0.6 * premultiplied(&in, x - 2, y + 4, c) +
                   0.25 * 0.6 * premultiplied(&in, x - 3, y + 4, c) +
                   0.75 * 0.4 * premultiplied(&in, x - 2, y + 3, c) +
                   0.25 * 0.4 * premultiplied(&in, x - 3, y + 3, c);
        store_premultiplied(&want, x, y, v);
    }
    expect_filter(&in, plain_filter("<feOffset dx='2.25' dy='-3.6'/>"), false, &want, 1e-6);
}

static void tiles_repeat_from_where_they_lie(void **state)
{
    (void)state;
    const struct picture in = random_picture(41, 29, true, 4), want = blank_like(&in);
    EACH_PIXEL(in)
    copy_pixel(&want, x, y, &in, 37 + (x - 37 + 70) % 7, 5 + (y - 5 + 30) % 3);
    expect_filter(&in, plain_filter("<feOffset x='37' y='5' width='7' height='3'/><feTile/>"),
                  false, &want, 1e-6);
}

static void displacement_takes_the_nearest_pixel(void **state)
{
    (void)state;
    const struct picture in = random_picture(41, 29, true, 6), want = blank_like(&in);
    EACH_PIXEL(in)
    {
        const double *map = pixel_at(&in, x, y), green = map[3] > 0 ? map[1] : 0;
        copy_pixel(&want, x, y, &in, (int)floor(x - 9.7 * (green - 0.5) + 0.5),
                   (int)floor(y - 9.7 * (map[3] - 0.5) + 0.5));
    }
    expect_filter(&in, plain_filter("<feDisplacementMap scale='-9.7' xChannelSelector='G'/>"), true,
                  &want, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_interpolate),
        cmocka_unit_test(tiles_repeat_from_where_they_lie),
        cmocka_unit_test(displacement_takes_the_nearest_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
