/* feMorphology and feConvolveMatrix, against the specification's formulas. */
#include <math.h>

#include "support/filters.h"
#include "support/pixels.h"

static void morphology_takes_the_extreme_of_its_window(void **state)
{
    (void)state;
    for (int radius = 1; radius < 200; radius += 1 + radius / 12) {
        const struct picture in = random_picture(131, 9, radius % 5 == 0, 3);
        const int down = radius % 6;
        for (int dilate = 0; dilate < 2; dilate++) {
            const struct picture want = blank_like(&in);
            EACH_PIXEL(in)
            {
                double v[4] = {!dilate, !dilate, !dilate, !dilate};
                for (int j = -down; j <= down; j++)
                    for (int i = -radius; i <= radius; i++)
                        for (int c = 0; c < 4; c++)
                            v[c] =
                                (dilate ? fmax : fmin)(v[c], premultiplied(&in, x + i, y + j, c));
                store_premultiplied(&want, x, y, v);
            }
            expect_filter(&in,
                          plain_filter("<feMorphology operator='%s' radius='%g %d'/>",
                                       dilate ? "dilate" : "erode", radius - 0.5, down),
                          radius == 9 && dilate, &want, 1e-6);
        }
    }
}

static void opaque_morphology_is_the_same_in_either_space(void **state)
{
    (void)state;
    const struct picture in = random_picture(37, 19, false, 4);
    const struct picture want =
        filter_on_cpu(&in, plain_filter("<feMorphology operator='dilate' radius='6 2'/>"));
    expect_filter(&in, "<filter><feMorphology operator='dilate' radius='6 2'/></filter>", true,
                  &want, 1e-6);
}

enum { NONE, DUPLICATE, WRAP };

static struct picture convolved(const struct picture *in, int edge, bool preserve, int spacing)
{
    static const double kernel[2][3] = {{1, -2, 3}, {0.5, 4, -1}};
    const struct picture out = blank_like(in);
    EACH_PIXEL(out)
    {
        double sums[4] = {0};
        for (int k = 0; k < 6; k++) {
            int u = x + (k % 3 - 2) * spacing, v = y + (k / 3 - 1) * spacing;
            if (edge != NONE) {
                u = edge == WRAP ? (u + 99 * in->width) % in->width : (int)clamp(u, in->width - 1);
                v = edge == WRAP ? (v + 99 * in->height) % in->height : (int)clamp(v, in->height);
            }
            const double scale = preserve ? premultiplied(in, u, v, 3) : 1;
            for (int c = 0; c < 4 && scale > 0; c++)
                sums[c] += kernel[1 - k / 3][2 - k % 3] / 5.5 * premultiplied(in, u, v, c) / scale;
        }
        sums[3] = preserve ? pixel_at(in, x, y)[3] : clamp(sums[3] + 0.1, 1);
        for (int c = 0; c < 3; c++)
            sums[c] = (sums[c] + 0.1 * sums[3]) * (preserve ? sums[3] : 1);
        store_premultiplied(&out, x, y, sums);
    }
    return out;
}

static void convolution_turns_its_kernel_and_obeys_its_edge_mode(void **state)
{
    (void)state;
    static const char *const edges[] = {"none", "duplicate", "wrap"};
    for (int i = 0; i < 12 * COUNT(awkward_sizes); i++) {
        const int edge = i % 3, preserve = i / 3 % 2, spacing = i / 6 % 2 ? 3 : 1;
        const struct size size = awkward_sizes[i / 12];
        const struct picture in = random_picture(size.width, size.height, true, 8);
        const struct picture want = convolved(&in, edge, preserve, spacing);
        expect_filter(&in,
                      plain_filter("<feConvolveMatrix order='3 2' kernelMatrix='1 -2 3 .5 4 -1' "
                                   "targetX='2' bias='.1' edgeMode='%s' preserveAlpha='%s' "
                                   "kernelUnitLength='%d'/>",
                                   edges[edge], preserve ? "true" : "false", spacing),
                      i == 38, &want, 3e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(morphology_takes_the_extreme_of_its_window),
        cmocka_unit_test(opaque_morphology_is_the_same_in_either_space),
        cmocka_unit_test(convolution_turns_its_kernel_and_obeys_its_edge_mode),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
