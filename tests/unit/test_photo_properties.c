/* What holds across the photo steps, whatever their formulas. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/contexts.h"

/* `steps` after `in`, which it releases. */
static pixcl_image *after_steps(pixcl_image *in, const char *steps)
{
    char line[128], *rest;
    const char *words[16];
    size_t count = 0;
    snprintf(line, sizeof line, "%s", steps);
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    pixcl_image *out;
    expect_ok(pixcl_apply_steps(test_context(0), in, words, count, NULL, 0, &out, &err));
    pixcl_image_release(in);
    return out;
}

static void identity_settings_change_no_value(void **state)
{
    (void)state;
    static const char *const identities[] = {
        "-negate -negate",
        "-gamma 1",
        "-gamma 2.2 -gamma 0.454545454",
        "-level 0",
        "-level 0%,100%,1",
        "-function Polynomial 1,0",
        "-modulate 100,100,100",
        "-modulate 100,100,300",
        "-modulate 100,100,150 -modulate 100,100,50",
        "-modulate 100,50 -modulate 100,200",
        "-attenuate 0 +noise Gaussian +noise Impulse +noise Laplacian",
        "-attenuate 0 +noise Multiplicative +noise Uniform",
        "-channel RGBA -contrast-stretch 0",
        "-wavelet-denoise 0",
        "-wavelet-denoise 20%x1",
        "-local-contrast 0",
        "-local-contrast 50x0",
        "-motion-blur 5x0",
        "-rotational-blur 0",
    };
    /* Odd multipliers put every code value in every channel. */
    static uint16_t codes[65536][4], got[65536][4];
    for (unsigned i = 0; i < 4 * 65536; i++)
        codes[i / 4][i % 4] = (uint16_t)(i / 4 * (1 + 12346 * (i % 4)));

    for (int i = 0; i < 2 * COUNT(identities); i++) {
        const pixcl_format format = PIXCL_RGBA | (i % 2 ? PIXCL_U16 : PIXCL_U8);
        pixcl_image *image;
        expect_ok(pixcl_image_wrap(test_context(0), codes, 256, i % 2 ? 256 : 512, 0, format, NULL,
                                   NULL, &image, &err));
        image = after_steps(image, identities[i / 2]);
        expect_ok(pixcl_image_read(image, got, 0, format, &err));
        pixcl_image_release(image);
        if (memcmp(got, codes, sizeof got) != 0)
            fail_msg("%s changed %d-bit values", identities[i / 2], i % 2 ? 16 : 8);
    }
}

struct float_run {
    struct picture in;
    const char *steps;
};

static pixcl_image *recipe(pixcl_context *context, const void *user)
{
    const struct float_run *run = user;
    return after_steps(image_of(context, &run->in, PIXCL_F32), run->steps);
}

enum { SIDE = 81, SPOT = 37 };

/* The steps on a picture whose pixel (SPOT, SPOT) has the colour (v, 0.5, v). */
static struct picture with_spot(const char *steps, double v, double alpha)
{
    const struct float_run run = {random_picture(SIDE, SIDE, true, 1), steps};
    memcpy(pixel_at(&run.in, SPOT, SPOT), (double[]){v, 0.5, v, alpha}, sizeof(double[4]));
    return compute_in(0, recipe, &run);
}

/* How far the pixels more than `reach` from the spot differ. */
static double difference_beyond(const struct picture *a, const struct picture *b, int reach)
{
    double most = 0;
    for (int i = 0; i < 4 * SIDE * SIDE; i++) {
        const int dx = i / 4 % SIDE - SPOT, dy = i / 4 / SIDE - SPOT;
        assert_true(isfinite(a->pixels[i / 4][i % 4]) || (dx == 0 && dy == 0));
        if (PXL_MAX(dx * dx, dy * dy) > reach * reach)
            most = fmax(most, fabs(a->pixels[i / 4][i % 4] - b->pixels[i / 4][i % 4]));
    }
    return most;
}

static void nan_and_infinity_do_not_spread(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        int reach;
        double tolerance;
    } cases[] = {
        {"-gamma 2 -function Sinusoid 1"},
        {"-function Arctan 2 -level 10%"},
        {"-contrast -modulate 90,120,140 -grayscale RMS"},
        {"-seed 1 +noise Poisson"},
        {"-normalize", 0, 0.005},
        {"-equalize", 0, 2.0 / (SIDE * SIDE)},
        {"-despeckle", 8},
        {"-wavelet-denoise 5%", 31},
        {"-local-contrast 20x50", 3},
        {"-motion-blur 2x3+45", 4},
        {"-rotational-blur 20", 2},
    };
    static const double bad[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < COUNT(cases); i++) {
        const struct picture clean = with_spot(cases[i].steps, 0, 1);
        for (int k = 0; k < COUNT(bad); k++) {
            const struct picture got = with_spot(cases[i].steps, bad[k], 1);
            /* A NaN counts as nothing, so it does not even show in its neighbours. */
            const bool sums_luma = strstr(cases[i].steps, "local") != NULL;
            const int reach = isnan(bad[k]) && !sums_luma ? 0 : cases[i].reach;
            if (difference_beyond(&got, &clean, reach) > cases[i].tolerance)
                fail_msg("%s spread %g", cases[i].steps, bad[k]);
        }
    }
}

static void blurs_hide_the_color_under_zero_alpha(void **state)
{
    (void)state;
    static const char *const blurs[] = {"-motion-blur 0x3+70", "-rotational-blur 60"};
    for (int i = 0; i < COUNT(blurs); i++) {
        const struct picture dark = with_spot(blurs[i], 0, 0), light = with_spot(blurs[i], 1e6, 0);
        assert_true(difference_beyond(&light, &dark, 0) == 0);
    }
}

static void gray_stays_one_channel(void **state)
{
    (void)state;
    static const char *const steps[] = {
        "-negate -level 5%,90%,2 -function Arcsin 1 -function Polynomial 1,2,3",
        "-contrast -modulate 90,120,140 -local-contrast 99",
        "-normalize -equalize -channel RGB -normalize -equalize",
        "-despeckle -wavelet-denoise 5% -motion-blur 0x2 -rotational-blur 9",
    };
    static const uint8_t pixels[20 * 20];
    for (int i = 0; i < COUNT(steps); i++) {
        pixcl_image *image;
        expect_ok(pixcl_image_wrap(test_context(0), pixels, 20, 20, 0, PIXCL_GRAY | PIXCL_U8, NULL,
                                   NULL, &image, &err));
        image = after_steps(image, steps[i]);
        assert_int_equal(pixcl_image_format(image), PIXCL_GRAY | PIXCL_U8);
        pixcl_image_release(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identity_settings_change_no_value),
        cmocka_unit_test(nan_and_infinity_do_not_spread),
        cmocka_unit_test(blurs_hide_the_color_under_zero_alpha),
        cmocka_unit_test(gray_stays_one_channel),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
