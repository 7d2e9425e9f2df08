#include <math.h>
#include <stdio.h>

#include "support/support.h"

struct weighted_sum {
    double channels[4], weight;
};

static void add_pixel(struct weighted_sum *sum, const double *pixel, double weight)
{
    for (int c = 0; c < 4; c++)
        sum->channels[c] += weight * pixel[3] * (c < 3 ? pixel[c] : 1);
    sum->weight += weight;
}

static void store_sum(const struct weighted_sum *sum, double *pixel)
{
    for (int c = 0; c < 3; c++)
        pixel[c] = sum->channels[3] > 0 ? sum->channels[c] / sum->channels[3] : 0;
    pixel[3] = sum->channels[3] / sum->weight;
}

struct trail {
    const char *steps;
    int radius;
    double sigma, degrees;
};

static struct picture reference_motion(const struct picture *in, const struct trail *trail)
{
    const struct picture out = new_picture(in->width, in->height, in->has_alpha);
    const double cosine = cos(trail->degrees * M_PI / 180), sine = sin(trail->degrees * M_PI / 180);
    for (int at = 0; at < in->width * in->height; at++) {
        struct weighted_sum sum = {0};
        for (int i = 0; i <= 2 * trail->radius; i++) {
            const int x = at % in->width + (int)ceil(i * cosine - 0.5);
            const int y = at / in->width + (int)ceil(i * sine - 0.5);
            add_pixel(&sum, pixel_at(in, x, y), exp(-i * i / (2 * trail->sigma * trail->sigma)));
        }
        store_sum(&sum, out.pixels[at]);
    }
    return out;
}

static void motion_blur_matches_the_reference(void **state)
{
    (void)state;
    static const struct trail trails[] = {
        {"-motion-blur 0x5+20", 20, 5, 20},
        {"-motion-blur 3.2x6-125", 4, 6, -125},
        {"-motion-blur 2", 2, 1, 0},
        {"-motion-blur 9,3,90", 9, 3, 90},
        {"-motion-blur 90X70+405", 90, 70, 45},
        {"-motion-blur 1x0.01+180", 1, 0.01, 180},
    };
    for (int i = 0; i < COUNT(trails); i++) {
        for (int s = 0; s < COUNT(awkward_sizes); s++) {
            const struct picture in =
                random_picture(awkward_sizes[s].width, awkward_sizes[s].height, i % 2 == 0, 1);
            const struct picture got =
                (i < 2 && s == 4 ? run_steps : run_steps_on_cpu)(&in, 1, trails[i].steps);
            const struct picture want = reference_motion(&in, &trails[i]);
            expect_close(&got, &want, 2e-6, trails[i].steps);
        }
    }
}

/* Stores the mean along the arc through (x, y). Returns false if a sample lies so near the border
 * between two pixels that floats may pick the other. */
static bool mean_along_arc(const struct picture *in, int x, int y, double sweep, double *pixel)
{
    const double cx = (in->width - 1) / 2.0, cy = (in->height - 1) / 2.0, dx = x - cx, dy = y - cy;
    const double corner = hypot(cx, cy), distance = hypot(dx, dy);
    const int count = (int)(4 * sweep * sqrt(corner) + 2);
    const int stride = distance > 0 ? PXL_CLAMP((int)(corner / distance + 1e-9), 1, count - 1) : 1;
    struct weighted_sum sum = {0};
    bool clear = true;
    for (int j = 0; j < count; j += stride) {
        const double angle = sweep * j / (count - 1) - sweep / 2;
        const double u = cx + dx * cos(angle) - dy * sin(angle) + 0.5;
        const double v = cy + dx * sin(angle) + dy * cos(angle) + 0.5;
        clear &= fabs(u - round(u)) > 2e-5 && fabs(v - round(v)) > 2e-5;
        add_pixel(&sum, pixel_at(in, (int)floor(u), (int)floor(v)), 1);
    }
    store_sum(&sum, pixel);
    return clear;
}

static void rotational_blur_matches_the_reference(void **state)
{
    (void)state;
    static const double angles[] = {10, -35, 0.2, 170, 500};
    for (int i = 0; i < COUNT(angles); i++) {
        for (int s = 0; s < COUNT(awkward_sizes); s++) {
            const int width = awkward_sizes[s].width + i % 2, height = awkward_sizes[s].height;
            const struct picture in = random_picture(width, height, i % 2, 2);
            char steps[48];
            snprintf(steps, sizeof steps, "-rotational-blur %g", angles[i]);
            const struct picture got =
                (i < 2 && s == 4 ? run_steps : run_steps_on_cpu)(&in, 1, steps);

            const struct picture want = new_picture(width, height, in.has_alpha);
            int doubtful = 0;
            for (int at = 0; at < width * height; at++) {
                if (mean_along_arc(&in, at % width, at / width, fabs(angles[i]) * M_PI / 180,
                                   want.pixels[at]))
                    continue;
                doubtful++;
                for (int c = 0; c < 4; c++)
                    want.pixels[at][c] = got.pixels[at][c];
            }
            assert_true(doubtful <= 2 + width * height / 30);
            expect_close(&got, &want, 1e-5, steps);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motion_blur_matches_the_reference),
        cmocka_unit_test(rotational_blur_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
