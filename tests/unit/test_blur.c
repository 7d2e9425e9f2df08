#include <math.h>
#include <string.h>

#include "support/contexts.h"

struct blur_case {
    const char *name;
    double radius, sigma;
    int taps_each_side, samples;
    double tolerance;
    struct picture in;
};

static double weight(const struct blur_case *c, int offset)
{
    double sum = 0;
    for (int third = -(c->samples / 2); third <= c->samples / 2; third++)
        sum += exp(-pow(offset + third / 3.0, 2) / (2 * c->sigma * c->sigma));
    return sum;
}

static struct picture blur_along(const struct blur_case *c, const struct picture *in, int dx,
                                 int dy)
{
    const int radius = c->taps_each_side;
    double *weights = test_memory(2 * (size_t)radius + 1, sizeof *weights), total = 0;
    for (int i = -radius; i <= radius; i++)
        total += weights[i + radius] = weight(c, i);

    const struct picture out = new_picture(in->width, in->height, in->has_alpha);
    for (int y = 0; y < in->height; y++) {
        for (int x = 0; x < in->width; x++) {
            double sums[4] = {0};
            for (int i = -radius; i <= radius; i++) {
                const double *p = pixel_at(in, x + i * dx, y + i * dy);
                for (int k = 0; k < 4; k++)
                    sums[k] += weights[i + radius] / total * p[3] * (k < 3 ? p[k] : 1);
            }
            for (int k = 0; k < 4; k++)
                pixel_at(&out, x, y)[k] = k == 3 || sums[3] == 0 ? sums[k] : sums[k] / sums[3];
        }
    }
    return out;
}

static struct picture reference_blur(const struct blur_case *c)
{
    const struct picture across = blur_along(c, &c->in, 1, 0);
    return blur_along(c, &across, 0, 1);
}

static pixcl_image *apply_case(pixcl_context *context, const void *user)
{
    const struct blur_case *c = user;
    pixcl_image *in = image_of(context, &c->in, PIXCL_U8), *out;
    const pixcl_arg args[] = {PIXCL_NUMBER("radius", c->radius), PIXCL_NUMBER("sigma", c->sigma)};
    expect_ok(pixcl_apply(in, c->name, args, COUNT(args), &out, &err));
    pixcl_image_release(in);
    return out;
}

static void blurs_match_the_reference(void **state)
{
    (void)state;
    static const struct blur_case cases[] = {
        {"blur", 0, 2, 8, 3, 2e-6},
        {"blur", 2.7, 3, 2, 3, 2e-6},
        {"gaussian_blur", 6, 2, 6, 1, 2e-6},
        {"gaussian_blur", 30, 10, 30, 1, 0.5 / 255},
        {"gaussian_blur", 200, 40, 200, 1, 0.5 / 255},
        {"gaussian_blur", 60, 500, 60, 1, 0.5 / 255},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        for (int s = 0; s < COUNT(awkward_sizes); s++) {
            struct blur_case c = cases[i];
            c.in =
                random_picture(awkward_sizes[s].width, awkward_sizes[s].height, i % 2, (uint64_t)s);
            const struct picture got = compute_everywhere(apply_case, &c),
                                 want = reference_blur(&c);
            expect_close(&got, &want, c.tolerance, c.name);
        }
    }
}

/* Noise averages a wide blur's errors away. Hard edges do not. */
static void wide_blurs_keep_their_bound_on_hard_edges(void **state)
{
    (void)state;
    for (int sigma = 4; sigma < 60; sigma += 1 + sigma / 4) {
        struct blur_case c = {"gaussian_blur",
                              3 * sigma,
                              sigma,
                              3 * sigma,
                              1,
                              0.5 / 255,
                              new_picture(701, 31, false)};
        for (int i = 0; i < 701 * 31; i++) {
            c.in.pixels[i][0] = i % 701 / (6 * sigma + 1) % 2;
            c.in.pixels[i][1] = i % 701 < 1 || i / 701 > 29;
            c.in.pixels[i][2] = i % 701 / 2 % 2;
        }
        const struct picture got = compute_in(0, apply_case, &c), want = reference_blur(&c);
        expect_close(&got, &want, c.tolerance, "a wide blur");
    }
}

static void a_wide_blur_keeps_colour_under_faint_alpha(void **state)
{
    (void)state;
    struct blur_case c = {"blur", 0, 8, .in = new_picture(151, 139, true)};
    for (int y = 60; y < 80; y++)
        for (int x = 60; x < 90; x++)
            memcpy(pixel_at(&c.in, x, y), (const double[]){x < 75, 0.2, y < 70, 1},
                   sizeof(double[4]));
    const struct picture got = compute_in(0, apply_case, &c);
    for (int i = 0; i < 4 * got.width * got.height; i++)
        assert_true(got.pixels[i / 4][i % 4] >= 0 && got.pixels[i / 4][i % 4] <= 1.0001);
}

static void unsharp_matches_the_reference(void **state)
{
    (void)state;
    for (int s = 0; s < COUNT(awkward_sizes); s++) {
        struct blur_case c = {
            "unsharp",
            3,
            1.5,
            3,
            3,
            1e-5,
            random_picture(awkward_sizes[s].width, awkward_sizes[s].height, true, 9)};
        const struct picture got = compute_everywhere(apply_case, &c), want = reference_blur(&c);
        for (int i = 0; i < 4 * want.width * want.height; i++) {
            const double value = c.in.pixels[i / 4][i % 4],
                         detail = value - want.pixels[i / 4][i % 4];
            want.pixels[i / 4][i % 4] = 2 * fabs(detail) < 0.05 ? value : value + detail;
        }
        expect_close(&got, &want, c.tolerance, c.name);
    }
}

/* The CPU folds weighting by alpha into reading and writing 8-bit RGBA, and not into floats. */
static void bytes_are_the_rounded_floats(void **state)
{
    (void)state;
    enum { WIDTH = 45, HEIGHT = 11 };
    static const char *const steps[] = {"-blur 0x1", "-unsharp 0x1", "-channel RA -blur 0x1"};
    const struct picture in = random_picture(WIDTH, HEIGHT, true, 3);
    for (int s = 0; s < COUNT(steps); s++) {
        const struct picture floats = run_steps_on_cpu(&in, 1, steps[s]);
        for (int c = 0; c < 2 * test_context_count(); c++) {
            const bool reversed = c % 2;
            uint8_t bytes[WIDTH * HEIGHT][4];
            pixcl_image *image = image_from_steps(test_context(c / 2), &in, 1, steps[s]);
            expect_ok(pixcl_image_read(image, bytes, 0,
                                       (reversed ? PIXCL_BGRA : PIXCL_RGBA) | PIXCL_U8, &err));
            pixcl_image_release(image);
            for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
                const int channel = reversed && i % 4 < 3 ? 2 - i % 4 : i % 4;
                const double value = fmin(fmax(floats.pixels[i / 4][channel], 0), 1);
                assert_int_equal(bytes[i / 4][i % 4], lrint(255 * value));
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blurs_match_the_reference),
        cmocka_unit_test(wide_blurs_keep_their_bound_on_hard_edges),
        cmocka_unit_test(a_wide_blur_keeps_colour_under_faint_alpha),
        cmocka_unit_test(unsharp_matches_the_reference),
        cmocka_unit_test(bytes_are_the_rounded_floats),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
