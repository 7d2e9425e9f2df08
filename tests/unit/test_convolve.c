#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "support/support.h"

struct kernel {
    int width, height, x, y;
    const double *weights;
};

/* `direction` is 1 to correlate and -1 to convolve. */
static struct picture reference(const struct picture *in, const struct kernel *k, int direction,
                                bool normalize)
{
    const int taps = k->width * k->height;
    double total = 0;
    for (int i = 0; i < taps; i++)
        total += k->weights[i];
    const double scale = normalize && fabs(total) > 1e-12 ? 1 / total : 1;
    const bool weighted = fabs(total * scale - 1) < 1e-6;

    const struct picture out = new_picture(in->width, in->height, true);
    for (int at = 0; at < in->width * in->height; at++) {
        double *sum = out.pixels[at];
        for (int i = 0; i < taps; i++) {
            const double *p = pixel_at(in, at % in->width + direction * (i % k->width - k->x),
                                       at / in->width + direction * (i / k->width - k->y));
            for (int c = 0; c < 4; c++)
                sum[c] += k->weights[i] * scale * (weighted ? p[3] : 1) * (c < 3 ? p[c] : 1);
        }
        for (int c = 0; weighted && c < 3; c++)
            sum[c] = sum[3] == 0 ? 0 : sum[c] / sum[3];
        sum[3] = weighted ? sum[3] : in->pixels[at][3];
    }
    return out;
}

static void check(const char *step, int direction, const struct kernel *k, const struct picture *in,
                  bool everywhere)
{
    struct pxl_text steps = {0};
    pxl_text_printf(&steps, "%s '%dx%d+%d+%d:", step, k->width, k->height, k->x, k->y);
    for (int i = 0; i < k->width * k->height; i++)
        pxl_text_printf(&steps, " %.17g", k->weights[i]);
    pxl_text_printf(&steps, "'");
    const struct picture got = (everywhere ? run_steps : run_steps_on_cpu)(in, 1, steps.chars);
    const struct picture want = reference(in, k, direction, step[1] == 'c');
    expect_close(&got, &want, 5e-6, steps.chars);
    free(steps.chars);
}

static void kernels_match_the_reference(void **state)
{
    (void)state;
    const struct kernel kernels[] = {
        {3, 3, 1, 1, (double[]){0.1, 0.05, 0, 0.2, 0.3, 0.05, 0.1, 0.15, 0.05}},
        {3, 2, 2, 0, (double[]){1, 0, -1, 2, 0, -2}},           /* separable, with a sum of 0 */
        {5, 2, 0, 1, (double[]){0, 0, 0, 0, 1, 2, 0, 0, 0, 0}}, /* sparse */
        {2, 3, 1, 1, (double[]){-1, -3, -2, -6, -0.5, -1.5}},
        {1, 4, 0, 3, (double[]){0.1, 0.2, 0.3, 0.4}},
        {4, 1, 1, 0, (double[]){2, 1, 0, 0.5}},
        {2, 2, 0, 0, (double[]){1, 1, 1, 1.001}}, /* nearly separable */
        {2, 2, 1, 0, (double[]){0, 0, 0, 0}},
        {1, 1, 0, 0, (double[]){-2}},
    };
    for (int i = 0; i < COUNT(kernels); i++) {
        for (int s = 0; s < 2 * COUNT(awkward_sizes); s++) {
            const struct size size = awkward_sizes[s / 2];
            const struct picture in = random_picture(size.width, size.height, s % 2, (uint64_t)s);
            check("-convolve", 1, &kernels[i], &in, i < 3 && s % 2);
            check("-morphology Correlate", 1, &kernels[i], &in, false);
            check("-morphology Convolve", -1, &kernels[i], &in, false);
        }
    }
}

static void sharpen_matches_its_kernel(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        int radius;
        double sigma;
    } cases[] = {{"-sharpen 0x1", 4, 1}, {"-sharpen 1.2x3", 2, 3}, {"-sharpen 3,0.5", 3, 0.5}};
    for (int i = 0; i < COUNT(cases); i++) {
        const int r = cases[i].radius, side = 2 * r + 1;
        double *weights = test_memory((size_t)side * (size_t)side, sizeof *weights), total = 0;
        for (int v = -r; v <= r; v++)
            for (int u = -r; u <= r; u++)
                total -= weights[(v + r) * side + u + r] =
                    -exp(-(u * u + v * v) / (2 * pow(cases[i].sigma, 2)));
        weights[r * side + r] = 2 * total;
        for (int s = 0; s < COUNT(awkward_sizes); s++) {
            const struct picture in =
                random_picture(awkward_sizes[s].width, awkward_sizes[s].height, i < 2, 7);
            const struct picture got = (i ? run_steps_on_cpu : run_steps)(&in, 1, cases[i].steps);
            const struct picture want =
                reference(&in, &(struct kernel){side, side, r, r, weights}, 1, true);
            expect_close(&got, &want, 5e-6, cases[i].steps);
        }
    }
}

static void only_the_chosen_channels_change(void **state)
{
    (void)state;
    const struct picture in = random_picture(13, 7, true, 1);
    const struct picture got = run_steps_on_cpu(&in, 1, "-channel G -convolve 1,2,3,4");
    const struct picture all =
        reference(&in, &(struct kernel){2, 2, 0, 0, (double[]){1, 2, 3, 4}}, 1, true);
    for (int i = 0; i < 13 * 7; i++)
        in.pixels[i][1] = all.pixels[i][1];
    expect_close(&got, &in, 2e-6, "-channel G");
}

static void kernels_may_be_typed_in_many_ways(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "-convolve 0,1,0,2,3,0,0,4,0",
        "-convolve ' 0 1 0  2 3 0\n\t0 4 0 '",
        "-convolve '3: -,1,-, 2,3,nan, NaN,4,-,'",
        "-convolve '3X3+1+1:0, .1, 0, +.2, 3e-1, -0, 0, 0.4, 0'",
        "-morphology convolve '3x3 : 0,.4,0 0,.3,.2 0,.1,0'",
    };
    const struct picture in = random_picture(13, 7, true, 2);
    const struct picture want = reference(
        &in, &(struct kernel){3, 3, 1, 1, (double[]){0, 1, 0, 2, 3, 0, 0, 4, 0}}, 1, true);
    for (int i = 0; i < COUNT(spellings); i++) {
        const struct picture got = run_steps_on_cpu(&in, 1, spellings[i]);
        expect_close(&got, &want, 2e-6, spellings[i]);
    }
}

static void bad_kernels_are_refused(void **state)
{
    (void)state;
    expect_refused("-convolve 1,2,3", "3 values make no square");
    expect_refused("-convolve ''", "0 values make no square");
    expect_refused("-convolve '3x2: 1,2,3'", "3x2 needs 6 values, not 3");
    expect_refused("-convolve '1x1: 1,2'", "needs 1 values, not 2");
    expect_refused("-convolve '0x1:'", "is not a size");
    expect_refused("-convolve '2x1+2+0: 1,1'", "the origin +2+0 is outside 2x1");
    expect_refused("-convolve 1,2,x,4", "'x' is not a number");
    expect_refused("-convolve 1,2,inf,4", "'inf' is not a number");
    expect_refused("-convolve 1e10", "outside the limits");
    expect_refused("-convolve '257x256: 1'", "65792 weights are past the limit of 65536");
    expect_refused("-morphology Convolve Comet:0x2", "not one of Disk");
    expect_refused("-morphology Thinning 1", "not one of Convolve, Correlate");
    expect_refused("-color-matrix '7x1: 1,2,3,4,5,6,7'", "larger than 6x6");
}

static void the_largest_kernels_work(void **state)
{
    (void)state;
    double *weights = test_memory(65536, sizeof *weights);
    uint64_t seed = 5;
    for (int i = 0; i < 65536; i++)
        weights[i] = next_random(&seed);
    const struct picture in = random_picture(5, 3, false, 6);
    pixcl_image *image = image_of(test_context(0), &in, PIXCL_U8), *out;
    expect_ok(pixcl_apply(image, "convolve", &(pixcl_arg)PIXCL_NUMBERS("kernel", weights, 65536), 1,
                          &out, &err));
    float got[5 * 3][3];
    expect_ok(pixcl_image_read(out, got, 0, PIXCL_RGB | PIXCL_F32, &err));
    const struct picture want =
        reference(&in, &(struct kernel){256, 256, 127, 127, weights}, 1, true);
    for (int i = 0; i < 5 * 3 * 3; i++)
        assert_float_equal(got[i / 3][i % 3], want.pixels[i / 3][i % 3], 1e-4);
    pixcl_image_release(out);
    pixcl_image_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_the_reference),
        cmocka_unit_test(sharpen_matches_its_kernel),
        cmocka_unit_test(only_the_chosen_channels_change),
        cmocka_unit_test(kernels_may_be_typed_in_many_ways),
        cmocka_unit_test(bad_kernels_are_refused),
        cmocka_unit_test(the_largest_kernels_work),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
