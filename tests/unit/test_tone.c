/* The steps that change each pixel by itself. */
#include <math.h>

#include "support/support.h"

struct tone_case {
    const char *steps;
    double (*curve)(double v, const double *n); /* of each channel, alpha included */
    double numbers[10];
    double tolerance;
    void (*recolor)(double *rgb, const double *n); /* instead of a curve */
};

static double unit(double v)
{
    return fmin(fmax(v, 0), 1);
}

static double negate(double v, const double *n)
{
    (void)n;
    return 1 - v;
}

static double power(double v, const double *n)
{
    return pow(v, 1 / n[0]);
}

static double level(double v, const double *n)
{
    return pow(unit((v - n[0]) / (n[1] - n[0])), 1 / n[2]);
}

/* The lowest power first. */
static double polynomial(double v, const double *n)
{
    double sum = 0;
    for (int i = 0; i < 10; i++)
        sum += n[i] * pow(v, i);
    return sum;
}

static double sinusoid(double v, const double *n)
{
    return n[2] * sin(2 * M_PI * (n[0] * v + n[1] / 360)) + n[3];
}

static double arcsin(double v, const double *n)
{
    return n[2] / M_PI * asin(fmin(fmax(2 * (v - n[1]) / n[0], -1), 1)) + n[3];
}

static double arctan(double v, const double *n)
{
    return n[2] / M_PI * atan(M_PI * n[0] * (v - n[1])) + n[3];
}

static double largest(const double *rgb)
{
    return fmax(rgb[0], fmax(rgb[1], rgb[2]));
}

static double smallest(const double *rgb)
{
    return fmin(rgb[0], fmin(rgb[1], rgb[2]));
}

static void contrast(double *rgb, const double *n)
{
    const double most = largest(rgb);
    const double wanted = unit(most + n[0] / 2 * ((1 - cos(M_PI * most)) / 2 - most));
    for (int c = 0; c < 3 && most > 0; c++)
        rgb[c] *= wanted / most;
}

static void modulate(double *rgb, const double *n)
{
    const double most = largest(rgb), chroma = most - smallest(rgb), light = most - chroma / 2;
    double saturation = 0, hue = 0;
    if (chroma > 0) {
        const int top = most == rgb[0] ? 0 : most == rgb[1] ? 1 : 2;
        saturation = chroma / (1 - fabs(2 * light - 1));
        hue = 2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma;
    }
    const double new_light = light * n[0] / 100;
    const double new_chroma = (1 - fabs(2 * new_light - 1)) * saturation * n[1] / 100;
    for (int c = 0; c < 3; c++) {
        const double place = fmod(600 + hue + 6 * (n[2] - 100) / 200 - 2 * c, 6);
        rgb[c] = new_light + new_chroma * (unit(fabs(place - 3) - 1) - 0.5);
    }
}

/* Three weights, and whether to decode first. */
static void weighted_gray(double *rgb, const double *n)
{
    double sum = 0;
    for (int c = 0; c < 3; c++) {
        const double linear =
            rgb[c] <= 0.04045 ? rgb[c] / 12.92 : pow((rgb[c] + 0.055) / 1.055, 2.4);
        sum += n[c] * (n[3] ? linear : rgb[c]);
    }
    rgb[0] = rgb[1] = rgb[2] = sum;
}

static void extreme_gray(double *rgb, const double *n)
{
    rgb[0] = rgb[1] = rgb[2] = n[0] * largest(rgb) + (1 - n[0]) * smallest(rgb);
}

static void square_gray(double *rgb, const double *n)
{
    rgb[0] = rgb[1] = rgb[2] = pow((rgb[0] * rgb[0] + rgb[1] * rgb[1] + rgb[2] * rgb[2]) / 3, n[0]);
}

static struct picture reference(const struct tone_case *c, const struct picture *in)
{
    const struct picture out = new_picture(in->width, in->height, in->has_alpha);
    for (int i = 0; i < in->width * in->height; i++) {
        for (int k = 0; k < 3 + in->has_alpha; k++)
            out.pixels[i][k] = c->curve ? c->curve(in->pixels[i][k], c->numbers) : in->pixels[i][k];
        if (c->recolor)
            c->recolor(out.pixels[i], c->numbers);
    }
    return out;
}

/* Unlike expect_close(), this looks at the colour under zero alpha too. */
static void expect_straight_close(const struct picture *got, const struct picture *want,
                                  const struct tone_case *c)
{
    for (int i = 0; i < 4 * want->width * want->height; i++)
        if (!(fabs(got->pixels[i / 4][i % 4] - want->pixels[i / 4][i % 4]) <= c->tolerance))
            fail_msg("%s: channel %d of pixel %d is %.8g, not %.8g", c->steps, i % 4, i / 4,
                     got->pixels[i / 4][i % 4], want->pixels[i / 4][i % 4]);
}

static const struct tone_case cases[] = {
    {"-negate", negate, {0}, 2e-7},
    {"-gamma 2.2", power, {2.2}, 1e-6},
    {"-gamma .3", power, {0.3}, 1e-6},
    {"-level 15%,80%,1.4", level, {0.15, 0.8, 1.4}, 1e-5},
    {"-level 20,80%,6", level, {0.2, 0.8, 6}, 1e-5}, /* 51/255 is the black point itself */
    {"-level 9000", level, {9000 / 65535.0, 1 - 9000 / 65535.0, 1}, 1e-6},
    {"-level 80%x20%", level, {0.8, 0.2, 1}, 1e-6},
    {"-level -10%,130%", level, {-0.1, 1.3, 1}, 1e-6},
    {"-level 40%,40%", level, {0.4, 0.4 + 1e-9, 1}, 0},
    {"-function Polynomial 0.25", polynomial, {0.25}, 0},
    {"-function polynomial 4,-1.5", polynomial, {-1.5, 4}, 1e-6},
    {"-function POLYNOMIAL '1 -2, 3 ,-4 .5'", polynomial, {0.5, -4, 3, -2, 1}, 1e-6},
    {"-function Polynomial 1,0,-1,2,0,-3,1,.5", polynomial, {0.5, 1, -3, 0, 2, -1, 0, 1}, 2e-6},
    {"-function Sinusoid 3", sinusoid, {3, 0, 0.5, 0.5}, 2e-6},
    {"-function Sinusoid -2,45,.3,.6", sinusoid, {-2, 45, 0.3, 0.6}, 2e-6},
    {"-function Arcsin 1", arcsin, {1, 0.5, 1, 0.5}, 1e-6},
    {"-function ArcSin .7,.45,.9,.4", arcsin, {0.7, 0.45, 0.9, 0.4}, 2e-6},
    {"-function Arctan 6", arctan, {6, 0.5, 1, 0.5}, 1e-6},
    {"-function arc-tan -.5,.1,2,.7", arctan, {-0.5, 0.1, 2, 0.7}, 1e-6},
    {"-contrast", NULL, {1}, 1e-6, contrast},
    {"+contrast", NULL, {-1}, 1e-6, contrast},
    {"-modulate 110,70,130", NULL, {110, 70, 130}, 2e-5, modulate},
    {"-modulate 60%x180%,-75%", NULL, {60, 180, -75}, 2e-5, modulate},
    {"-modulate 150", NULL, {150, 100, 100}, 2e-5, modulate},
    {"-modulate 100,0", NULL, {100, 0, 100}, 1e-6, modulate},
    {"-modulate 100,100,0", NULL, {100, 100, 0}, 1e-6, modulate},
    {"-grayscale Rec709Luma", NULL, {0.212656, 0.715158, 0.072186}, 1e-6, weighted_gray},
    {"-grayscale rec601luma", NULL, {0.298839, 0.586811, 0.114350}, 1e-6, weighted_gray},
    {"-grayscale Rec709Luminance", NULL, {0.212656, 0.715158, 0.072186, 1}, 1e-6, weighted_gray},
    {"-grayscale Rec601Luminance", NULL, {0.298839, 0.586811, 0.114350, 1}, 1e-6, weighted_gray},
    {"-grayscale Average", NULL, {1 / 3.0, 1 / 3.0, 1 / 3.0}, 1e-6, weighted_gray},
    {"-grayscale Brightness", NULL, {1}, 1e-6, extreme_gray},
    {"-grayscale Lightness", NULL, {0.5}, 1e-6, extreme_gray},
    {"-grayscale MS", NULL, {1}, 1e-6, square_gray},
    {"-grayscale RMS", NULL, {0.5}, 1e-6, square_gray},
};

/* Random pixels, after the corners of the colour cube. */
static struct picture sample_picture(struct size size, bool has_alpha)
{
    const struct picture in = random_picture(size.width, size.height, has_alpha, 7);
    for (int i = 0; i < 3 * PXL_MIN(8, size.width * size.height); i++)
        in.pixels[i / 3][i % 3] = (i / 3) >> (i % 3) & 1;
    return in;
}

static void steps_match_the_reference(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT(cases); i++) {
        for (int s = 0; s < 2 * COUNT(awkward_sizes); s++) {
            const struct picture in = sample_picture(awkward_sizes[s / 2], s % 2);
            const struct picture got = run_steps_on_cpu(&in, 1, cases[i].steps);
            const struct picture want = reference(&cases[i], &in);
            expect_straight_close(&got, &want, &cases[i]);
        }
    }
}

static void every_back_end_gives_the_same_bytes(void **state)
{
    (void)state;
    const struct picture in = sample_picture(awkward_sizes[4], true);
    run_steps(&in, 1,
              "-negate -level 5%,95%,1.3 -function Polynomial 1,0,-1,2,0,-1,0.2 -contrast "
              "-function Sinusoid 1 -function Arcsin 1.1 -function Arctan 2 -modulate 90,120,140");
    run_steps(&in, 1,
              "-channel R -gamma 2 ( +clone -grayscale Rec601Luminance ) ( +clone -grayscale MS ) "
              "( input0 -grayscale Average ) ( input0 -grayscale Brightness ) "
              "( input0 -grayscale Lightness ) ( input0 -grayscale RMS ) -evaluate-sequence mean");
}

static void only_the_chosen_channels_change(void **state)
{
    (void)state;
    const struct picture in = sample_picture(awkward_sizes[3], true);
    const struct picture got =
        run_steps_on_cpu(&in, 1, "-channel GA -negate -function Polynomial 2,0");
    for (int i = 0; i < 4 * in.width * in.height; i++) {
        const double v = in.pixels[i / 4][i % 4];
        assert_true(fabs(got.pixels[i / 4][i % 4] - (i % 2 ? 2 * (1 - v) : v)) < 1e-6);
    }
}

static void gamma_keeps_the_sign(void **state)
{
    (void)state;
    const struct picture in = new_picture(1, 1, false);
    const struct picture got = run_steps_on_cpu(&in, 1, "-function Polynomial -3 -gamma 0.5");
    assert_true(fabs(got.pixels[0][0] + 9) < 1e-5);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    expect_refused("-gamma 0", "outside the limits");
    expect_refused("-gamma bright", "usage: -gamma GAMMA");
    expect_refused("-level 1,2,3,4", "cannot read '4'");
    expect_refused("-function Cubic 1", "not one of Polynomial, Sinusoid, Arcsin, Arctan");
    expect_refused("-function Polynomial ''", "at least one");
    expect_refused("-function Polynomial 1,nan", "expected a number");
    expect_refused("-function Arctan 1,2,3,4,5", "at most 4");
    expect_refused("-function Sinusoid", "missing");
    expect_refused("-modulate 1e999", "-modulate 1e999");
    expect_refused("-grayscale Rec709Lum", "did you mean Rec709Luma?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_match_the_reference),
        cmocka_unit_test(every_back_end_gives_the_same_bytes),
        cmocka_unit_test(only_the_chosen_channels_change),
        cmocka_unit_test(gamma_keeps_the_sign),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
