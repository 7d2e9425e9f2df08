/* The colour spaces of CSS Color 4. */
#include <math.h>

#include "color/color.h"
#include "support/support.h"

static struct pxl_rgba parsed(const char *text)
{
    struct pxl_rgba color;
    if (!pxl_color_parse(text, &color))
        fail_msg("'%s' was refused", text);
    return color;
}

/* The codes are those of an feFlood in Chromium 156, on an sRGB screen. */
static void colors_show_as_in_a_browser(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int codes[3];
    } cases[] = {
        {"lab(54 40 -30)", {176, 102, 182}},
        {"lab(30% -40% 20%)", {0, 87, 27}},
        {"lab(4 3 -2)", {18, 12, 18}},
        {"lab(120 80 none)", {255, 183, 255}},
        {"lch(60 50 200)", {0, 166, 173}},
        {"lch(70% 40% 0.2turn)", {222, 157, 63}},
        {"lch(50 -10 30)", {119, 119, 119}},
        {"oklab(0.6 0.1 -0.1)", {159, 99, 186}},
        {"oklab(70% -25% 25%)", {119, 178, 83}},
        {"oklch(0.7 0.15 250deg)", {75, 163, 247}},
        {"oklch(62.8% 50% 1rad)", {221, 93, 0}},
        {"oklch(0.8 0.1 -100grad)", {164, 187, 255}},
        {"oklch(0.7 0.4 150)", {0, 214, 0}},
        {"oklch(1 0.3 30)", {255, 151, 119}},
        {"oklch(0 0.3 30)", {22, 1, 0}},
        {"oklch(0.5 0.1 none)", {144, 73, 97}},
        {"color(srgb-linear 0.002 0.2 70%)", {7, 124, 218}},
        {"color(display-p3 0.2 0.5 0.7)", {0, 130, 183}},
        {"color(display-p3 0.9 -0.2 0.3)", {252, 0, 74}},
        {"color(display-p3-linear 0.2 0.5 0.7)", {102, 190, 221}},
        {"color(a98-rgb 0.4 0.6 0.3)", {67, 154, 69}},
        {"color(prophoto-rgb 0.4 0.5 0.6)", {69, 151, 173}},
        {"color(rec2020 0.4 0.5 0.6)", {92, 142, 166}},
        {"color(rec2020 0.05 0.04 0.06)", {29, 23, 31}},
        {"color(xyz 0.3 0.2 0.1)", {206, 84, 81}},
        {"color(xyz-d65 20% 30% 40%)", {0, 167, 164}},
        {"color(xyz-d50 0.2 0.3 0.4)", {0, 168, 189}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        const pxl_picture shown = pxl_filled((pxl_picture){0}, parsed(cases[i].text));
        for (int c = PXL_R; c <= PXL_B; c++)
            if (fabs(255.0 * shown.ch[c].constant - cases[i].codes[c]) > 0.6)
                fail_msg("'%s' gave %g in channel %d", cases[i].text, 255 * shown.ch[c].constant,
                         c);
    }
}

static void colors_beyond_srgb_keep_their_values(void **state)
{
    (void)state;
    /* Display P3's red is 1.22494, -0.04206 and -0.01964 in linear sRGB. */
    const struct pxl_rgba red = parsed("color(display-p3 1 0 0)");
    assert_float_equal(red.ch[PXL_R], 1.055 * pow(1.22494, 1 / 2.4) - 0.055, 1e-4);
    assert_float_equal(red.ch[PXL_G], 0.055 - 1.055 * pow(0.04206, 1 / 2.4), 1e-4);
    assert_float_equal(red.ch[PXL_B], 0.055 - 1.055 * pow(0.01964, 1 / 2.4), 1e-4);
}

/* Otherwise a grey picture would turn into a coloured one. */
static void neutral_colors_are_exactly_gray(void **state)
{
    (void)state;
    static const char *const texts[] = {"lab(37 0 0)",
                                        "lch(100 0 50)",
                                        "oklab(.3 0 0)",
                                        "oklch(1 0 0)",
                                        "oklch(0 0 0)",
                                        "color(display-p3 1 1 1)",
                                        "color(prophoto-rgb .6 .6 .6)",
                                        "color(rec2020 .01 .01 .01)"};
    for (int i = 0; i < COUNT(texts); i++) {
        const pxl_picture shown = pxl_filled((pxl_picture){0}, parsed(texts[i]));
        assert_true(pxl_is_gray(&shown));
    }
}

static void enormous_numbers_give_finite_colors(void **state)
{
    (void)state;
    static const char *const texts[] = {"lab(50 1e308 -1e308)", "oklch(.5 1e308 1e308turn)",
                                        "color(a98-rgb 1e308 -1e308 1e308%)", "hwb(0 1e308 1e308)"};
    for (int i = 0; i < COUNT(texts); i++)
        for (int c = PXL_R; c <= PXL_A; c++)
            assert_true(isfinite(parsed(texts[i]).ch[c]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colors_show_as_in_a_browser),
        cmocka_unit_test(colors_beyond_srgb_keep_their_values),
        cmocka_unit_test(neutral_colors_are_exactly_gray),
        cmocka_unit_test(enormous_numbers_give_finite_colors),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
