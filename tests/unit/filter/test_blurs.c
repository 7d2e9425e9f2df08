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

/* One box, summed pixel by pixel round the picture. */
static struct picture wrapped_box(const struct picture *in, bool across, int first, int size)
{
    const struct picture out = blank_like(in);
    const int period = across ? in->width : in->height;
    int *visits = test_memory((size_t)period, sizeof *visits);
    for (int k = first; k < first + size; k++)
        visits[(k % period + period) % period]++;
    EACH_PIXEL(out)
    {
        double sums[4] = {0};
        for (int k = 0; k < period; k++)
            for (int c = 0; c < 4 && visits[k]; c++)
                sums[c] += premultiplied(in, across ? (x + k) % period : x,
                                         across ? y : (y + k) % period, c) *
                           visits[k] / size;
        store_premultiplied(&out, x, y, sums);
    }
    return out;
}

static struct picture wrapped_boxes(struct picture picture, bool across, double sigma)
{
    const int d = (int)floor(sigma * 3 * sqrt(2 * M_PI) / 4 + 0.5), even = d % 2 == 0;
    for (int box = 0; box < 3 && sigma > 0; box++)
        picture =
            wrapped_box(&picture, across, -d / 2 + (box == 1 && even), d + (box == 2 && even));
    return picture;
}

static void wrapped_blurs_go_round_any_number_of_times(void **state)
{
    (void)state;
    static const struct {
        int width, height;
        double across, down;
    } cases[] = {{150, 90, 30, 3},     {150, 90, 3, 14},  {150, 90, 12, 7}, {150, 90, 14, 9},
                 {150, 90, 110, 2500}, {150, 90, 0, 1e4}, {700, 2, 130, 2}, {1, 1, 1e4, 1e4},
                 {2, 3, 2, 5},         {31, 1, 3, 0}};
    for (int i = 0; i < 2 * COUNT(cases); i++) {
        const double across = cases[i / 2].across, down = cases[i / 2].down;
        const struct picture in = random_picture(cases[i / 2].width, cases[i / 2].height, i % 2, 3);
        /* Noise alone would blur to one grey, whatever the weights. */
        EACH_PIXEL(in)
        {
            pixel_at(&in, x, y)[0] = 3 * x < in.width;
            pixel_at(&in, x, y)[1] = 3 * y < in.height;
        }
        const struct picture want = wrapped_boxes(wrapped_boxes(in, true, across), false, down);
        expect_filter(
            &in,
            plain_filter("<feGaussianBlur stdDeviation='%g %g' edgeMode='wrap'/>", across, down),
            i == 1, &want, .5 / 255);
    }
}

static void a_blur_that_meets_no_repeat_does_not_wrap(void **state)
{
    (void)state;
    expect_same_filter("<filter x='0' y='0' width='1e5' height='1e5'><feGaussianBlur "
                       "stdDeviation='9000' edgeMode='wrap'/><feComposite operator='arithmetic' "
                       "k2='1e5'/></filter>",
                       "<filter><feGaussianBlur stdDeviation='9000'/>"
                       "<feComposite operator='arithmetic' k2='1e5'/></filter>");
}

static void an_opaque_picture_wraps_to_an_opaque_one(void **state)
{
    (void)state;
    const struct picture in = random_picture(200, 120, false, 1);
    const struct picture got =
        APPLY_ON_CPU(&in, "fe_gaussian_blur", {{"std_deviation", "70"}, {"edge_mode", "wrap"}});
    for (int i = 0; i < got.width * got.height; i++)
        assert_true(got.pixels[i][3] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blurs_are_three_boxes_from_a_sigma_of_two),
        cmocka_unit_test(wide_blurs_in_linear_light_stay_within_a_code_value),
        cmocka_unit_test(wrapped_blurs_go_round_any_number_of_times),
        cmocka_unit_test(a_blur_that_meets_no_repeat_does_not_wrap),
        cmocka_unit_test(an_opaque_picture_wraps_to_an_opaque_one),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
