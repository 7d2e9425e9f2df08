/* The warps and filters that are effects, against ImageMagick's formulas. */
#include <math.h>
#include <string.h>

#include "support/support.h"

static double luma(const double *pixel)
{
    return 0.212656 * pixel[0] + 0.715158 * pixel[1] + 0.072186 * pixel[2];
}

/* Beyond the top and the bottom is `beyond`, or else the edge. */
static void bilinear(const struct picture *in, double u, double v, const double *beyond,
                     double *out)
{
    memset(out, 0, 3 * sizeof *out);
    for (int i = 0; i < 4; i++) {
        const int x = (int)floor(u) + i % 2, y = (int)floor(v) + i / 2;
        const double *from = beyond && (y < 0 || y >= in->height) ? beyond : pixel_at(in, x, y);
        for (int c = 0; c < 3; c++)
            out[c] += (1 - fabs(u - x)) * (1 - fabs(v - y)) * from[c];
    }
}

static struct picture within_oval(const struct picture *in, double degrees, double amount)
{
    const struct picture want = new_picture(in->width, in->height, false);
    const double cx = in->width / 2.0, cy = in->height / 2.0;
    for (int y = 0; y < in->height; y++) {
        for (int x = 0; x < in->width; x++) {
            const double dx = x / cx - 1, dy = y / cy - 1, r = fmin(hypot(dx, dy), 1);
            const double angle = degrees * M_PI / 180 * (1 - r) * (1 - r);
            const double pull = r > 0 ? pow(sin(M_PI * r / 2), -amount) : 1;
            bilinear(in, cx * (1 + pull * (cos(angle) * dx - sin(angle) * dy)),
                     cy * (1 + pull * (sin(angle) * dx + cos(angle) * dy)), NULL,
                     pixel_at(&want, x, y));
        }
    }
    return want;
}

static void swirls_and_implodes(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        const struct picture in = random_picture(i ? 22 : 37, i ? 40 : 23, false, 1);
        struct picture got = run_steps(&in, 1, "-swirl -200"), want = within_oval(&in, -200, 0);
        expect_close(&got, &want, 2e-4, "-swirl");
        got = run_steps(&in, 1, i ? "-implode 0.6" : "-implode -1.5");
        want = within_oval(&in, 0, i ? 0.6 : -1.5);
        expect_close(&got, &want, 2e-4, "-implode");
    }
}

static void waves(void **state)
{
    (void)state;
    const struct picture in = random_picture(41, 13, false, 2), want = new_picture(41, 20, false);
    for (int y = 0; y < want.height; y++)
        for (int x = 0; x < want.width; x++)
            bilinear(&in, x, y - 3.5 + 3.5 * sin(2 * M_PI * x / 17), (const double[]){1, 0, 0},
                     pixel_at(&want, x, y));
    const struct picture got = run_steps(&in, 1, "-background red -wave -3.5x17");
    expect_close(&got, &want, 1e-4, "-wave");
}

static void spreads_within_its_radius(void **state)
{
    (void)state;
    const struct picture in = new_picture(60, 50, false);
    for (int y = 0; y < in.height; y++)
        for (int x = 0; x < in.width; x++)
            memcpy(pixel_at(&in, x, y), (const double[]){x / 255.0, y / 255.0}, 2 * sizeof(double));
    const struct picture got = run_steps(&in, 1, "-seed 5 -spread 2");
    int counts[5][5] = {0};
    for (int y = 2; y < in.height - 2; y++) {
        for (int x = 2; x < in.width - 2; x++) {
            const long column = lround(255 * pixel_at(&got, x, y)[0]) - x + 2,
                       row = lround(255 * pixel_at(&got, x, y)[1]) - y + 2;
            assert_in_range(column, 0, 4);
            assert_in_range(row, 0, 4);
            counts[row][column]++;
        }
    }
    for (int i = 0; i < 25; i++) /* each is expected 103 times, give or take 10 */
        assert_in_range(counts[i / 5][i % 5], 60, 146);
}

static void shades(void **state)
{
    (void)state;
    const struct picture in = random_picture(19, 11, false, 3);
    const struct picture gray = new_picture(19, 11, false), tinted = new_picture(19, 11, false);
    const double azimuth = 120 * M_PI / 180, elevation = 30 * M_PI / 180;
    for (int i = 0; i < 19 * 11; i++) {
        const int x = i % 19, y = i / 19;
        double nx = 0, ny = 0;
        for (int k = -1; k <= 1; k++) {
            nx += luma(pixel_at(&in, x - 1, y + k)) - luma(pixel_at(&in, x + 1, y + k));
            ny += luma(pixel_at(&in, x + k, y + 1)) - luma(pixel_at(&in, x + k, y - 1));
        }
        const double lit =
            (nx * cos(azimuth) + ny * sin(azimuth)) * cos(elevation) + 2 * sin(elevation);
        for (int c = 0; c < 3; c++) {
            gray.pixels[i][c] = fmax(lit, 0) / sqrt(nx * nx + ny * ny + 4);
            tinted.pixels[i][c] = gray.pixels[i][c] * in.pixels[i][c];
        }
    }
    struct picture got = run_steps(&in, 1, "-shade 120x30");
    expect_close(&got, &gray, 1e-5, "-shade");
    got = run_steps(&in, 1, "+shade 120x30");
    expect_close(&got, &tinted, 1e-5, "+shade");
}

static void raises(void **state)
{
    (void)state;
    /* The top, the left, the right and the bottom */
    static const char *const sides[] = {"tttttttt", "lttttttr", "l......r", "l......r",
                                        "l......r", "llbbbbrr", "lbbbbbbr"};
    const struct picture in = random_picture(8, 7, false, 4), want = new_picture(8, 7, false);
    for (int sunken = 0; sunken < 2; sunken++) {
        for (int i = 0; i < 8 * 7; i++) {
            const char side = sides[i / 8][i % 8];
            const double kept = side == '.' ? 1 : strchr("lr", side) ? 190 / 255.0 : 135 / 255.0;
            for (int c = 0; c < 3; c++)
                want.pixels[i][c] =
                    kept * in.pixels[i][c] + (1 - kept) * ((strchr("tl", side) == NULL) == sunken);
        }
        const struct picture got = run_steps(&in, 1, sunken ? "+raise 1x2" : "-raise 1x2");
        expect_close(&got, &want, 1e-6, "-raise");
    }
    expect_refused("-raise 3", "cover all");
}

static const double *commonest(const struct picture *in, int x, int y, int radius)
{
    int counts[256] = {0}, most = 0;
    const double *found = NULL;
    for (int v = -radius; v <= radius; v++) {
        for (int u = -radius; u <= radius; u++) {
            const double *pixel = pixel_at(in, x + u, y + v);
            const int count = ++counts[lround(255 * luma(pixel))];
            found = count > most ? pixel : found;
            most = PXL_MAX(most, count);
        }
    }
    return found;
}

static void paints(void **state)
{
    (void)state;
    const struct picture in = random_picture(21, 9, true, 5), want = new_picture(21, 9, true);
    for (int i = 0; i < 21 * 9 * 3; i++)
        in.pixels[i / 3][i % 3] = round(in.pixels[i / 3][i % 3] * 3) / 3;
    static const char *const steps[] = {"-paint 1", "-paint 1.5", "-paint 3"};
    for (int radius = 1; radius <= 3; radius++) {
        for (int i = 0; i < 21 * 9; i++)
            memcpy(want.pixels[i], commonest(&in, i % 21, i / 21, radius), sizeof *want.pixels);
        const struct picture got = run_steps(&in, 1, steps[radius - 1]);
        expect_close(&got, &want, 1e-6, "-paint");
    }
}

static void thresholds_at_random(void **state)
{
    (void)state;
    const struct picture in = new_picture(100, 50, false);
    for (int i = 0; i < 5000; i++)
        memcpy(in.pixels[i], (const double[]){0.2, 0.4, 0.8}, 3 * sizeof(double));
    const struct picture got = run_steps(&in, 1, "-seed 1 -random-threshold 30x70%");
    double whites = 0;
    for (int i = 0; i < 5000; i++) {
        const double *pixel = got.pixels[i];
        assert_true(pixel[0] == 0 && (pixel[1] == 0 || pixel[1] == 1) && pixel[2] == 1);
        whites += pixel[1];
    }
    assert_in_range((int)whites, 1860, 2140);
}

static void blurs_into_virtual_pixels(void **state)
{
    (void)state;
    const struct picture in = random_picture(17, 12, true, 6);
    static const char *const pairs[][2] = {
        {"-virtual-pixel transparent -blur 4x2",
         "-background none -extent 25x20-4-4 -blur 4x2 -shave 4"},
        {"-alpha off -background red -virtual-pixel background -gaussian-blur 3x2",
         "-alpha off -bordercolor red -border 3 -gaussian-blur 3x2 -shave 3"},
    };
    for (int i = 0; i < COUNT(pairs); i++) {
        const struct picture got = run_steps(&in, 1, pairs[i][0]),
                             want = run_steps_on_cpu(&in, 1, pairs[i][1]);
        expect_close(&got, &want, 1e-5, pairs[i][0]);
    }
}

static void resizes_by_a_warp(void **state)
{
    (void)state;
    const struct picture in = random_picture(10, 8, false, 7), want = new_picture(25, 20, false);
    for (int y = 0; y < want.height; y++)
        for (int x = 0; x < want.width; x++)
            bilinear(&in, (x + 0.5) * 0.4 - 0.5, (y + 0.5) * 0.4 - 0.5, NULL,
                     pixel_at(&want, x, y));
    struct picture got = run_steps(&in, 1, "-interpolative-resize 250%");
    expect_close(&got, &want, 1e-5, "-interpolative-resize");
    got = run_steps(&in, 1, "-distort Resize 5x");
    const struct picture scaled =
        run_steps_on_cpu(&in, 1, "-define distort:viewport=5x4+0+0 -distort SRT '0,0 0.5 0'");
    expect_close(&got, &scaled, 1e-5, "-distort Resize");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swirls_and_implodes),
        cmocka_unit_test(waves),
        cmocka_unit_test(spreads_within_its_radius),
        cmocka_unit_test(shades),
        cmocka_unit_test(raises),
        cmocka_unit_test(paints),
        cmocka_unit_test(thresholds_at_random),
        cmocka_unit_test(blurs_into_virtual_pixels),
        cmocka_unit_test(resizes_by_a_warp),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
