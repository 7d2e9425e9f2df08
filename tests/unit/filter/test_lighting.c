/* The lighting primitives, against the specification's formulas. */
#include <math.h>
#include <string.h>

#include "support/filters.h"
#include "support/pixels.h"

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void normalize(double v[3])
{
    const double length = sqrt(dot(v, v));
    for (int i = 0; i < 3; i++)
        v[i] /= length;
}

/* The specification's kernels for x: those for y are their transposes. */
static double slope(const struct picture *p, int x, int y, bool across, int spacing)
{
    static const double factors[2][2] = {{1. / 4, 1. / 3}, {1. / 2, 2. / 3}};
    const int dx = across * spacing, dy = !across * spacing;
    const int back = is_inside(p, x - dx, y - dy), forth = is_inside(p, x + dx, y + dy);
    double sum = 0;
    int lines = 0;
    for (int k = -1; k <= 1; k++) {
        const int u = x + k * dy, v = y + k * dx;
        lines += is_inside(p, u, v);
        sum += (k ? 1 : 2) * (premultiplied(p, u + forth * dx, v + forth * dy, 3) -
                              premultiplied(p, u - back * dx, v - back * dy, 3));
    }
    return factors[!back || !forth][lines < 3] * sum / spacing;
}

enum { DISTANT, POINT, SPOT };

static void light_pixel(const struct picture *in, int x, int y, int light, bool specular,
                        int spacing, double out[4])
{
    double normal[3] = {-3 * slope(in, x, y, true, spacing), -3 * slope(in, x, y, false, spacing),
                        1};
    double toward[3] = {5 - x, -4 - y, 20 - 3 * pixel_at(in, x, y)[3]}, axis[3] = {7, 13, -19};
    if (light == DISTANT)
        memcpy(toward, (double[]){-sqrt(3) / 4, 0.75, 0.5}, sizeof toward);
    normalize(normal), normalize(toward), normalize(axis);
    double halfway[3] = {toward[0], toward[1], toward[2] + 1};
    normalize(halfway);
    double brightness =
        1.3 * (specular ? pow(fmax(dot(normal, halfway), 0), 6) : dot(normal, toward));
    if (light == SPOT)
        brightness *= -dot(toward, axis) < cos(M_PI / 9) ? 0 : pow(-dot(toward, axis), 4);
    for (int c = 0; c < 3; c++)
        out[c] = brightness * (double[]){0.4, 1, 0.8}[c];
    out[3] = specular ? out[1] : 1;
}

static void lighting_matches_its_formulas_up_to_the_corners(void **state)
{
    (void)state;
    static const char *const lights[] = {
        "<feDistantLight azimuth='120' elevation='30'/>", "<fePointLight x='5' y='-4' z='20'/>",
        ("<feSpotLight x='5' y='-4' z='20' pointsAtX='12' pointsAtY='9' pointsAtZ='1' "
         "specularExponent='4' limitingConeAngle='-20'/>")};
    const struct picture in = random_picture(23, 17, true, 11), want = blank_like(&in);
    for (int i = 0; i < 12; i++) {
        const int light = i % 3, specular = i / 3 % 2, spacing = 1 + i / 6;
        const char *name = specular ? "feSpecularLighting" : "feDiffuseLighting";
        /* With wider taps, the pixels next to the edge have no kernel in the specification. */
        const struct picture got = (i == 0 || i == 5 ? filter_everywhere : filter_on_cpu)(
            &in, plain_filter("<%s surfaceScale='3' diffuseConstant='1.3' specularConstant='1.3' "
                              "specularExponent='6' lighting-color='#66ffcc80' "
                              "kernelUnitLength='%d'>%s</%s>",
                              name, spacing, lights[light], name));
        EACH_PIXEL(in)
        {
            double v[4];
            light_pixel(&in, x, y, light, specular, spacing, v);
            store_premultiplied(&want, x, y, v);
            if (spacing > 1 && (x == 1 || y == 1 || x == in.width - 2 || y == in.height - 2))
                copy_pixel(&want, x, y, &got, x, y);
        }
        expect_close(&got, &want, 1e-5, lights[light]);
    }
}

static void a_light_on_the_surface_gives_no_nan(void **state)
{
    (void)state;
    const struct picture in = new_picture(3, 3, true);
    const struct picture got = filter_on_cpu(
        &in, plain_filter("<feSpecularLighting><fePointLight x='1' y='1'/></feSpecularLighting>"));
    assert_true(fabs(pixel_at(&got, 1, 1)[3] - 1) < 1e-6);
    assert_true(fabs(pixel_at(&got, 0, 1)[3] - sqrt(0.5)) < 1e-6);
}

/* Alpha rises by 8 codes in a user unit, so under a surfaceScale of 20 the slope is known. */
static void a_slope_is_lit_alike_at_any_scale(void **state)
{
    (void)state;
    static const char *const scales[] = {"0.5", "1", "2", "4"};
    double normal[3] = {-2 * 20 * 8 / 255.0, 0, 1}, toward[3] = {-4, 0, 30 - 20 * 80 / 255.0};
    normalize(normal), normalize(toward);
    const char *document = plain_filter("<feDiffuseLighting surfaceScale='20'>"
                                        "<fePointLight x='6' y='2' z='30'/></feDiffuseLighting>");
    for (int i = 0; i < COUNT(scales); i++) {
        const double scale = ldexp(0.5, i);
        const struct picture in = new_picture((int)(20 * scale), (int)(6 * scale), true);
        EACH_PIXEL(in)
        pixel_at(&in, x, y)[3] = 8 * x / scale / 255;
        const struct picture got =
            APPLY_ON_CPU(&in, "svg_filter", {{"text", document}, {"scale", scales[i]}});
        assert_float_equal(pixel_at(&got, (int)(10 * scale), (int)(2 * scale))[0],
                           dot(normal, toward), 1e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lighting_matches_its_formulas_up_to_the_corners),
        cmocka_unit_test(a_light_on_the_surface_gives_no_nan),
        cmocka_unit_test(a_slope_is_lit_alike_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
