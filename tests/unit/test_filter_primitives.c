/* The filter primitives, against references written from the specification's formulas. */
#include <math.h>
#include <string.h>

#include "support/filters.h"

#define EACH_PIXEL(picture)                    \
    for (int y = 0; y < (picture).height; y++) \
        for (int x = 0; x < (picture).width; x++)

static double clamp(double v, double most)
{
    return fmax(fmin(v, most), 0);
}

static bool is_inside(const struct picture *p, int x, int y)
{
    return x >= 0 && y >= 0 && x < p->width && y < p->height;
}

/* A premultiplied channel, with transparency beyond the edge. */
static double premultiplied(const struct picture *p, int x, int y, int c)
{
    const double *pixel = pixel_at(p, x, y);
    return is_inside(p, x, y) * pixel[3] * (c < 3 ? pixel[c] : 1);
}

static void store(const struct picture *p, int x, int y, const double sums[4])
{
    const double alpha = pixel_at(p, x, y)[3] = clamp(sums[3], 1);
    for (int c = 0; c < 3; c++)
        pixel_at(p, x, y)[c] = alpha > 0 ? clamp(sums[c], alpha) / alpha : 0;
}

static struct picture blank_like(const struct picture *p)
{
    return new_picture(p->width, p->height, true);
}

static void expect_filter(const struct picture *in, const char *document, bool everywhere,
                          const struct picture *want, double tolerance)
{
    const struct picture got = (everywhere ? filter_everywhere : filter_on_cpu)(in, document);
    expect_close(&got, want, tolerance, document);
}

/* Blurs */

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
            store(&out, across ? i : j, across ? j : i,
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

/* Windows */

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
                store(&want, x, y, v);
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
        store(&out, x, y, sums);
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

/* Moves */

static void offsets_interpolate(void **state)
{
    (void)state;
    const struct picture in = random_picture(23, 17, true, 2), want = blank_like(&in);
    EACH_PIXEL(in)
    {
        double v[4];
        for (int c = 0; c < 4; c++)
            v[c] = 0.75 * 0.6 * premultiplied(&in, x - 2, y + 4, c) +
                   0.25 * 0.6 * premultiplied(&in, x - 3, y + 4, c) +
                   0.75 * 0.4 * premultiplied(&in, x - 2, y + 3, c) +
                   0.25 * 0.4 * premultiplied(&in, x - 3, y + 3, c);
        store(&want, x, y, v);
    }
    expect_filter(&in, plain_filter("<feOffset dx='2.25' dy='-3.6'/>"), false, &want, 1e-6);
}

static void copy_pixel(const struct picture *to, int x, int y, const struct picture *from, int u,
                       int v)
{
    if (is_inside(from, u, v))
        memcpy(pixel_at(to, x, y), pixel_at(from, u, v), sizeof *to->pixels);
}

static void tiles_repeat_from_where_they_lie(void **state)
{
    (void)state;
    const struct picture in = random_picture(41, 29, true, 4), want = blank_like(&in);
    EACH_PIXEL(in)
    copy_pixel(&want, x, y, &in, 37 + (x - 37 + 70) % 7, 5 + (y - 5 + 30) % 3);
    expect_filter(&in, plain_filter("<feOffset x='37' y='5' width='7' height='3'/><feTile/>"),
                  false, &want, 1e-6);
}

static void displacement_takes_the_nearest_pixel(void **state)
{
    (void)state;
    const struct picture in = random_picture(41, 29, true, 6), want = blank_like(&in);
    EACH_PIXEL(in)
    {
        const double *map = pixel_at(&in, x, y), green = map[3] > 0 ? map[1] : 0;
        copy_pixel(&want, x, y, &in, (int)floor(x - 9.7 * (green - 0.5) + 0.5),
                   (int)floor(y - 9.7 * (map[3] - 0.5) + 0.5));
    }
    expect_filter(&in, plain_filter("<feDisplacementMap scale='-9.7' xChannelSelector='G'/>"), true,
                  &want, 1e-6);
}

/* Colour */

static void the_matrix_sees_black_under_zero_alpha(void **state)
{
    (void)state;
    static const double m[4][5] = {
        {.5, .2, 0, 0, .1}, {0, 0, 1, 0, 0}, {-1, 2, .3, .4, 0}, {.2, 0, 0, .5, .2}};
    const struct picture in = random_picture(23, 17, true, 7), want = blank_like(&in);
    EACH_PIXEL(in)
    {
        const double *p = pixel_at(&in, x, y);
        for (int c = 0; c < 4; c++) {
            const double color = m[c][0] * p[0] + m[c][1] * p[1] + m[c][2] * p[2];
            pixel_at(&want, x, y)[c] = clamp((p[3] > 0) * color + m[c][3] * p[3] + m[c][4], 1);
        }
    }
    expect_filter(
        &in,
        plain_filter("<feColorMatrix values='.5 .2 0 0 .1 0 0 1 0 0 -1 2 .3 .4 0 .2 0 0 .5 .2'/>"),
        false, &want, 1e-6);
}

static void transfer_functions_match_their_formulas(void **state)
{
    (void)state;
    static const double table[] = {2, 0.2, -0.5}, steps[] = {0.1, 0.9, 0.3, 0.5, 1};
    const struct picture in = new_picture(256, 1, true), want = blank_like(&in);
    for (int code = 0; code < 256; code++) {
        const double v = code / 255.0;
        const int k = code >= 128;
        memcpy(in.pixels[code], (double[]){v, v, v, v}, sizeof *in.pixels);
        want.pixels[code][0] = clamp(table[k] + (2 * v - k) * (table[k + 1] - table[k]), 1);
        want.pixels[code][1] = steps[PXL_MIN(code * 5 / 255, 4)];
        want.pixels[code][2] = clamp(1.2 * pow(v, 0.4) - 0.1, 1);
        want.pixels[code][3] = clamp(1 - 0.5 * v, 1);
    }
    expect_filter(&in,
                  plain_filter("<feComponentTransfer>"
                               "<feFuncR type='table' tableValues='2 .2 -.5'/>"
                               "<feFuncG type='discrete' tableValues='.1 .9 .3 .5 1'/>"
                               "<feFuncB type='gamma' amplitude='1.2' exponent='.4' offset='-.1'/>"
                               "<feFuncA type='linear' slope='-.5' intercept='1'/>"
                               "</feComponentTransfer>"),
                  true, &want, 2e-6);
}

static void composite_operators_match_their_formulas(void **state)
{
    (void)state;
    static const char *const names[] = {"over", "in",      "out",       "atop",
                                        "xor",  "lighter", "arithmetic"};
    const struct picture in = random_picture(23, 17, true, 9), want = blank_like(&in);
    for (int op = 0; op < COUNT(names); op++) {
        EACH_PIXEL(in)
        {
            const double top = premultiplied(&in, x - 4, y, 3),
                         bottom = premultiplied(&in, x, y, 3);
            double v[4];
            for (int c = 0; c < 4; c++) {
                const double a = premultiplied(&in, x - 4, y, c), b = premultiplied(&in, x, y, c);
                v[c] = (double[]){a + b * (1 - top),
                                  a * bottom,
                                  a * (1 - bottom),
                                  a * bottom + b * (1 - top),
                                  a * (1 - bottom) + b * (1 - top),
                                  a + b,
                                  2 * a * b - a + 0.5 * b + 0.2}[op];
            }
            store(&want, x, y, v);
        }
        expect_filter(&in,
                      plain_filter("<feOffset dx='4'/><feComposite in2='SourceGraphic' "
                                   "operator='%s' k1='2' k2='-1' k3='.5' k4='.2'/>",
                                   names[op]),
                      false, &want, 1e-6);
    }
}

/* Turbulence */

struct noise {
    int lattice[256];
    double gradients[4][256][2];
};

static struct noise seeded_noise(int64_t seed)
{
    struct noise n;
    seed = seed <= 0 ? -(seed % 2147483646) + 1 : seed;
    for (int i = 0; i < 4 * 256; i++) {
        double *g = n.gradients[i / 256][i % 256];
        for (int k = 0; k < 2; k++)
            g[k] = (double)((seed = seed * 16807 % 2147483647) % 512 - 256) / 256;
        const double length = hypot(g[0], g[1]);
        g[0] /= length, g[1] /= length;
        n.lattice[i % 256] = i % 256;
    }
    for (int i = 255; i > 0; i--) {
        const int j = (int)((seed = seed * 16807 % 2147483647) % 256), kept = n.lattice[j];
        n.lattice[j] = n.lattice[i];
        n.lattice[i] = kept;
    }
    return n;
}

static double noise_at(const struct noise *n, int channel, double x, double y)
{
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int i = (int)floor(x) + corner % 2, j = (int)floor(y) + corner / 2;
        const double *g = n->gradients[channel][n->lattice[(n->lattice[i & 255] + j) & 255]];
        const double u = 1 - fabs(x - i), v = 1 - fabs(y - j);
        sum += u * u * (3 - 2 * u) * v * v * (3 - 2 * v) * (g[0] * (x - i) + g[1] * (y - j));
    }
    return sum;
}

static void turbulence_follows_the_reference_generator(void **state)
{
    (void)state;
    const struct picture in = new_picture(301, 7, true), want = blank_like(&in);
    for (int fractal = 0; fractal < 2; fractal++) {
        const struct noise n = seeded_noise(fractal ? 20 : -7);
        EACH_PIXEL(in)
        {
            for (int c = 0; c < 4; c++) {
                double sum = 0;
                for (int size = 1; size <= 2; size *= 2) {
                    const double v = noise_at(&n, c, x * 0.53 * size, y * 0.11 * size) / size;
                    sum += fractal ? v : fabs(v);
                }
                pixel_at(&want, x, y)[c] = clamp(fractal ? (sum + 1) / 2 : sum, 1);
            }
        }
        expect_filter(&in,
                      plain_filter("<feTurbulence baseFrequency='.53 .11' numOctaves='2' %s/>",
                                   fractal ? "type='fractalNoise' seed='20.9'" : "seed='-7.9'"),
                      true, &want, 1e-4);
    }
}

/* The largest change between the pixels on a line and their neighbours before it. */
static double jump_at(const struct picture *p, int line, bool across)
{
    double most = 0;
    EACH_PIXEL(*p)
    if ((across ? x : y) == line)
        most = fmax(most, fabs(pixel_at(p, x, y)[3] - pixel_at(p, x - across, y - !across)[3]));
    return most;
}

static void stitched_tiles_join(void **state)
{
    (void)state;
    const struct picture in = new_picture(230, 190, true);
    for (int stitch = 0; stitch < 2; stitch++) {
        const struct picture tiled = filter_on_cpu(
            &in, plain_filter("<feTurbulence type='fractalNoise' baseFrequency='.026 .033' "
                              "numOctaves='2' x='13' y='21' width='110' height='90' "
                              "stitchTiles='%s'/><feTile/>",
                              stitch ? "stitch" : "noStitch"));
        assert_true(jump_at(&tiled, 60, true) < 0.05);
        assert_int_equal(jump_at(&tiled, 13 + 110, true) < 0.05, stitch);
        assert_int_equal(jump_at(&tiled, 21 + 90, false) < 0.05, stitch);
    }
}

/* Lighting */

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
            store(&want, x, y, v);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blurs_are_three_boxes_from_a_sigma_of_two),
        cmocka_unit_test(wide_blurs_in_linear_light_stay_within_a_code_value),
        cmocka_unit_test(morphology_takes_the_extreme_of_its_window),
        cmocka_unit_test(opaque_morphology_is_the_same_in_either_space),
        cmocka_unit_test(convolution_turns_its_kernel_and_obeys_its_edge_mode),
        cmocka_unit_test(offsets_interpolate),
        cmocka_unit_test(tiles_repeat_from_where_they_lie),
        cmocka_unit_test(displacement_takes_the_nearest_pixel),
        cmocka_unit_test(the_matrix_sees_black_under_zero_alpha),
        cmocka_unit_test(transfer_functions_match_their_formulas),
        cmocka_unit_test(composite_operators_match_their_formulas),
        cmocka_unit_test(turbulence_follows_the_reference_generator),
        cmocka_unit_test(stitched_tiles_join),
        cmocka_unit_test(lighting_matches_its_formulas_up_to_the_corners),
        cmocka_unit_test(a_light_on_the_surface_gives_no_nan),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
