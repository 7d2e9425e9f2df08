#include <math.h>
#include <stdio.h>

#include "engine/image.h"
#include "ops/geometry/resize.h"
#include "support/contexts.h"

static double flat(double t)
{
    (void)t;
    return 1;
}

static double triangle(double t)
{
    return 1 - t;
}

static double hermite(double t)
{
    return 2 * pow(t, 3) - 3 * t * t + 1;
}

static double catrom(double t)
{
    return t < 1 ? 1.5 * pow(t, 3) - 2.5 * t * t + 1 : -0.5 * pow(t, 3) + 2.5 * t * t - 4 * t + 2;
}

static double mitchell(double t)
{
    return t < 1 ? 21 * pow(t, 3) - 36 * t * t + 16 : -7 * pow(t, 3) + 36 * t * t - 60 * t + 32;
}

static double gaussian(double t)
{
    return exp(-2 * t * t);
}

static double lanczos_of(double t, double lobes)
{
    return t == 0 ? 1 : lobes * sin(M_PI * t) * sin(M_PI * t / lobes) / pow(M_PI * t, 2);
}

static double lanczos(double t)
{
    return lanczos_of(t, 3);
}

static double lanczos2(double t)
{
    return lanczos_of(t, 2);
}

static const struct filter {
    const char *name;
    int twice_support; /* 0 for the nearest pixel */
    double (*weight)(double t);
} filters[] = {
    {"Lanczos", 6, lanczos}, {"Mitchell", 4, mitchell}, {"Point", 0, flat},
    {"Box", 1, flat},        {"Triangle", 2, triangle}, {"Hermite", 2, hermite},
    {"Catrom", 4, catrom},   {"Gaussian", 4, gaussian}, {"Lanczos2", 4, lanczos2},
};

/* The weight of input j of n in output i of m. */
static double weight_of(const struct filter *filter, int j, int n, int i, int m)
{
    if (filter->twice_support == 0)
        return j == (2 * i + 1) * n / (2 * m);
    const int offset = (2 * j + 1) * m - (2 * i + 1) * n;
    const int reach = filter->twice_support * PXL_MAX(n, m);
    return offset > -reach && offset <= reach ? filter->weight(fabs(offset / 2.0) / PXL_MAX(n, m))
                                              : 0;
}

/* Resizes the rows, and returns them as columns. */
static struct picture resize_rows(const struct picture *in, const struct filter *filter, int length)
{
    const struct picture out = new_picture(in->height, length, true);
    for (int i = 0; i < length; i++) {
        double total = 0;
        for (int j = 0; j < in->width; j++) {
            const double weight = weight_of(filter, j, in->width, i, length);
            total += weight;
            for (int k = 0; weight != 0 && k < 4 * in->height; k++) {
                const double *p = pixel_at(in, j, k / 4);
                pixel_at(&out, k / 4, i)[k % 4] += weight * p[3] * (k % 4 < 3 ? p[k % 4] : 1);
            }
        }
        for (int y = 0; y < in->height; y++) {
            double *p = pixel_at(&out, y, i);
            for (int c = 0; c < 3; c++)
                p[c] = p[3] == 0 ? 0 : p[c] / p[3];
            p[3] /= total;
        }
    }
    return out;
}

static struct picture reference(const struct picture *in, const struct filter *filter, int width,
                                int height)
{
    const struct picture across = resize_rows(in, filter, width);
    return resize_rows(&across, filter, height);
}

static void check(const struct picture *in, const struct filter *filter, int width, int height,
                  bool everywhere)
{
    char steps[80];
    snprintf(steps, sizeof steps, "-filter %s -resize %dx%d!", filter->name, width, height);
    const struct picture got = (everywhere ? run_steps : run_steps_on_cpu)(in, 1, steps);
    const struct picture want = reference(in, filter, width, height);
    expect_close(&got, &want, 2e-6, steps);
}

static void two_hundred_pixels_resize_to_every_length(void **state)
{
    (void)state;
    const struct picture wide = random_picture(200, 3, false, 1),
                         tall = random_picture(3, 200, false, 2);
    for (int length = 1; length <= 400; length++) {
        check(&wide, &filters[0], length, 3, true);
        check(&tall, &filters[0], 3, length, true);
        for (int f = 1; f < COUNT(filters); f++) {
            check(&wide, &filters[f], length, 3, false);
            check(&tall, &filters[f], 3, length, false);
        }
    }
}

/* So many rows for each output are summed in stages, which must still give the one filter. */
static void a_strong_shrink_of_a_tall_picture_is_the_same_filter(void **state)
{
    (void)state;
    static const int heights[] = {1, 2, 7, 23};
    for (int f = 0; f < COUNT(filters); f++) {
        const struct picture in = random_picture(3, 4700 + 37 * f, f % 2, 5);
        for (int i = 0; i < COUNT(heights); i++)
            check(&in, &filters[f], 1 + i % 3, heights[i], f < 2);
    }
}

static void awkward_sizes_resize_to_each_other(void **state)
{
    (void)state;
    for (int from = 0; from < COUNT(awkward_sizes); from++) {
        const struct picture in =
            random_picture(awkward_sizes[from].width, awkward_sizes[from].height, true, 3);
        for (int to = 0; to < COUNT(awkward_sizes); to++)
            for (int f = 0; f < COUNT(filters); f++)
                check(&in, &filters[f], awkward_sizes[to].width, awkward_sizes[to].height,
                      f == 1 && from >= 3 && to >= 3);
    }
}

static void the_automatic_filter_follows_alpha_and_area(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        bool has_alpha;
        int width, height, filter;
    } cases[] = {{"-resize 50%", false, 10, 5, 0},
                 {"-resize 50%", true, 10, 5, 1},
                 {"-resize 150%", false, 30, 15, 1},
                 {"-filter Box +filter -resize 40x5!", false, 40, 5, 0},
                 {"-resize 100%", true, 20, 10, 2}};
    for (int i = 0; i < COUNT(cases); i++) {
        const struct picture in = random_picture(20, 10, cases[i].has_alpha, 4);
        const struct picture got = run_steps_on_cpu(&in, 1, cases[i].steps);
        const struct picture want =
            reference(&in, &filters[cases[i].filter], cases[i].width, cases[i].height);
        expect_close(&got, &want, 2e-6, cases[i].steps);
    }
}

static pixcl_image *span_of_ramp(pixcl_context *context, const void *span)
{
    const struct picture ramp = new_picture(32, 1, false);
    for (int x = 0; x < 32; x++)
        ramp.pixels[x][0] = x / 32.0;
    pixcl_image *in = image_of(context, &ramp, PIXCL_F32), *out;
    struct pxl_builder b = pxl_context_builder(context);
    const pxl_picture stretched = pxl_resize_span(&b, in->picture, *(const struct pxl_span *)span,
                                                  (struct pxl_size){60, 1}, PXL_FILTER_TRIANGLE);
    expect_ok(pxl_image_finish(context, &b, stretched, &out, &err));
    pixcl_image_release(in);
    return out;
}

/* Enlarged by a triangle, a ramp gives each output its own position. */
static void a_span_may_be_fractional_or_overhang(void **state)
{
    (void)state;
    static const struct pxl_span spans[] = {{3.3, 0, 20, 1}, {0.5, 0, 7.7, 1}, {-9, 0, 50, 1}};
    for (int i = 0; i < COUNT(spans); i++) {
        const struct picture got = compute_in(0, span_of_ramp, &spans[i]);
        for (int x = 0; x < 60; x++) {
            const double position = spans[i].x + (x + 0.5) * spans[i].width / 60 - 0.5;
            assert_float_equal(32 * got.pixels[x][0], PXL_CLAMP(position, 0, 31), 1e-5);
        }
    }
}

/* The sizes are ImageMagick 7's, but for the last three. */
static void geometries_give_their_sizes(void **state)
{
    (void)state;
    static const struct {
        const char *geometry;
        int width, height;
    } cases[] = {
        {"100x100", 100, 67},     {"100X50", 74, 50},      {"100 x 50", 74, 50},
        {"100", 100, 67},         {"100x", 100, 67},       {"x100", 148, 100},
        {"100x100^", 148, 100},   {"100^", 148, 100},      {"100x50!", 100, 50},
        {"100!", 100, 203},       {"x100!", 301, 100},     {"50%", 151, 102},
        {"50x25%", 151, 51},      {"12.5%x200%", 38, 406}, {"x50%", 301, 102},
        {"200%>", 602, 406},      {"5000@", 86, 58},       {"@5000", 86, 58},
        {"400x400>", 301, 203},   {"200x400>", 200, 135},  {"200x200<", 301, 203},
        {"400x400<", 400, 270},   {"100x400!>", 100, 203}, {"100.5x50.5", 76, 51},
        {"100x100+5+5", 100, 67}, {"0.01%", 1, 1},         {"5000@<", 301, 203},
        {"100,50", 74, 50},
    };
    const struct picture in = new_picture(301, 203, false);
    for (int i = 0; i < COUNT(cases); i++) {
        char steps[40];
        snprintf(steps, sizeof steps, "-resize '%s'", cases[i].geometry);
        pixcl_image *image = image_from_steps(test_context(0), &in, 1, steps);
        if (pixcl_image_width(image) != cases[i].width ||
            pixcl_image_height(image) != cases[i].height)
            fail_msg("%s gave %dx%d", steps, pixcl_image_width(image), pixcl_image_height(image));
        pixcl_image_release(image);
    }
}

static void bad_geometries_are_refused(void **state)
{
    (void)state;
    expect_refused("-resize half", "-resize half: geometry: 'half' is not a geometry");
    expect_refused("-resize ''", "is not a geometry");
    expect_refused("-resize %", "is not a geometry");
    expect_refused("-resize 10x10x10", "is not a geometry");
    expect_refused("-resize 4:0", "is not a geometry");
    expect_refused("-resize 1e999", "is not a geometry");
    expect_refused("-resize -50%", "has no size");
    expect_refused("-resize 0x100", "a side of 0");
    expect_refused("-resize 0%", "a side of 0");
    expect_refused("-resize 100000x100000", "past the limit");
    expect_refused("-resize 1e308%", "past the limit");
    expect_refused("-resize 20000000x1!", "pixels a side");
    expect_refused("-filter Lanczoss", "did you mean Lanczos?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_hundred_pixels_resize_to_every_length),
        cmocka_unit_test(a_strong_shrink_of_a_tall_picture_is_the_same_filter),
        cmocka_unit_test(awkward_sizes_resize_to_each_other),
        cmocka_unit_test(the_automatic_filter_follows_alpha_and_area),
        cmocka_unit_test(a_span_may_be_fractional_or_overhang),
        cmocka_unit_test(geometries_give_their_sizes),
        cmocka_unit_test(bad_geometries_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
