/* Percent escapes and identify's texts. What is expected is worked out from the pixels here. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sha256.h"
#include "steps/escapes.h"
#include "support/support.h"

/* Red, a half-transparent blue, nothing, and red again. */
static const uint8_t four[] = {255, 0, 0, 255, 10, 20, 200, 51, 0, 0, 0, 0, 255, 0, 0, 255};

static pixcl_image *wrapped(const void *pixels, int width, int height, pixcl_format format)
{
    pixcl_image *image;
    expect_ok(pixcl_image_wrap(test_context(0), pixels, width, height, 0, format, NULL, NULL,
                               &image, &err));
    return image;
}

/* These release the image that they are given. */

static pixcl_image *with(pixcl_image *image, const char *name, const char *value)
{
    pixcl_image *out;
    expect_ok(pixcl_image_with_metadata(image, name, value, strlen(value), &out, &err));
    pixcl_image_release(image);
    return out;
}

/* If `is_cut`, its header is whole and its pixels are not. */
static pixcl_image *as_file(pixcl_image *image, const char *format, bool is_cut)
{
    void *bytes;
    size_t size;
    expect_ok(pixcl_image_encode(image, format, NULL, 0, &bytes, &size, &err));
    pixcl_image_release(image);
    expect_ok(pixcl_image_decode(test_context(0), bytes, is_cut ? size / 2 : size, &image, &err));
    pixcl_free(bytes);
    return image;
}

static void expect_text(struct pxl_text *text, const char *expected)
{
    assert_string_equal(text->chars, expected);
    free(text->chars);
    *text = (struct pxl_text){0};
}

static void expect(const struct pxl_subject *subject, const char *format, const char *expected)
{
    struct pxl_text text = {0};
    expect_ok(pxl_expand_escapes(subject, format, &text, &err));
    expect_text(&text, expected);
}

static void follows_the_grammar(void **state)
{
    (void)state;
    static char properties[] = "mine\0first\0filename:n\0a%w\0MINE\0last";
    pixcl_image *image = wrapped(four, 4, 1, PIXCL_RGBA | PIXCL_U8);
    const struct pxl_subject subject = {image,
                                        "in/a.b.png",
                                        .scene = 7,
                                        .index = 1,
                                        .count = 3,
                                        .file_size = 7200017,
                                        .properties = {(uint8_t *)properties, sizeof properties}};
    expect(&subject, "", "");
    expect(&subject, " @a 50%x %% \\%w &lt;%wx%[height]\\n%", "@a 50%x % %w <4x1\n%");
    expect(&subject, "%d %f %t %e %i %b %B %s %p %n",
           "in a.b.png a.b png in/a.b.png 7.20002MB 7200017 7 1 3");
    expect(&subject, "%[mine]|%[unknown]|%[file*]", "last||filename:n=a%w\n");
    expect(&subject, "%[fx:w/3] %[fx:u[0].h*2]", "1.33333 2");
    expect(&subject, "%[pixel:p{1,0}] %[hex:p{1,0}]", "srgba(10,20,200,0.2) 0A14C833");

    struct pxl_text text = {0};
    expect_ok(pxl_expand_file_name(&subject, "%w-%[filename:n]-%d.png", &text, &err));
    expect_text(&text, "%w-a%w-%d.png");
    assert_int_equal(pxl_expand_file_name(&subject, "%[filename:x]", &text, NULL),
                     PIXCL_ERR_ARGUMENT);
    assert_int_equal(pxl_expand_escapes(&subject, "%[fx:u[0]", &text, NULL), PIXCL_ERR_ARGUMENT);
    assert_int_equal(pxl_expand_escapes(&subject, "%[fx:1+]", &text, NULL), PIXCL_ERR_ARGUMENT);
    free(text.chars);
    pixcl_image_release(image);
}

static void reads_tags_without_decoding(void **state)
{
    (void)state;
    const struct picture noise = random_picture(96, 64, false, 1);
    pixcl_image *image = image_of(test_context(0), &noise, PIXCL_U8);
    image = with(with(image, "exif:Make", "A\nB"), "exif:Orientation", "6");
    image = with(with(image, "comment", "Hello"), "density", "300x150");
    image = as_file(image, "jpg", true); /* which turns it */
    const struct pxl_subject subject = {image, "a.jpg", .file_size = 1234};
    expect(&subject, "%m %wx%h %z %[colorspace] %[channels] %C %c %[opaque] %[profiles]",
           "JPEG 64x96 8 sRGB srgb  3.0 JPEG Hello True exif");
    expect(&subject, "%x %y %U %[orientation] %[EXIF:make]", "150 300 PixelsPerInch TopLeft A.B");
    expect(&subject, "%[EXIF:*]", "exif:Make=A.B\nexif:Orientation=1\n");

    struct pxl_text text = {0};
    expect_ok(pxl_identify(&subject, &text, &err));
    expect_text(&text, "a.jpg JPEG 64x96 64x96+0+0 8-bit sRGB 1234B 0.000u 0:00.000\n");
    assert_int_equal(pxl_expand_escapes(&subject, "%[mean]", &text, NULL), PIXCL_ERR_FORMAT);
    assert_int_equal(pxl_identify_verbosely(&subject, &text, NULL), PIXCL_ERR_FORMAT);
    free(text.chars);
    pixcl_image_release(image);
}

static double number_of(const pixcl_image *image, const char *format)
{
    struct pxl_text text = {0};
    expect_ok(
        pxl_expand_escapes(&(struct pxl_subject){image, .precision = 15}, format, &text, &err));
    const double number = strtod(text.chars, NULL);
    free(text.chars);
    return number;
}

static void statistics_match_reference(void **state)
{
    (void)state;
    const struct picture in = random_picture(131, 67, false, 2);
    const int count = in.width * in.height;
    double want[4] = {0};
    for (int c = 0; c < 3; c++) {
        double mean = 0, powers[5] = {0};
        for (int i = 0; i < count; i++)
            mean += in.pixels[i][c] / count;
        for (int i = 0; i < count; i++)
            for (int p = 2; p <= 4; p++)
                powers[p] += pow(in.pixels[i][c] - mean, p);
        const double deviation = sqrt(powers[2] / (count - 1));
        want[0] += 65535 * mean / 3;
        want[1] += 65535 * deviation / 3;
        want[2] += powers[3] / count / pow(deviation, 3) / 3;
        want[3] += (powers[4] / count / pow(deviation, 4) - 3) / 3;
    }
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        int first = 0;
        while (in.pixels[first][0] != in.pixels[i][0] || in.pixels[first][1] != in.pixels[i][1] ||
               in.pixels[first][2] != in.pixels[i][2])
            first++;
        distinct += first == i;
    }
    static const char *const formats[] = {"%[mean]", "%[standard-deviation]", "%[skewness]",
                                          "%[kurtosis]"};
    pixcl_image *image = image_of(test_context(0), &in, PIXCL_U8);
    for (int i = 0; i < COUNT(formats); i++)
        assert_true(fabs(number_of(image, formats[i]) - want[i]) < 1e-6 * fmax(1, want[i]));
    assert_int_equal(number_of(image, "%k"), distinct);
    expect(&(struct pxl_subject){image}, "%[type] %[bit-depth] %[min] %[max]",
           "TrueColor 8 0 65535");
    pixcl_image_release(image);
}

static void lists_pixels_and_colors(void **state)
{
    (void)state;
    pixcl_image *image = wrapped(four, 2, 2, PIXCL_RGBA | PIXCL_U8);
    struct pxl_text text = {0};
    expect_ok(pxl_list_pixels(&(struct pxl_subject){image}, 0, &text, &err));
    expect_text(&text, "# ImageMagick pixel enumeration: 2,2,0,255,srgba\n"
                       "0,0: (255,0,0,255)  #FF0000FF  red\n"
                       "1,0: (10,20,200,51)  #0A14C833  srgba(10,20,200,0.2)\n"
                       "0,1: (0,0,0,0)  #00000000  none\n"
                       "1,1: (255,0,0,255)  #FF0000FF  red\n");
    expect_ok(pxl_list_colors(&(struct pxl_subject){image}, 0, &text, &err));
    expect_text(&text, "             1: (0,0,0,0) #00000000 none\n"
                       "             1: (10,20,200,51) #0A14C833 srgba(10,20,200,0.2)\n"
                       "             2: (255,0,0,255) #FF0000FF red\n");
    expect(&(struct pxl_subject){image}, "%k %[type] %[opaque] %A", "3 PaletteAlpha False Blend");
    pixcl_image_release(image);

    static const uint8_t spot[12] = {[1] = 5, [5] = 255, [6] = 255};
    static char fuzz[] = "fuzz\0"
                         "10%";
    image = wrapped(spot, 4, 3, PIXCL_GRAY | PIXCL_U8);
    expect(&(struct pxl_subject){image}, "%@", "2x2+1+0");
    expect(&(struct pxl_subject){image, .properties = {(uint8_t *)fuzz, sizeof fuzz}},
           "%@ %[bounding-box]", "2x1+1+1 1,1 3,2");
    pixcl_image_release(image);

    image = wrapped(&(uint16_t){0x4000}, 1, 1, PIXCL_GRAY | PIXCL_U16);
    expect_ok(pxl_list_pixels(&(struct pxl_subject){image}, 0, &text, &err));
    expect_text(&text, "# ImageMagick pixel enumeration: 1,1,0,65535,gray\n"
                       "0,0: (16384)  #400040004000  gray(25.0004%)\n");
    expect_ok(pxl_list_pixels(&(struct pxl_subject){image}, 8, &text, &err));
    expect_text(&text,
                "# ImageMagick pixel enumeration: 1,1,0,255,gray\n0,0: (64)  #404040  gray(64)\n");
    pixcl_image_release(image);
}

static void describes_verbosely(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "Image:\n  Filename: a.tif\n  Format: TIFF (Tagged Image File Format)\n",
        "  Geometry: 4x1+0+0\n",
        "  Depth: 8-bit\n  Channels: 4.0\n  Channel depth:\n    Red: 8-bit\n",
        "    Alpha: 4-bit\n",
        "    Red:\n      min: 0  (0)\n      max: 255 (1)\n      mean: 130 (0.509804)\n",
        "  Alpha: none   #00000000\n  Colors: 3\n  Histogram:\n",
        "  Orientation: TopLeft\n  Profiles:\n    Profile-exif: ",
        "    exif:Artist: Ann\n",
        "    tiff:photometric: RGB\n",
        "  Number pixels: 4\n"};
    pixcl_image *image = wrapped(four, 4, 1, PIXCL_RGBA | PIXCL_U8);
    image = as_file(with(image, "exif:Artist", "Ann"), "tif", false);
    struct pxl_text text = {0};
    expect_ok(pxl_identify_verbosely(&(struct pxl_subject){image, "a.tif"}, &text, &err));
    const char *rest = text.chars;
    for (int i = 0; i < COUNT(parts); i++)
        if (!rest || !(rest = strstr(rest, parts[i])))
            fail_msg("'%s' is not in its place in:\n%s", parts[i], text.chars);
    free(text.chars);
    pixcl_image_release(image);
}

static void signs_the_samples_as_floats(void **state)
{
    (void)state;
    /* FIPS 180's example of two blocks */
    static const char message[] = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
    struct pxl_sha256 hash;
    char digits[PXL_SHA256_DIGITS + 1];
    pxl_sha256_start(&hash);
    pxl_sha256_add(&hash, message, strlen(message));
    pxl_sha256_finish(&hash, digits);
    assert_string_equal(digits, "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");

    pxl_sha256_start(&hash);
    for (size_t i = 0; i < sizeof four; i++)
        pxl_sha256_add(&hash, &(float){(float)(four[i] / 255.0)}, sizeof(float));
    pxl_sha256_finish(&hash, digits);
    pixcl_image *image = wrapped(four, 2, 2, PIXCL_RGBA | PIXCL_U8);
    expect(&(struct pxl_subject){image}, "%#", digits);
    pixcl_image_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_the_grammar),
                                       cmocka_unit_test(reads_tags_without_decoding),
                                       cmocka_unit_test(statistics_match_reference),
                                       cmocka_unit_test(lists_pixels_and_colors),
                                       cmocka_unit_test(describes_verbosely),
                                       cmocka_unit_test(signs_the_samples_as_floats)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
