/* ImageMagick's own compose operators, masks, the alpha methods, shadows and merged layers. */
#include "support/formulas.h"

enum { WIDTH = 37, HEIGHT = 13 };

static double vivid(double s, double d)
{
    return s == 0 || s == 1 ? s : s <= 0.5 ? 1 - (1 - d) / (2 * s) : d / (2 - 2 * s);
}

FORMULA(divided, saturated(v ? u / v : u > 0))
FORMULA(lessened, saturated(u - v))
FORMULA(wrapped, round(255 * (u + v)) > 255 ? u + v - 1 : u + v)
FORMULA(linear_light, saturated(u + 2 * v - 1))
FORMULA(vivid_light, saturated(vivid(v, u)))
FORMULA(pin_light, v > 0.5 ? fmax(u, 2 * v - 1) : fmin(u, 2 * v))
FORMULA(pegtop_light, 2 * u * v + (1 - 2 * v) * u * u)
FORMULA(hard_mix, round(255 * (u + v)) >= 255)
FORMULA(polynomial, saturated(0.5 * u * v + 0.2 * v - 0.3 * u + 0.1))
FORMULA(bumped, luma_of(V) * u)
FORMULA(darker, luma_of(V) < luma_of(U) ? v : u)
FORMULA(mixed, 0.3 * v + 0.7 * u)
FORMULA(green_copied, p.c == 1 && p.x >= 5 ? pixel_at(p.in + 1, p.x - 5, p.y)[1] : u)
FORMULA(tiled, pixel_at(p.in + 1, p.x % 7, p.y % 5)[p.c])
FORMULA(least, fmin(u, v))
FORMULA(most, fmax(u, v))
FORMULA(product, u *v)
FORMULA(middle, fmin(fmax(u, v), fmax(fmin(u, v), 1 - u)))
FORMULA(masked, u + (v - u) * U[0])

static void operators_match_their_formulas(void **state)
{
    (void)state;
    static const struct formula formulas[] = {
        {"-compose Divide_Src -composite", divided},
        {"-compose MinusSrc -composite", lessened},
        {"-compose ModulusAdd -composite", wrapped},
        {"-compose LinearLight -composite", linear_light},
        {"-compose VividLight -composite", vivid_light},
        {"-compose PinLight -composite", pin_light},
        {"-compose PegtopLight -composite", pegtop_light},
        {"-compose HardMix -composite", hard_mix},
        {"-define compose:args=0.5,0.2,-0.3,0.1 -compose Mathematics -composite", polynomial},
        {"-compose Bumpmap -composite", bumped},
        {"-compose DarkenIntensity -composite", darker},
        {"-define compose:args=30 -compose Blend -composite", mixed},
        {"-define compose:args=30 -compose Dissolve -composite", mixed},
        {"-geometry +5+0 -compose CopyGreen -composite", green_copied},
        {"( +clone -crop 7x5+0+0 ) -delete 1 -define compose:tile=true -composite", tiled},
        {"( -clone 0 -fx r ) -composite", masked},
        {"-evaluate-sequence Min", least},
        {"-evaluate-sequence Max", most},
        {"-evaluate-sequence Multiply", product},
        {"( -clone 0 -negate ) -evaluate-sequence Median", middle},
    };
    const struct picture in[] = {random_picture(WIDTH, HEIGHT, false, 1),
                                 random_picture(WIDTH, HEIGHT, false, 2)};
    expect_formulas(in, 2, false, formulas, COUNT(formulas), 2e-5);
}

/* Two straight colours by their weights; or for alpha, the sum of those. */
static double weighed(struct place p, double source, double source_weight, double backdrop,
                      double backdrop_weight)
{
    const double sum = source_weight + backdrop_weight;
    return p.c == 3 ? sum : sum ? (source * source_weight + backdrop * backdrop_weight) / sum : 0;
}

FORMULA(alpha_copied, p.c == 3 ? v : u)
FORMULA(luma_copied, p.c == 3 ? luma_of(V) : u)
FORMULA(dissolved, weighed(p, v, 0.4 * V[3], u, U[3] * (1 - 0.4 * V[3])))
FORMULA(blended, weighed(p, v, 0.4 * V[3], u, 0.5 * U[3]))
FORMULA(averaged_over, weighed(p, v + U[3] * (u - v) / 2, V[3], u, U[3] * (1 - V[3])))
FORMULA(left_changed, p.c == 3 && p.x >= 9 ? 0 : u)
FORMULA(opaque, p.c == 3 ? 1 : u)
FORMULA(extracted, p.c == 3 ? 1 : U[3])
FORMULA(shaped, p.c == 3 ? luma_of(U) : p.c == 2)
FORMULA(hidden_painted, p.c == 3 ? 1 : U[3] ? u : p.c == 2)
FORMULA(associated, p.c == 3 ? u : u * U[3])
FORMULA(light_keyed, p.c < 3 ? U[0] > 0.5 : U[0] <= 0.5)

static void alpha_matches_its_formulas(void **state)
{
    (void)state;
    static const struct formula pairs[] = {
        {"-compose CopyOpacity -composite", alpha_copied},
        {"( +clone +matte ) -delete 1 -compose CopyAlpha -composite", luma_copied},
        {"-define compose:args=40 -compose Dissolve -composite", dissolved},
        {"-define compose:args=40,50 -compose Blend -composite", blended},
        {"-define compose:args=0,0.5,0.5 -compose Mathematics -composite", averaged_over},
        {"+delete ( +clone -fx 'i<9 ? u+0.5 : u' ) -compose ChangeMask -composite", left_changed},
    };
    static const struct formula singles[] = {
        {"-alpha Opaque", opaque},
        {"+matte -matte", opaque},
        {"-alpha Extract -alpha On", extracted},
        {"-background blue -alpha Shape", shaped},
        {"-background blue -alpha Background -alpha Opaque", hidden_painted},
        {"-alpha Associate", associated},
        {"-alpha Off -fx r>0.5 -transparent white", light_keyed},
    };
    const struct picture in[] = {random_picture(WIDTH, HEIGHT, true, 3),
                                 random_picture(WIDTH, HEIGHT, true, 4)};
    expect_formulas(in, 2, true, pairs, COUNT(pairs), 2e-6);
    expect_formulas(in, 1, true, singles, COUNT(singles), 2e-6);
}

/* The share of a Gaussian about pixel `at` that lies on the pixels from 0 up to `length`. */
static double covered(int at, int length, double sigma)
{
    return (erf((length - 0.5 - at) / (sigma * M_SQRT2)) + erf((at + 0.5) / (sigma * M_SQRT2))) / 2;
}

static void a_shadow_is_merged_at_its_offset(void **state)
{
    (void)state;
    const struct picture in = random_picture(WIDTH, HEIGHT, false, 5);
    const struct picture got = run_steps(
        &in, 1,
        "( +clone -background black -shadow 60x2-7+3 ) +swap -background white -layers merge");
    /* The shadow starts 7 + 4 to the left of the picture, and 4 - 3 above it. */
    const struct picture want = new_picture(11 + WIDTH, HEIGHT + 8, false);
    for (int y = 0; y < want.height; y++) {
        for (int x = 0; x < want.width; x++) {
            const double shade =
                x < WIDTH + 8 ? 0.6 * covered(x - 4, WIDTH, 2) * covered(y - 4, HEIGHT, 2) : 0;
            for (int c = 0; c < 3; c++)
                pixel_at(&want, x, y)[c] =
                    x >= 11 && y >= 1 && y <= HEIGHT ? pixel_at(&in, x - 11, y - 1)[c] : 1 - shade;
        }
    }
    expect_close(&got, &want, 1.0 / 255, "-shadow");
}

static void a_mosaic_grows_only_right_and_down(void **state)
{
    (void)state;
    const struct picture in = random_picture(WIDTH, HEIGHT, false, 6);
    const struct picture got = run_steps(&in, 1, "-repage -3+5 -background black -mosaic");
    const struct picture want = new_picture(WIDTH, HEIGHT + 5, false);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int c = 0; c < 3 && i % WIDTH >= 3; c++)
            pixel_at(&want, i % WIDTH - 3, i / WIDTH + 5)[c] = in.pixels[i][c];
    expect_close(&got, &want, 1e-6, "-mosaic");
}

static void a_vignette_keeps_an_oval(void **state)
{
    (void)state;
    const struct picture got =
        run_steps(NULL, 0, "-size 80x60 xc:white -background black -vignette 0x2+10+8");
    double area = 0;
    for (int i = 0; i < 80 * 60; i++)
        area += got.pixels[i][0];
    assert_true(fabs(area / (M_PI * 30.5 * 22.5) - 1) < 0.002);
    assert_true(pixel_at(&got, 40, 30)[0] > 0.999 && pixel_at(&got, 5, 5)[0] < 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_match_their_formulas),
        cmocka_unit_test(alpha_matches_its_formulas),
        cmocka_unit_test(a_shadow_is_merged_at_its_offset),
        cmocka_unit_test(a_mosaic_grows_only_right_and_down),
        cmocka_unit_test(a_vignette_keeps_an_oval),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
