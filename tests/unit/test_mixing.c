/* The colour matrix, colour spaces and sums; and what all the mixing steps must leave alone. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "engine/image.h"
#include "support/support.h"

static struct picture times_matrix(const struct picture *in, int width, int height,
                                   const double *values)
{
    const struct picture out = new_picture(in->width, in->height, in->has_alpha);
    for (int i = 0; i < in->width * in->height; i++) {
        const double *p = in->pixels[i], column[6] = {p[0], p[1], p[2], 0, p[3], 1};
        for (int c = 0; c < 3 + in->has_alpha; c++) {
            const int row = c < 3 ? c : 4;
            for (int k = 0; k < 6; k++)
                out.pixels[i][c] +=
                    column[k] * (row < height && k < width ? values[row * width + k] : row == k);
        }
    }
    return out;
}

static void matrices_of_every_shape_match_the_reference(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 2 * 6 * 6; i++) {
        const int width = i / 2 % 6 + 1, height = i / 12 + 1;
        struct pxl_text steps = {0};
        double values[36];
        pxl_text_printf(&steps, "-color-matrix '%dx%d:", width, height);
        for (int k = 0; k < width * height; k++)
            pxl_text_printf(&steps, " %.17g", values[k] = 2 * next_random(&seed) - 0.8);
        pxl_text_printf(&steps, "'");
        const struct size size = awkward_sizes[i % COUNT(awkward_sizes)];
        const struct picture in = random_picture(size.width, size.height, i % 2, seed);
        const bool everywhere = i % 2 && width == height && width % 3 == 0;
        const struct picture got = (everywhere ? run_steps : run_steps_on_cpu)(&in, 1, steps.chars);
        const struct picture want = times_matrix(&in, width, height, values);
        expect_close(&got, &want, 3e-6, steps.chars);
        free(steps.chars);
    }
}

static void a_matrix_is_gray_where_its_result_is(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        pixcl_format layout;
    } cases[] = {
        {"-color-matrix .3,.6,.1,.3,.6,.1,.3,.6,.1", PIXCL_GRAY},
        {"-colorspace Gray -color-matrix 2,0,0,0,2,0,.5,.5,1", PIXCL_GRAY},
        {"-colorspace Gray -color-matrix 2", PIXCL_RGB},
    };
    const struct picture in = random_picture(3, 3, false, 1);
    for (int i = 0; i < COUNT(cases); i++) {
        pixcl_image *image = image_from_steps(test_context(0), &in, 1, cases[i].steps);
        assert_int_equal(pxl_is_gray(&image->picture), cases[i].layout == PIXCL_GRAY);
        assert_int_equal(pixcl_image_format(image), PIXCL_RGB | PIXCL_U8);
        pixcl_image_release(image);
    }
}

static double decoded(double v)
{
    return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
}

static double encoded(double v)
{
    return v <= 0.0031308 ? 12.92 * v : 1.055 * pow(v, 1 / 2.4) - 0.055;
}

static void color_spaces_match_the_reference(void **state)
{
    (void)state;
    const struct picture in = random_picture(139, 53, true, 2);
    const struct picture linear = random_picture(139, 53, true, 2),
                         gray = random_picture(139, 53, true, 2);
    for (int i = 0; i < 139 * 53; i++) {
        double *p = linear.pixels[i];
        for (int c = 0; c < 3; c++)
            p[c] = decoded(p[c]);
        for (int c = 0; c < 3; c++)
            gray.pixels[i][c] =
                0.212656 * encoded(p[0] / 2) + 0.715158 * encoded(p[1]) + 0.072186 * encoded(p[2]);
    }
    struct picture got =
        run_steps_on_cpu(&in, 1, "-colorspace sRGB -colorspace RGB -colorspace rgb");
    expect_close(&got, &linear, 1e-6, "linear light");
    got = run_steps(&in, 1, "-colorspace RGB -color-matrix 0.5 -colorspace Gray");
    expect_close(&got, &gray, 1e-6, "grey");
}

static void sequences_of_every_length_are_summed(void **state)
{
    (void)state;
    struct picture terms[16];
    const struct picture sum = new_picture(13, 7, true), mean = new_picture(13, 7, true);
    for (int count = 1; count <= COUNT(terms); count++) {
        terms[count - 1] = random_picture(13, 7, count % 3 == 2, (uint64_t)count);
        for (int i = 0; i < 13 * 7 * 4; i++) {
            sum.pixels[i / 4][i % 4] += terms[count - 1].pixels[i / 4][i % 4];
            mean.pixels[i / 4][i % 4] = sum.pixels[i / 4][i % 4] / count;
        }
        struct picture got =
            (count == 8 ? run_steps : run_steps_on_cpu)(terms, count, "-evaluate-sequence mean");
        expect_close(&got, &mean, 5e-7, "the mean");
        got = run_steps_on_cpu(terms, count, "-evaluate-sequence add");
        expect_close(&got, &sum, 5e-7 * count * count, "the sum");
    }
    expect_refused("xc: -evaluate-sequence add", "image 2 is 1x1, and the first is 8x6");
    expect_refused("-evaluate-sequence mode", "not one of Add, Mean");
}

static pixcl_image *after_words(pixcl_image *in, const char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    pixcl_image *out;
    expect_ok(pixcl_apply_steps(test_context(0), in, words, count, NULL, 0, &out, &err));
    return out;
}

/* Each channel holds every 16-bit value, or every 8-bit value under every alpha but 0. */
static void identity_settings_change_no_value(void **state)
{
    (void)state;
    static const char *const identities[][8] = {
        {"-resize", "100%"},
        {"-filter", "Lanczos", "-resize", "256x256"},
        {"-filter", "Point", "-resize", "200%", "-resize", "50%"},
        {"-convolve", "0,0,0,0,7,0,0,0,0"},
        {"-morphology", "Convolve", "1"},
        {"-sharpen", "0x0"},
        {"-color-matrix", "1,0,0,0,1,0,0,0,1"},
        {"-colorspace", "RGB", "-color-matrix", "1", "-colorspace", "sRGB"},
        {"-flip", "-flop", "-rotate", "180"},
        {"-crop", "100%+0+0"},
        {"-background", "none", "-extent", "256x256"},
        {"-background", "none", "-flatten"},
        {"xc:none", "-composite"},
        {"+clone", "-compose", "Src", "-composite"},
        {"+clone", "+clone", "-evaluate-sequence", "mean"},
    };
    for (int variant = 0; variant < 4; variant++) {
        const bool has_alpha = variant & 1;
        const pixcl_format sample = variant & 2 ? PIXCL_U16 : PIXCL_U8;
        const int full = variant & 2 ? 65535 : 255;
        const struct picture picture = new_picture(256, 256, has_alpha);
        for (int i = 0; i < 65536; i++) {
            for (int c = 0; c < 3; c++)
                picture.pixels[i][c] = (double)(i * (2 * c + 1) & full) / full;
            picture.pixels[i][3] = (double)(i / 256 * (full / 255) % full + 1) / full;
        }
        pixcl_image *in = image_of(test_context(0), &picture, sample);
        const pixcl_format format = pixcl_image_format(in);
        uint8_t *before = test_memory(65536, 8), *after = test_memory(65536, 8);
        expect_ok(pixcl_image_read(in, before, 0, format, &err));
        for (int i = 0; i < COUNT(identities); i++) {
            pixcl_image *out = after_words(in, identities[i]);
            expect_ok(pixcl_image_read(out, after, 0, format, &err));
            if (memcmp(before, after, (size_t)65536 * 8) != 0)
                fail_msg("%s %s changed format %#x", identities[i][0], identities[i][1], format);
            pixcl_image_release(out);
        }
        pixcl_image_release(in);
    }
}

static void read_after(const struct picture *picture, const char *const *words, float *pixels)
{
    pixcl_image *in = image_of(test_context(0), picture, PIXCL_F32), *out = after_words(in, words);
    expect_ok(pixcl_image_read(out, pixels, 0, PIXCL_RGBA | PIXCL_F32 | PIXCL_PREMULTIPLIED, &err));
    pixcl_image_release(out);
    pixcl_image_release(in);
}

/* Whatever hides under zero alpha, the result is that of transparent black. */
static void nothing_leaks_from_under_zero_alpha(void **state)
{
    (void)state;
    static const char *const steps[][8] = {
        {"-resize", "60%"},
        {"-resize", "150%"},
        {"-convolve", "1,2,3,4,5,6,7,8,8"},
        {"-convolve", "1,1,1,1"},
        {"-sharpen", "0x1"},
        {"-rotate", "90", "-resize", "150%"},
        {"-extent", "11x11"},
        {"-flatten"},
        {"-alpha", "remove"},
        {"(", "+clone", "-flop", ")", "-composite"},
        {"(", "+clone", "-flop", ")", "-compose", "Hue", "-composite"},
    };
    const double hidden[] = {1, 1e30, NAN, INFINITY, -INFINITY};
    const struct picture picture = random_picture(9, 9, true, 3);
    double *pixel = pixel_at(&picture, 3, 4);
    for (int i = 0; i < COUNT(steps); i++) {
        float want[14 * 14 * 4] = {0}, got[14 * 14 * 4] = {0};
        memset(pixel, 0, sizeof(double[4]));
        read_after(&picture, steps[i], want);
        for (int h = 0; h < COUNT(hidden); h++) {
            pixel[0] = pixel[2] = hidden[h];
            read_after(&picture, steps[i], got);
            for (int k = 0; k < COUNT(got); k++)
                if (got[k] != want[k])
                    fail_msg("case %d let %g through, as %g", i, hidden[h], got[k]);
        }
    }
}

static void nan_counts_as_zero_in_sums(void **state)
{
    (void)state;
    static const char *const steps[][3] = {{"-resize", "60%"},
                                           {"-convolve", "1,-2,3,-2"},
                                           {"-convolve", "1,1,1,1"},
                                           {"-sharpen", "0x1"}};
    const struct picture picture = random_picture(9, 9, false, 4);
    for (int i = 0; i < COUNT(steps); i++) {
        float want[9 * 9 * 4] = {0}, got[9 * 9 * 4] = {0};
        pixel_at(&picture, 4, 4)[1] = 0;
        read_after(&picture, steps[i], want);
        pixel_at(&picture, 4, 4)[1] = NAN;
        read_after(&picture, steps[i], got);
        assert_memory_equal(got, want, sizeof got);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_of_every_shape_match_the_reference),
        cmocka_unit_test(a_matrix_is_gray_where_its_result_is),
        cmocka_unit_test(color_spaces_match_the_reference),
        cmocka_unit_test(sequences_of_every_length_are_summed),
        cmocka_unit_test(identity_settings_change_no_value),
        cmocka_unit_test(nothing_leaks_from_under_zero_alpha),
        cmocka_unit_test(nan_counts_as_zero_in_sums),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
