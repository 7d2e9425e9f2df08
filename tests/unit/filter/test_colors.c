/* feColorMatrix, feComponentTransfer and feComposite, against the specification's formulas. */
#include <math.h>
#include <string.h>

#include "support/filters.h"
#include "support/pixels.h"

static void the_matrix_sees_black_under_zero_alpha(void **state)
{
    (void)state;
    static const double m[4][5] = {
        {.5, .2, 0, 0, .1}, {0, 0, 1, 0, 0}, {-1, 2, .3, .4, 0}, {.2, 0, 0, .5, .2}};
    const struct picture in = random_picture(23, 17, true, 7), want = blank_like(&in);
    EACH_PIXEL(in)
    {
        const double *p = pixel_at(&in, x, y);
        for (int c = 0; c < 4; c++) {
            const double color = m[c][0] * p[0] + m[c][1] * p[1] + m[c][2] * p[2];
            pixel_at(&want, x, y)[c] = clamp((p[3] > 0) * color + m[c][3] * p[3] + m[c][4], 1);
        }
    }
    expect_filter(
        &in,
        plain_filter("<feColorMatrix values='.5 .2 0 0 .1 0 0 1 0 0 -1 2 .3 .4 0 .2 0 0 .5 .2'/>"),
        false, &want, 1e-6);
}

static void transfer_functions_match_their_formulas(void **state)
{
    (void)state;
    static const double table[] = {2, 0.2, -0.5}, steps[] = {0.1, 0.9, 0.3, 0.5, 1};
    const struct picture in = new_picture(256, 1, true), want = blank_like(&in);
    for (int code = 0; code < 256; code++) {
        const double v = code / 255.0;
        const int k = code >= 128;
        memcpy(in.pixels[code], (double[]){v, v, v, v}, sizeof *in.pixels);
        want.pixels[code][0] = clamp(table[k] + (2 * v - k) * (table[k + 1] - table[k]), 1);
        want.pixels[code][1] = steps[PXL_MIN(code * 5 / 255, 4)];
        want.pixels[code][2] = clamp(1.2 * pow(v, 0.4) - 0.1, 1);
        want.pixels[code][3] = clamp(1 - 0.5 * v, 1);
    }
    expect_filter(&in,
                  plain_filter("<feComponentTransfer>"
                               "<feFuncR type='table' tableValues='2 .2 -.5'/>"
                               "<feFuncG type='discrete' tableValues='.1 .9 .3 .5 1'/>"
                               "<feFuncB type='gamma' amplitude='1.2' exponent='.4' offset='-.1'/>"
                               "<feFuncA type='linear' slope='-.5' intercept='1'/>"
                               "</feComponentTransfer>"),
                  true, &want, 2e-6);
}

static void composite_operators_match_their_formulas(void **state)
{
    (void)state;
    static const char *const names[] = {"over", "in",      "out",       "atop",
                                        "xor",  "lighter", "arithmetic"};
    const struct picture in = random_picture(23, 17, true, 9), want = blank_like(&in);
    for (int op = 0; op < COUNT(names); op++) {
        EACH_PIXEL(in)
        {
            const double top = premultiplied(&in, x - 4, y, 3),
                         bottom = premultiplied(&in, x, y, 3);
            double v[4];
            for (int c = 0; c < 4; c++) {
                const double a = premultiplied(&in, x - 4, y, c), b = premultiplied(&in, x, y, c);
                v[c] = (double[]){a + b * (1 - top),
                                  a * bottom,
                                  a * (1 - bottom),
                                  a * bottom + b * (1 - top),
                                  a * (1 - bottom) + b * (1 - top),
                                  a + b,
                                  2 * a * b - a + 0.5 * b + 0.2}[op];
            }
            store_premultiplied(&want, x, y, v);
        }
        expect_filter(&in,
                      plain_filter("<feOffset dx='4'/><feComposite in2='SourceGraphic' "
                                   "operator='%s' k1='2' k2='-1' k3='.5' k4='.2'/>",
                                   names[op]),
                      false, &want, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_matrix_sees_black_under_zero_alpha),
        cmocka_unit_test(transfer_functions_match_their_formulas),
        cmocka_unit_test(composite_operators_match_their_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
