/* Curves, thresholds, colour matching, colour models and tables. */
#include "support/formulas.h"

enum { WIDTH = 41, HEIGHT = 19, PIXELS = WIDTH * HEIGHT };

static const double orange[] = {1, 165 / 255.0, 0, 1}, navy[] = {0, 0, 128 / 255.0, 1};

static double logistic(double v)
{
    return 1 / (1 + exp(7 * (0.4 - v)));
}

static double distance_from_orange(const double *pixel)
{
    return sqrt((pow(pixel[0] - 1, 2) + pow(pixel[1] - orange[1], 2) + pow(pixel[2], 2)) / 3);
}

FORMULA(same, u)
FORMULA(brighter, (u + 0.1 - 0.5) / 0.75 + 0.5)
FORMULA(flatter, (u - 0.2 - 0.5) * 0.7 + 0.5)
FORMULA(sigmoid, (logistic(u) - logistic(0)) / (logistic(1) - logistic(0)))
FORMULA(squeezed, 0.2 + 0.5 * pow(u, 1.5))
FORMULA(duotone, navy[p.c] + u * (orange[p.c] - navy[p.c]))
FORMULA(between_colors, saturated((u - 0.2) / (p.c == 2 ? 0.4 : 0.6)))
FORMULA(colorized, u + (orange[p.c] - u) * 0.1 * (p.c + 1))
FORMULA(tinted, u + (0.8 * orange[p.c] - luma_of(orange)) * (1 - 4 * (u - 0.5) * (u - 0.5)))
FORMULA(by_luma, luma_of(U) > 0.4)
FORMULA(by_red, p.c == 0 ? round(255 * u) > 102 : u)
FORMULA(blackened, luma_of(U) < 0.4 ? 0 : u)
FORMULA(whitened, luma_of(U) > 0.4 ? 1 : u)
FORMULA(solarized, u > 0.7 ? 1 - u : u)
FORMULA(clamped, saturated(3 * u - 0.5))
FORMULA(logarithm, log(10 * u + 1) / log(11))
FORMULA(wrapped, fmod(round(u * 65535) + 30000, 65536) / 65535)
FORMULA(flipped_bits, ((int)round(u * 65535) ^ 0x8100) / 65535.0)
FORMULA(replaced, distance_from_orange(U) < 0.3 ? navy[p.c] : u)
FORMULA(others_replaced, distance_from_orange(U) < 0.3 ? u : navy[p.c])
FORMULA(gray_negated, 1 - U[1])

static void curves_match_their_formulas(void **state)
{
    (void)state;
    static const struct formula formulas[] = {
        {"-brightness-contrast 10x25", brighter},
        {"-brightness-contrast -20x-30", flatter},
        {"-sigmoidal-contrast 7x40%", sigmoid},
        {"+sigmoidal-contrast 7x40% -sigmoidal-contrast 7x40%", same},
        {"+level 20%,70%,1.5", squeezed},
        {"+level-colors navy,rgb(255,165,0)", duotone},
        {"-level-colors #333,#cc9", between_colors},
        {"-fill orange -colorize 10,20,30", colorized},
        {"-fill orange -tint 80", tinted},
        {"-threshold 40%", by_luma},
        {"-channel Red -threshold 40%", by_red},
        {"-black-threshold 40%", blackened},
        {"-white-threshold 26214", whitened},
        {"-solarize 70%", solarized},
        {"-evaluate Multiply 3 -evaluate Subtract 32767.5 -clamp", clamped},
        {"-evaluate Log 10", logarithm},
        {"-evaluate AddModulus 30000", wrapped},
        {"-evaluate Xor 33024", flipped_bits},
        {"-fuzz 30% -fill navy -opaque orange", replaced},
        {"-fuzz 30% -fill navy +opaque orange", others_replaced},
        {"-fx g +negate", gray_negated},
        {"+negate", same},
        {"( xc:navy xc:orange +append ) -clut", duotone},
        {"( hald:3 +level-colors navy,orange ) -hald-clut", duotone},
    };
    const struct picture one = random_picture(WIDTH, HEIGHT, false, 1);
    expect_formulas((struct picture[]){one, one}, 1, false, formulas, COUNT(formulas), 2e-5);
}

/* The `rank`th least luma. */
static double luma_ranked(const struct picture *in, int rank)
{
    for (int i = 0; i < PIXELS; i++) {
        int below = 0;
        for (int k = 0; k < PIXELS; k++)
            below += luma_of(in->pixels[k]) < luma_of(in->pixels[i]);
        if (below == rank)
            return luma_of(in->pixels[i]);
    }
    return NAN;
}

static double mean_of_green(const struct picture *in)
{
    double sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += in->pixels[i][1];
    return sum / PIXELS;
}

static double darkest, lightest;

FORMULA(green_centered, p.c == 1 ? pow(u, log(0.5) / log(mean_of_green(p.in))) : u)
FORMULA(stretched, saturated((u - darkest) / (lightest - darkest)))
FORMULA(two_groups, U[0] > 0.5)

static void surveys_find_their_curves(void **state)
{
    (void)state;
    static const struct formula formulas[] = {
        {"+level 30%,60% -auto-level", same},
        {"+level -900%,4000% -auto-level", same},
        {"+level-colors #123,#fa8 -channel RGB -auto-level", same},
        {"-channel G -auto-gamma", green_centered},
        {"-linear-stretch 10x20", stretched},
        {"-fx 'r>0.5 ? 0.35+g/10 : 0.1+g/10' -auto-threshold OTSU", two_groups},
    };
    const struct picture one = random_picture(WIDTH, HEIGHT, false, 2);
    for (int c = 0; c < 3; c++) {
        one.pixels[0][c] = 0;
        one.pixels[1][c] = 1;
    }
    darkest = luma_ranked(&one, 9);
    lightest = luma_ranked(&one, PIXELS - 20);
    expect_formulas((struct picture[]){one, one}, 1, false, formulas, COUNT(formulas), 5e-5);
}

FORMULA(rotated_channels, U[(p.c + 1) % 3])
FORMULA(black_ink, 1 - fmax(U[0], fmax(U[1], U[2])))

static void models_go_there_and_back(void **state)
{
    (void)state;
    static const struct formula formulas[] = {
        {"-colorspace HSL -colorspace HSB -colorspace Lab -colorspace YCbCr -colorspace CMY "
         "-colorspace sRGB",
         same},
        {"-colorspace CMYK -separate +combine CMYK -colorspace sRGB", same},
        {"-colorspace Lab -separate -set-colorspace Lab -combine -colorspace sRGB", same},
        {"-separate -swap 0,1 -swap 1,2 -combine", rotated_channels},
        {"-colorspace CMYK -channel K -separate", black_ink},
    };
    const struct picture one = random_picture(WIDTH, HEIGHT, false, 3);
    expect_formulas((struct picture[]){one, one}, 1, false, formulas, COUNT(formulas), 1e-4);
    expect_refused("-channel K -separate", "only a picture in CMYK");
    expect_refused("-colorspace CMYK -negate", "cannot change CMYK");
    expect_refused("-channel Rad -negate", "letters from RGBA");
    expect_refused("+clone -hald-clut", "no Hald table");
}

static void known_colors_have_their_numbers(void **state)
{
    (void)state;
    static const struct {
        const char *steps;
        double want[3];
    } cases[] = {
        {"xc:red -colorspace Lab", {0.5324, 0.5 + 80.09 / 255, 0.5 + 67.20 / 255}},
        {"xc:#33cc66 -colorspace HSL", {140.0 / 360, 0.6, 0.5}},
        {"xc:#33cc66 -colorspace HSB", {140.0 / 360, 0.75, 0.8}},
        {"xc:blue -colorspace YCbCr", {0.11435, 1, 0.418688}},
        {"xc:lime -colorspace LinearGray", {0.715158, 0.715158, 0.715158}},
        {"xc:snow4", {139 / 255.0, 137 / 255.0, 137 / 255.0}},
        {"xc:hsb(140,75%,80%)", {0.2, 0.8, 0.4}},
        {"xc:cmyk(0,51,100%,50%)", {0.5, 0.4, 0}},
        {"xc:#ffff00003333", {1, 0, 0.2}},
    };
    for (int k = 0; k < COUNT(cases); k++) {
        const struct picture got = run_steps_on_cpu(NULL, 0, cases[k].steps);
        for (int c = 0; c < 3; c++)
            if (!(fabs(got.pixels[0][c] - cases[k].want[c]) < 1e-4))
                fail_msg("%s: channel %d is %g", cases[k].steps, c, got.pixels[0][c]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curves_match_their_formulas),
        cmocka_unit_test(surveys_find_their_curves),
        cmocka_unit_test(models_go_there_and_back),
        cmocka_unit_test(known_colors_have_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
