/* feGaussianBlur, against the specification's formulas. */
#include <math.h>
#include <string.h>

#include "support/filters.h"
#include "support/pixels.h"

/* One row or column, with room on both sides for what the boxes push out and bring back. */
static void blur_line(double *line, int length, double sigma)
{
    const int d = (int)floor(sigma * 3 * sqrt(2 * M_PI) / 4 + 0.5), even = d % 2 == 0;
    const int firsts[3] = {-d / 2, -d / 2 + even, -d / 2}, sizes[3] = {d, d, d + even};
    double *before = test_memory((size_t)length, sizeof *before);
    for (int pass = 0; pass < (sigma >= 2 ? 3 : sigma > 0); pass++) {
        memcpy(before, line, (size_t)length * sizeof *line);
        const int first = sigma >= 2 ? firsts[pass] : -10, size = sigma >= 2 ? sizes[pass] : 21;
        for (int i = 0; i < length; i++) {
            double sum = 0, total = 0;
            for (int k = first; k < first + size; k++) {
                const double weight = sigma >= 2 ? 1 : exp(-k * k / (2 * sigma * sigma));
                sum += i + k >= 0 && i + k < length ? weight * before[i + k] : 0;
                total += weight;
            }
            line[i] = sum / total;
        }
    }
}

static struct picture blur_along(const struct picture *in, bool across, double sigma)
{
    const struct picture out = blank_like(in);
    const int margin = (int)(3 * sigma) + 1, side = across ? in->width : in->height;
    const int length = side + 2 * margin;
    double *lines = test_memory(4 * (size_t)length, sizeof *lines);
    for (int j = 0; j < (across ? in->height : in->width); j++) {
        for (int i = 0; i < 4 * length; i++) {
            const int at = i % length - margin;
            lines[i] = premultiplied(in, across ? at : j, across ? j : at, i / length);
        }
        for (int c = 0; c < 4; c++)
            blur_line(lines + c * length, length, sigma);
        for (int i = 0; i < side; i++) {
            const double *v = lines + margin + i;
            store_premultiplied(&out, across ? i : j, across ? j : i,
                                (double[]){v[0], v[length], v[2 * length], v[3 * length]});
        }
    }
    return out;
}

static void blurs_are_three_boxes_from_a_sigma_of_two(void **state)
{
    (void)state;
    static const double cases[][3] = {{2, 2.6, 2e-6}, {1.9, 0.4, 3e-4},  {0, 3, 2e-6},
                                      {4, 0, 2e-6},   {17, 9, .5 / 255}, {60, 3, .5 / 255}};
    for (int i = 0; i < COUNT(cases); i++) {
        for (int s = 0; s < COUNT(awkward_sizes); s++) {
            const struct picture in =
                random_picture(awkward_sizes[s].width, awkward_sizes[s].height, i % 2, 5);
            const struct picture across = blur_along(&in, true, cases[i][0]);
            const struct picture want = blur_along(&across, false, cases[i][1]);
            expect_filter(
                &in,
                plain_filter("<feGaussianBlur stdDeviation='%g %g'/>", cases[i][0], cases[i][1]),
                i == 0, &want, cases[i][2]);
        }
    }
}

static double to_srgb(double v)
{
    return v > 0.0031308 ? 1.055 * pow(v, 1 / 2.4) - 0.055 : 12.92 * v;
}

static void wide_blurs_in_linear_light_stay_within_a_code_value(void **state)
{
    (void)state;
    const struct picture in = new_picture(900, 1, false);
    for (int x = 400; x < 500; x++)
        in.pixels[x][0] = 1;
    for (int sigma = 6; sigma < 70; sigma += sigma / 3) {
        const struct picture want = blur_along(&in, true, sigma);
        for (int x = 0; x < in.width; x++)
            want.pixels[x][0] = to_srgb(want.pixels[x][0]);
        expect_filter(&in,
                      plain_filter("<feGaussianBlur stdDeviation='%d 0' "
                                   "color-interpolation-filters='linearRGB'/>",
                                   sigma),
                      false, &want, 1.0 / 255);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blurs_are_three_boxes_from_a_sigma_of_two),
        cmocka_unit_test(wide_blurs_in_linear_light_stay_within_a_code_value),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
