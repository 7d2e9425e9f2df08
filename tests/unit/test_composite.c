/* The references follow the wording of W3C's Compositing and Blending Level 1. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/support.h"

enum factor { ZERO, ONE, OTHER_ALPHA, OTHER_GAP };

static const struct mode {
    const char *name;
    enum factor source, backdrop;
    bool adds_alpha, blends;
} modes[] = {
    {"Over", ONE, OTHER_GAP},
    {"DstOver", OTHER_GAP, ONE},
    {"Src", ONE, ZERO, true},
    {"Dst", ZERO, ONE},
    {"In", OTHER_ALPHA, ZERO, true},
    {"DstIn", ZERO, OTHER_ALPHA, true},
    {"Out", OTHER_GAP, ZERO, true},
    {"DstOut", ZERO, OTHER_GAP, true},
    {"Atop", OTHER_ALPHA, OTHER_GAP},
    {"DstAtop", OTHER_GAP, OTHER_ALPHA, true},
    {"Xor", OTHER_GAP, OTHER_GAP, true},
    {"Clear", ZERO, ZERO, true},
    {"Plus", ONE, ONE},
#define BLEND(name)                       \
    {                                     \
        name, ONE, OTHER_GAP, false, true \
    }
    BLEND("Multiply"),
    BLEND("Screen"),
    BLEND("Overlay"),
    BLEND("Darken"),
    BLEND("Lighten"),
    BLEND("ColorDodge"),
    BLEND("ColorBurn"),
    BLEND("HardLight"),
    BLEND("SoftLight"),
    BLEND("Difference"),
    BLEND("Exclusion"),
    BLEND("Hue"),
    BLEND("Saturate"),
    BLEND("Colorize"),
    BLEND("Luminize"),
};

static bool is(const char *name, const char *other)
{
    return strcmp(name, other) == 0;
}

static double hard_light(double d, double s)
{
    return s <= 0.5 ? 2 * d * s : 1 - 2 * (1 - d) * (1 - s);
}

static double soft_light(double d, double s)
{
    const double lifted = d <= 0.25 ? ((16 * d - 12) * d + 4) * d : sqrt(d);
    return s <= 0.5 ? d - (1 - 2 * s) * d * (1 - d) : d + (2 * s - 1) * (lifted - d);
}

static double separable(const char *name, double d, double s)
{
    const struct {
        const char *name;
        double value;
    } results[] = {
        {"Multiply", d * s},
        {"Screen", d + s - d * s},
        {"Overlay", hard_light(s, d)},
        {"Darken", fmin(d, s)},
        {"Lighten", fmax(d, s)},
        {"ColorDodge", d == 0   ? 0
                       : s == 1 ? 1
                                : fmin(1, d / (1 - s))},
        {"ColorBurn", d == 1   ? 1
                      : s == 0 ? 0
                               : 1 - fmin(1, (1 - d) / s)},
        {"HardLight", hard_light(d, s)},
        {"SoftLight", soft_light(d, s)},
        {"Difference", fabs(d - s)},
        {"Exclusion", d + s - 2 * d * s},
    };
    for (int i = 0; i < COUNT(results); i++)
        if (is(name, results[i].name))
            return results[i].value;
    return NAN;
}

static double lum(const double *c)
{
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
}

static double least(const double *c)
{
    return fmin(c[0], fmin(c[1], c[2]));
}

static double most(const double *c)
{
    return fmax(c[0], fmax(c[1], c[2]));
}

static void set_lum(double *c, double l)
{
    const double shift = l - lum(c), low = least(c) + shift, high = most(c) + shift;
    for (int i = 0; i < 3; i++) {
        c[i] += shift;
        if (low < -1e-12)
            c[i] = l + (c[i] - l) * l / (l - low);
        if (high > 1 + 1e-12)
            c[i] = l + (c[i] - l) * (1 - l) / (high - l);
    }
}

static void set_sat(double *c, const double *donor)
{
    const double low = least(c), high = most(c);
    for (int i = 0; i < 3; i++)
        c[i] = high > low ? (c[i] - low) * (most(donor) - least(donor)) / (high - low) : 0;
}

static void blend(const char *name, const double *d, const double *s, double *out)
{
    for (int c = 0; c < 3; c++)
        out[c] = separable(name, d[c], s[c]);
    if (!isnan(out[0]))
        return;
    memcpy(out, is(name, "Hue") || is(name, "Colorize") ? s : d, 3 * sizeof *out);
    if (is(name, "Hue") || is(name, "Saturate"))
        set_sat(out, is(name, "Hue") ? d : s);
    set_lum(out, lum(is(name, "Luminize") ? s : d));
}

static double factor(enum factor kind, double other_alpha)
{
    return (double[]){0, 1, other_alpha, 1 - other_alpha}[kind];
}

static void composite_pixel(const struct mode *mode, const double *d, const double *s, double *out)
{
    double color[3] = {s[0], s[1], s[2]};
    if (mode->blends)
        blend(mode->name, d, s, color);
    const double from_source = factor(mode->source, d[3]) * s[3];
    const double from_backdrop = factor(mode->backdrop, s[3]) * d[3];
    out[3] = fmin(from_source + from_backdrop, 1);
    for (int c = 0; c < 3; c++) {
        const double sum =
            from_source * ((1 - d[3]) * s[c] + d[3] * color[c]) + from_backdrop * d[c];
        out[c] = out[3] == 0 ? 0 : fmin(sum, 1) / out[3];
    }
}

static struct picture reference(const struct mode *mode, const struct picture *backdrop,
                                const struct picture *source, int left, int top)
{
    const struct picture out = new_picture(backdrop->width, backdrop->height, true);
    for (int y = 0; y < out.height; y++) {
        for (int x = 0; x < out.width; x++) {
            const bool inside =
                x >= left && x < left + source->width && y >= top && y < top + source->height;
            composite_pixel(mode, pixel_at(backdrop, x, y),
                            inside ? pixel_at(source, x - left, y - top) : (double[4]){0},
                            pixel_at(&out, x, y));
        }
    }
    return out;
}

/* Random pixels, many of them black, white or grey, where the formulas have their corners. */
static struct picture corner_picture(int width, int height, bool has_alpha, uint64_t seed)
{
    const struct picture picture = random_picture(width, height, has_alpha, seed);
    for (int i = 0; i < width * height; i++) {
        double *p = picture.pixels[i];
        for (int c = 0; c < 3; c++)
            p[c] = next_random(&seed) < 0.3 ? round(p[c]) : p[c];
        if (next_random(&seed) < 0.2)
            p[1] = p[2] = p[0];
    }
    return picture;
}

static pixcl_format format_after(const struct picture *inputs, int count, const char *steps)
{
    pixcl_image *image = image_from_steps(test_context(0), inputs, count, steps);
    const pixcl_format format = pixcl_image_format(image);
    pixcl_image_release(image);
    return format & 0xff;
}

static void every_mode_matches_with_and_without_alpha(void **state)
{
    (void)state;
    for (const struct mode *mode = modes; mode < modes + COUNT(modes); mode++) {
        for (int alphas = 0; alphas < 4; alphas++) {
            const struct picture pair[] = {corner_picture(67, 31, alphas & 1, 1),
                                           corner_picture(61, 37, alphas & 2, 2)};
            char steps[80];
            snprintf(steps, sizeof steps, "-compose %s -geometry +3-9 -composite", mode->name);
            const bool everywhere =
                alphas == 3 && (!mode->blends || is(mode->name, "Hue") ||
                                is(mode->name, "SoftLight") || is(mode->name, "ColorBurn"));
            const struct picture got = (everywhere ? run_steps : run_steps_on_cpu)(pair, 2, steps);
            const struct picture want = reference(mode, &pair[0], &pair[1], 3, -9);
            expect_close(&got, &want, 2e-5, steps);
            assert_int_equal(format_after(pair, 2, steps),
                             alphas & 1 || mode->adds_alpha ? PIXCL_RGBA : (pixcl_format)PIXCL_RGB);
        }
    }
}

/* Dividing by alpha must not tip white or grey over a formula's step. */
static void modes_match_on_premultiplied_pictures(void **state)
{
    (void)state;
    const struct picture pair[] = {corner_picture(67, 31, true, 3),
                                   corner_picture(67, 31, true, 4)};
    for (const struct mode *mode = modes; mode < modes + COUNT(modes); mode++) {
        char steps[80];
        snprintf(steps, sizeof steps, "-convolve 1 -compose %s -composite", mode->name);
        const struct picture got = run_steps_on_cpu(pair, 2, steps);
        const struct picture want = reference(mode, &pair[0], &pair[1], 0, 0);
        expect_close(&got, &want, 5e-5, steps);
    }
}

static void gravity_and_offsets_place_the_source(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        int x, y;
    } cases[] = {
        {"-composite", 0, 0},
        {"-gravity North -composite", 4, 0},
        {"-gravity south_east -geometry +2+1 -composite", 7, 3},
        {"-gravity West -geometry -1+-2 -composite", -1, 0},
        {"-gravity Center -geometry -6-3 -composite", -1, -1}, /* -1.5 goes towards zero */
        {"-geometry +13+0 -composite", 13, 0},
        {"-gravity East -geometry -1e30+1e30 -composite", 99, 99},
    };
    const struct picture pair[] = {random_picture(13, 7, false, 1), random_picture(4, 3, true, 2)};
    for (int i = 0; i < COUNT(cases); i++) {
        const struct picture got = run_steps_on_cpu(pair, 2, cases[i].steps);
        const struct picture want = reference(modes, &pair[0], &pair[1], cases[i].x, cases[i].y);
        expect_close(&got, &want, 1e-6, cases[i].steps);
    }
    const struct picture got =
        run_steps_on_cpu(pair, 2, "-filter Point -gravity SouthEast -geometry 8x8+0+0 -composite");
    const struct picture doubled = run_steps_on_cpu(&pair[1], 1, "-filter Point -resize 200%");
    const struct picture want = reference(modes, &pair[0], &doubled, 5, -1); /* the box's corner */
    expect_close(&got, &want, 1e-6, "a fitted source");
}

static void the_step_clamps_only_under_the_source(void **state)
{
    (void)state;
    const struct picture got = run_steps_on_cpu(
        NULL, 0, "-size 2x1 xc:white -color-matrix 3 -size 1x1 xc:#0003 -composite");
    assert_float_equal(got.pixels[0][0], 1, 0);
    assert_float_equal(got.pixels[1][0], 3, 0);
}

static void over_takes_premultiplied_floats_as_they_are(void **state)
{
    (void)state;
    static const float below[] = {0.5f, 0.25f, 4, 0.5f, 0.1f, 0.2f, 0.3f, 0};
    static const float above[] = {0.125f, 2, -1, 0.25f, 0.5f, 0, 0, 0};
    const pixcl_format format = PIXCL_RGBA | PIXCL_F32 | PIXCL_PREMULTIPLIED;
    for (int i = 0; i < test_context_count(); i++) {
        pixcl_image *backdrop, *source, *both, *alone;
        expect_ok(
            pixcl_image_wrap(test_context(i), below, 2, 1, 0, format, NULL, NULL, &backdrop, &err));
        expect_ok(
            pixcl_image_wrap(test_context(i), above, 2, 1, 0, format, NULL, NULL, &source, &err));
        expect_ok(pixcl_apply(backdrop, "composite", &(pixcl_arg)PIXCL_IMAGE("source", source), 1,
                              &both, &err));
        expect_ok(pixcl_apply(backdrop, "composite", NULL, 0, &alone, &err));
        float got[8];
        expect_ok(pixcl_image_read(both, got, 0, format, &err));
        for (int k = 0; k < 8; k++)
            assert_true(got[k] == above[k] + below[k] * (1 - above[k | 3]));
        expect_ok(pixcl_image_read(alone, got, 0, format, &err));
        assert_memory_equal(got, below, sizeof got);
        pixcl_image_release(alone);
        pixcl_image_release(both);
        pixcl_image_release(source);
        pixcl_image_release(backdrop);
    }
}

static struct picture filled(int width, int height, const double color[4])
{
    const struct picture picture = new_picture(width, height, true);
    for (int i = 0; i < width * height; i++)
        memcpy(picture.pixels[i], color, sizeof(double[4]));
    return picture;
}

static void backgrounds_show_through(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        double color[4];
        int width, height, x, y;
        pixcl_format format;
    } cases[] = {
        {"-alpha remove", {1, 1, 1, 1}, 13, 7, 0, 0, PIXCL_RGB},
        {"-background #f003 -alpha remove", {1, 0, 0, 0.2}, 13, 7, 0, 0, PIXCL_RGBA},
        {"-background lime -flatten", {0, 1, 0, 1}, 13, 7, 0, 0, PIXCL_RGB},
        {"-background none -extent 20x5-2+1", {0}, 20, 5, 2, -1, PIXCL_RGBA},
        {"-gravity Center -extent 16x4", {1, 1, 1, 1}, 16, 4, 1, -1, PIXCL_RGBA},
        {"-gravity SouthEast -background blue -extent 200%",
         {0, 0, 1, 1},
         26,
         14,
         13,
         7,
         PIXCL_RGBA},
        {"-extent x9", {1, 1, 1, 1}, 13, 9, 0, 0, PIXCL_RGBA},
    };
    const struct picture in = random_picture(13, 7, true, 5);
    for (int i = 0; i < COUNT(cases); i++) {
        const struct picture canvas = filled(cases[i].width, cases[i].height, cases[i].color);
        const struct picture got = run_steps_on_cpu(&in, 1, cases[i].steps);
        const struct picture want = reference(modes, &canvas, &in, cases[i].x, cases[i].y);
        expect_close(&got, &want, 1e-6, cases[i].steps);
        assert_int_equal(format_after(&in, 1, cases[i].steps), cases[i].format);
    }
}

static void extent_pads_with_the_background_under_any_operator(void **state)
{
    (void)state;
    for (int has_alpha = 0; has_alpha < 2; has_alpha++) {
        const struct picture in = random_picture(13, 7, has_alpha, 8);
        for (int m = 0; m < COUNT(modes); m++) {
            char steps[80];
            snprintf(steps, sizeof steps, "-background red -compose %s -extent 16x9-2-1",
                     modes[m].name);
            const struct picture canvas = filled(16, 9, (double[]){1, 0, 0, 1});
            const struct picture want = reference(&modes[m], &canvas, &in, 2, 1);
            for (int i = 0; i < 16 * 9; i++) {
                if (i % 16 < 2 || i % 16 >= 15 || i / 16 < 1 || i / 16 >= 8)
                    memcpy(want.pixels[i], canvas.pixels[i], sizeof *want.pixels);
                if (!has_alpha)
                    want.pixels[i][3] = 1;
            }
            const struct picture got = run_steps_on_cpu(&in, 1, steps);
            expect_close(&got, &want, 1e-5, steps);
            assert_int_equal(format_after(&in, 1, steps), has_alpha ? PIXCL_RGBA : PIXCL_RGB);
        }
    }
}

static void flatten_puts_crops_back_on_their_page(void **state)
{
    (void)state;
    const struct picture layers[] = {random_picture(13, 7, true, 6), random_picture(9, 9, true, 7)};
    const struct picture got = run_steps(layers, 2, "-crop 6x4+5+2 -gravity South -flatten");
    struct picture want = filled(13, 7, (double[]){1, 1, 1, 1});
    for (int i = 0; i < COUNT(layers); i++) {
        const struct picture part = run_steps_on_cpu(&layers[i], 1, "-crop 6x4+5+2");
        want = reference(modes, &want, &part, 5, 2);
    }
    expect_close(&got, &want, 1e-6, "-flatten");
}

static void gray_stays_gray_until_color_comes(void **state)
{
    (void)state;
    for (const struct mode *mode = modes; mode < modes + COUNT(modes); mode++) {
        const struct picture pair[] = {random_picture(5, 5, true, 1),
                                       random_picture(3, 3, true, 2)};
        char steps[80];
        snprintf(steps, sizeof steps, "-colorspace Gray -compose %s -composite", mode->name);
        assert_int_equal(format_after(pair, 2, steps), PIXCL_GRAY_ALPHA);
    }
    const struct picture in = random_picture(5, 5, false, 1);
    assert_int_equal(format_after(&in, 1, "-colorspace Gray -extent 9x9"), PIXCL_GRAY);
    assert_int_equal(format_after(&in, 1, "-colorspace Gray xc:red -composite"), PIXCL_RGB);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-composite", "two or three images");
    expect_refused("-compose Multipy", "did you mean Multiply?");
    expect_refused("-gravity Centre", "did you mean Center?");
    expect_refused("+clone -geometry +1+x -composite", "'+1+x' is not a geometry");
    expect_refused("-extent 100000x100000", "past the limit");
    expect_refused("-extent 100@", "a region takes no @");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_matches_with_and_without_alpha),
        cmocka_unit_test(modes_match_on_premultiplied_pictures),
        cmocka_unit_test(gravity_and_offsets_place_the_source),
        cmocka_unit_test(the_step_clamps_only_under_the_source),
        cmocka_unit_test(over_takes_premultiplied_floats_as_they_are),
        cmocka_unit_test(backgrounds_show_through),
        cmocka_unit_test(extent_pads_with_the_background_under_any_operator),
        cmocka_unit_test(flatten_puts_crops_back_on_their_page),
        cmocka_unit_test(gray_stays_gray_until_color_comes),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
