#include <math.h>
#include <stdio.h>

#include "color/color.h"
#include "support/support.h"

static void expect_color(const char *text, const double *want, bool has_alpha)
{
    struct pxl_rgba color;
    if (!pxl_color_parse(text, &color))
        fail_msg("'%s' was refused", text);
    for (int c = 0; c < 4; c++)
        if (fabs(color.ch[c] - want[c] / (c < 3 ? 255 : 1)) > 1e-7 || color.has_alpha != has_alpha)
            fail_msg("'%s' gave %.8g in channel %d", text, color.ch[c], c);
}

static void every_form_is_read(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double rgba[4];
        bool has_alpha;
    } cases[] = {
        {"RebeccaPurple", {102, 51, 153, 1}},
        {" gray\n", {128, 128, 128, 1}},
        {"grey75", {191, 191, 191, 1}},
        {"gray50", {127, 127, 127, 1}},
        {"None", {0, 0, 0, 0}, true},
        {"transparent", {0, 0, 0, 0}, true},
        {"#F80", {255, 136, 0, 1}},
        {"#f803", {255, 136, 0, 0.2}, true},
        {"#0a141e", {10, 20, 30, 1}},
        {"#0a141eff", {10, 20, 30, 1}, true},
        {"#ffff80800000", {255, 128, 0, 1}},
        {"#ffff808000003333", {255, 128, 0, 0.2}, true},
        {"rgb(1,2,3)", {1, 2, 3, 1}},
        {"RGB( 1.5 , 2e1 , 300 )", {1.5, 20, 255, 1}},
        {"rgba(100%,50%,-5%,.25)", {255, 127.5, 0, 0.25}, true},
        {"rgb(1 2 3 / 50%)", {1, 2, 3, 0.5}, true},
        {"srgba(1,2,3,7)", {1, 2, 3, 1}, true},
        {"gray(20%)", {51, 51, 51, 1}},
        {"graya(9,0.5)", {9, 9, 9, 0.5}, true},
        {"hsl(120,100%,25%)", {0, 127.5, 0, 1}},
        {"hsl(-330deg 100% 50%)", {255, 127.5, 0, 1}},
        {"hsla(0.75turn 50 50 / 0.1)", {127.5, 63.75, 191.25, 0.1}, true},
        {"hsl(200grad,100%,50%)", {0, 255, 255, 1}},
        {"hsl(3.14159265359rad,100%,50%)", {0, 255, 255, 1}},
        {"hsl(50%,100%,50%)", {0, 255, 255, 1}},
        {"rgb(none 2 NONE / none)", {0, 2, 0, 0}, true},
        {"hwb(30 20% 40%)", {153, 102, 51, 1}},
        {"hwb(none 10 0 / 20%)", {255, 25.5, 25.5, 0.2}, true},
        {"hwb(1rad 120% 60%)", {170, 170, 170, 1}},
        {"hwb(120 -20% 40%)", {0, 153, 0, 1}},
        {"color(sRGB 0.2 40% none / 2)", {51, 102, 0, 1}, true},
        {"color(srgb 1.5 -0.25 0)", {382.5, -63.75, 0, 1}},
    };
    for (int i = 0; i < COUNT(cases); i++)
        expect_color(cases[i].text, cases[i].rgba, cases[i].has_alpha);
}

/* The search finds them all only if they are in order. */
static void every_name_is_found(void **state)
{
    (void)state;
    static const struct pxl_keyword names[] = {
#define COLOR(name, rgb) {#name, rgb},
#include "color/names.def"
    };
    assert_int_equal(COUNT(names), 148);
    for (int i = 0; i < COUNT(names); i++) {
        const int rgb = names[i].value;
        expect_color(names[i].name, (double[]){rgb >> 16, rgb >> 8 & 255, rgb & 255, 1}, false);
    }
}

static void malformed_colors_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",
        "#",
        "#12",
        "#12345",
        "#ggg",
        "#123456789",
        "reddish",
        "red blue",
        "gray101",
        "rgb",
        "rgb()",
        "rgb(1,2)",
        "rgb(1,2,3",
        "rgb(1,2,3,4,5)",
        "rgb(,1,2,3)",
        "rgb(1,2,3,)",
        "cmy(1,2,3)",
        "hsl(1px,2%,3%)",
        "rgb(nan,0,0)",
        "lightgoldenrodyellowandmore",
        "gray-5",
        "lab(50,10,10)",
        "lab(50 10deg 10)",
        "oklch(.5 .1)",
        "oklch(.5 .1 10%)",
        "oklch(.5 .1 10degs)",
        "oklch(.5 .1 10, .5)",
        "oklch(from red l c h)",
        "color(1 0 0)",
        "color(--mine 1 0 0)",
        "color(srgb 1 0 0 0)",
        "color-mix(in srgb, red, blue)",
    };
    struct pxl_rgba color;
    for (int i = 0; i < COUNT(texts); i++)
        if (pxl_color_parse(texts[i], &color))
            fail_msg("'%s' was accepted", texts[i]);
    expect_refused("-background purpel", "did you mean 'purple'?");
    expect_refused("xc:#12345", "'#12345' is not a colour");
}

static void scanning_stops_after_the_color(void **state)
{
    (void)state;
    struct pxl_rgba color;
    const char *cursor = "rgb(0 0 255)) blur(1px)";
    assert_true(pxl_color_scan(&cursor, &color));
    assert_string_equal(cursor, ") blur(1px)");
    cursor = "2px red";
    assert_false(pxl_color_scan(&cursor, &color));
    assert_string_equal(cursor, "2px red");
    assert_true(color.ch[PXL_B] == 1);
}

static void a_color_may_be_numbers(void **state)
{
    (void)state;
    const struct picture picture = new_picture(1, 1, false);
    pixcl_image *in = image_of(test_context(0), &picture, PIXCL_U8), *out;
    const double numbers[] = {0.25, 0.5, 1, 0.75, 2};
    expect_ok(
        pixcl_apply(in, "canvas", &(pixcl_arg)PIXCL_NUMBERS("color", numbers, 4), 1, &out, &err));
    float pixel[4];
    expect_ok(pixcl_image_read(out, pixel, 0, PIXCL_RGBA | PIXCL_F32, &err));
    for (int c = 0; c < 4; c++)
        assert_true(pixel[c] == numbers[c]);
    pixcl_image_release(out);

    const pixcl_arg wrong[] = {PIXCL_NUMBERS("color", numbers, 2), PIXCL_NUMBER("color", 1),
                               PIXCL_NUMBERS("color", numbers + 2, 3)};
    for (int i = 0; i < COUNT(wrong); i++)
        assert_int_equal(pixcl_apply(in, "canvas", &wrong[i], 1, &out, NULL), PIXCL_ERR_ARGUMENT);
    pixcl_image_release(in);
}

static void wide_colors_are_clipped_wherever_they_are_taken(void **state)
{
    (void)state;
    static const char *const formats[] = {
        "-background '%s' -flatten", "-background '%s' -alpha Remove",
        "-background '%s' -extent 12x9", "-background '%s' -compose SrcIn -extent 12x9",
        "-css-filter 'drop-shadow(2px 1px %s)'"};
    const struct picture in = random_picture(8, 6, true, 1);
    for (int i = 0; i < COUNT(formats); i++) {
        char wide[128], clipped[128];
        snprintf(wide, sizeof wide, formats[i], "color(srgb 1.5 -1 0.4)");
        snprintf(clipped, sizeof clipped, formats[i], "#ff0066");
        const struct picture got = run_steps_on_cpu(&in, 1, wide);
        const struct picture want = run_steps_on_cpu(&in, 1, clipped);
        expect_close(&got, &want, 0, wide);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_is_read),
        cmocka_unit_test(every_name_is_found),
        cmocka_unit_test(malformed_colors_are_refused),
        cmocka_unit_test(scanning_stops_after_the_color),
        cmocka_unit_test(a_color_may_be_numbers),
        cmocka_unit_test(wide_colors_are_clipped_wherever_they_are_taken),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
