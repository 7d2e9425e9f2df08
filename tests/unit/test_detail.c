/* The steps that remove or strengthen detail: wavelets, despeckling and local contrast. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

static struct picture copy_of(const struct picture *in)
{
    const struct picture copy = new_picture(in->width, in->height, in->has_alpha);
    memcpy(copy.pixels, in->pixels, (size_t)in->width * (size_t)in->height * sizeof *in->pixels);
    return copy;
}

static int mirrored(int v, int length)
{
    while (length > 1 && (v < 0 || v >= length))
        v = v < 0 ? -v : 2 * (length - 1) - v;
    return v;
}

/* Filters the colour with a triangle of 2 * reach + 1 taps, which lie (dx, dy) apart. */
static struct picture triangle_along(const struct picture *in, int reach, int dx, int dy,
                                     bool mirror)
{
    const struct picture out = new_picture(in->width, in->height, false);
    for (int at = 0; at < in->width * in->height; at++) {
        for (int i = -reach; i <= reach; i++) {
            const int x = at % in->width + i * dx, y = at / in->width + i * dy;
            const double *p = mirror ? pixel_at(in, mirrored(x, in->width), mirrored(y, in->height))
                                     : pixel_at(in, x, y);
            for (int c = 0; c < 3; c++)
                out.pixels[at][c] += p[c] * (reach + 1 - abs(i)) / ((reach + 1.0) * (reach + 1));
        }
    }
    return out;
}

static struct picture reference_wavelet(const struct picture *in, double threshold, double softness)
{
    static const double noise[] = {0.8002, 0.2735, 0.1202, 0.0585, 0.0291};
    const int values = 3 * in->width * in->height;
    const struct picture details = new_picture(in->width, in->height, false), out = copy_of(in);
    struct picture smooth = *in;
    for (int level = 0; level < 5 && 1 << level < PXL_MIN(in->width, in->height); level++) {
        const struct picture across = triangle_along(&smooth, 1, 1 << level, 0, true);
        const struct picture next = triangle_along(&across, 1, 0, 1 << level, true);
        const double limit = threshold * noise[level];
        for (int i = 0; i < values; i++) {
            const double detail = smooth.pixels[i / 3][i % 3] - next.pixels[i / 3][i % 3];
            details.pixels[i / 3][i % 3] +=
                detail - (1 - softness) * fmin(fmax(detail, -limit), limit);
        }
        smooth = next;
    }
    for (int i = 0; i < values; i++)
        out.pixels[i / 3][i % 3] = smooth.pixels[i / 3][i % 3] + details.pixels[i / 3][i % 3];
    return out;
}

static void wavelet_denoise_matches_the_reference(void **state)
{
    (void)state;
    static const struct size sizes[] = {{1, 1}, {37, 1}, {2, 23}, {13, 8}, {17, 17}, {139, 53}};
    for (int s = 0; s < COUNT(sizes); s++) {
        const struct picture in = random_picture(sizes[s].width, sizes[s].height, true, 1);
        const struct picture hard =
            (s < 4 ? run_steps_on_cpu : run_steps)(&in, 1, "-wavelet-denoise 30%");
        const struct picture soft = run_steps_on_cpu(&in, 1, "-wavelet-denoise 9000x0.3");
        const struct picture want_hard = reference_wavelet(&in, 0.3, 0);
        const struct picture want_soft = reference_wavelet(&in, 9000 / 65535.0, 0.3);
        expect_close(&hard, &want_hard, 1e-6, "hard wavelets");
        expect_close(&soft, &want_soft, 1e-6, "soft wavelets");
    }
}

/* The first pass of a hull, at any position. Its edge repeats, as does its input's. */
static long after_first_pass(const struct picture *in, int c, int x, int y, const int *d, int sign)
{
    x = PXL_CLAMP(x, 0, in->width - 1);
    y = PXL_CLAMP(y, 0, in->height - 1);
    const long here = lround(255 * pixel_at(in, x, y)[c]);
    const long ahead = lround(255 * pixel_at(in, x + d[0], y + d[1])[c]);
    return here + (sign * (ahead - here) >= 2 ? sign : 0);
}

static struct picture hull(const struct picture *in, const int *d, int sign)
{
    const struct picture out = copy_of(in);
    for (int i = 0; i < 4 * in->width * in->height; i++) {
        const int x = i / 4 % in->width, y = i / 4 / in->width, c = i % 4;
        const long behind = after_first_pass(in, c, x - d[0], y - d[1], d, sign);
        const long here = after_first_pass(in, c, x, y, d, sign);
        const long ahead = after_first_pass(in, c, x + d[0], y + d[1], d, sign);
        const bool moves = sign * (behind - here) >= 2 && sign * (ahead - here) > 0;
        out.pixels[i / 4][c] = (double)(here + (moves ? sign : 0)) / 255;
    }
    return out;
}

static void despeckle_matches_the_reference(void **state)
{
    (void)state;
    static const int directions[4][2] = {{0, 1}, {1, 0}, {1, 1}, {-1, 1}};
    for (int s = 0; s < COUNT(awkward_sizes); s++) {
        /* Values this close together try every comparison at its threshold. */
        struct picture want =
            random_picture(awkward_sizes[s].width, awkward_sizes[s].height, true, 2);
        for (int i = 0; i < 4 * want.width * want.height; i++)
            want.pixels[i / 4][i % 4] = (100 + floor(40 * want.pixels[i / 4][i % 4])) / 255;
        const struct picture got = run_steps(&want, 1, "-despeckle");
        for (int i = 0; i < 4; i++) {
            const int *forth = directions[i], back[2] = {-forth[0], -forth[1]};
            want = hull(&want, forth, 1);
            want = hull(&want, back, 1);
            want = hull(&want, back, -1);
            want = hull(&want, forth, -1);
        }
        expect_close(&got, &want, 2e-7, "-despeckle");
    }
}

static pixcl_image *despeckled_bytes(pixcl_context *context, const void *user)
{
    pixcl_image *in = image_of(context, user, PIXCL_U8), *out;
    expect_ok(pixcl_apply(in, "despeckle", NULL, 0, &out, &err));
    pixcl_image_release(in);
    return out;
}

static void bytes_are_despeckled_as_floats_are(void **state)
{
    (void)state;
    static const int lowest[] = {0, 120, 249, 0}, spans[] = {7, 12, 7, 256};
    for (int s = 0; s < COUNT(lowest); s++) {
        struct picture in = random_picture(37, 21, s % 2, 3);
        for (int i = 0; i < in.width * in.height; i++)
            for (int c = 0; c < 3 + s % 2; c++)
                in.pixels[i][c] = (lowest[s] + floor(0.999 * spans[s] * in.pixels[i][c])) / 255;
        const struct picture got = compute_everywhere(despeckled_bytes, &in),
                             want = run_steps_on_cpu(&in, 1, "-despeckle");
        expect_close(&got, &want, 0, "-despeckle");
    }
}

static double luma(const double *p)
{
    return 0.212656 * p[0] + 0.715158 * p[1] + 0.072186 * p[2];
}

static void check_local_contrast(const struct picture *in, int radius, int strength,
                                 bool everywhere, double tolerance)
{
    const int reach = PXL_MAX(in->width, in->height) * abs(radius) / 500;
    const struct picture down = triangle_along(in, reach, 0, 1, false);
    const struct picture around = triangle_along(&down, reach, 1, 0, true), want = copy_of(in);
    for (int i = 0; i < in->width * in->height; i++) {
        const double y = luma(in->pixels[i]);
        for (int c = 0; c < 3 && y > 0; c++)
            want.pixels[i][c] *= (y + (y - luma(around.pixels[i])) * strength / 100) / y;
    }
    char steps[64];
    snprintf(steps, sizeof steps, "-local-contrast %dx%d", radius, strength);
    const struct picture got = (everywhere ? run_steps : run_steps_on_cpu)(in, 1, steps);
    expect_close(&got, &want, tolerance, steps);
}

static void local_contrast_matches_the_reference(void **state)
{
    (void)state;
    for (int s = 0; s < COUNT(awkward_sizes); s++) {
        const struct picture in =
            random_picture(awkward_sizes[s].width, awkward_sizes[s].height, s % 2, 3);
        memset(in.pixels[0], 0, 3 * sizeof(double));
        check_local_contrast(&in, 40, 60, s == 4, 1e-5);
        check_local_contrast(&in, -33, -150, false, 1e-5);
        check_local_contrast(&in, 900, 25, false, 0.5 / 255);
    }
}

/* Pure blue magnifies an error in the surroundings most, and hard edges make the largest. */
static void wide_local_contrast_keeps_its_bound(void **state)
{
    (void)state;
    const struct picture in = new_picture(601, 23, false);
    for (int i = 0; i < 601 * 23; i++) {
        const bool white = i % 601 / 67 % 2 && i % 5;
        in.pixels[i][0] = in.pixels[i][1] = white;
        in.pixels[i][2] = 1;
    }
    for (int radius = 20; radius < 400; radius += radius / 2) {
        check_local_contrast(&in, radius, 10, false, 0.5 / 255);
        check_local_contrast(&in, radius, 100, false, 0.5 / 255);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wavelet_denoise_matches_the_reference),
        cmocka_unit_test(despeckle_matches_the_reference),
        cmocka_unit_test(bytes_are_despeckled_as_floats_are),
        cmocka_unit_test(local_contrast_matches_the_reference),
        cmocka_unit_test(wide_local_contrast_keeps_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
