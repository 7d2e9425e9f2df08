/* The caller's memory: wrapping, reading, keeping, and working in blocks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/contexts.h"

#define RGBA8 (PIXCL_RGBA | PIXCL_U8)
#define RGBA_FLOAT (PIXCL_RGBA | PIXCL_F32)

#define expect_error(call, status, text)                          \
    do {                                                          \
        pixcl_error err = {0};                                    \
        assert_int_equal(call, status);                           \
        if (!strstr(err.message, text))                           \
            fail_msg("\"%s\" lacks \"%s\"", err.message, (text)); \
    } while (0)

enum { WIDTH = 7, HEIGHT = 3, STRIDE = 16 * WIDTH + 4, MARKER = 0x3c, FORMAT_COUNT = 36 };

static pixcl_format nth_format(int n)
{
    static const pixcl_format layouts[] = {PIXCL_GRAY, PIXCL_GRAY_ALPHA, PIXCL_RGB,
                                           PIXCL_RGBA, PIXCL_BGR,        PIXCL_BGRA};
    static const pixcl_format samples[] = {PIXCL_U8, PIXCL_U16, PIXCL_F32};
    return layouts[n % 6] | samples[n / 6 % 3] | (n < 18 ? 0 : PIXCL_PREMULTIPLIED);
}

static int channels_of(pixcl_format format)
{
    return (int)(format & 0xf);
}

static double full_scale(pixcl_format format)
{
    return format & PIXCL_U8 ? 255 : format & PIXCL_U16 ? 65535 : 1;
}

static double get(const uint8_t *row, pixcl_format format, int index)
{
    if (format & PIXCL_F32)
        return ((const float *)row)[index];
    return (format & PIXCL_U8 ? row[index] : ((const uint16_t *)row)[index]) / full_scale(format);
}

static void put(uint8_t *row, pixcl_format format, int index, double value)
{
    if (format & PIXCL_F32)
        ((float *)row)[index] = (float)value;
    else if (format & PIXCL_U16)
        ((uint16_t *)row)[index] = (uint16_t)lround(65535 * value);
    else
        row[index] = (uint8_t)lround(255 * value);
}

/* What `format` stores for a straight colour. */
static void encode(const double *rgba, pixcl_format format, double *stored)
{
    const int channels = channels_of(format);
    const bool has_alpha = channels % 2 == 0, reversed = (format & 0xff) > PIXCL_RGBA;
    const double weight = has_alpha && (format & PIXCL_PREMULTIPLIED) ? rgba[3] : 1;
    for (int c = 0; c < 3; c++)
        stored[c] = weight * rgba[reversed ? 2 - c : c];
    if (channels < 3)
        stored[0] = weight * (0.212656 * rgba[0] + 0.715158 * rgba[1] + 0.072186 * rgba[2]);
    if (has_alpha)
        stored[channels - 1] = rgba[3];
}

static void decode(const uint8_t *row, pixcl_format format, int x, double *rgba)
{
    const int channels = channels_of(format);
    const bool reversed = (format & 0xff) > PIXCL_RGBA;
    rgba[3] = channels % 2 ? 1 : get(row, format, x * channels + channels - 1);
    for (int c = 0; c < 3; c++) {
        rgba[c] = get(row, format, x * channels + (channels < 3 ? 0 : reversed ? 2 - c : c));
        if (format & PIXCL_PREMULTIPLIED)
            rgba[c] = rgba[3] ? rgba[c] / rgba[3] : 0;
    }
}

static uint8_t *marked_rows(void)
{
    return memset(test_memory(HEIGHT, STRIDE), MARKER, (size_t)HEIGHT * STRIDE);
}

static uint8_t *random_rows(pixcl_format format)
{
    const struct picture picture = random_picture(WIDTH, HEIGHT, true, 3);
    uint8_t *rows = marked_rows();
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double stored[4];
        encode(picture.pixels[i], format, stored);
        for (int c = 0; c < channels_of(format); c++)
            put(rows + i / WIDTH * STRIDE, format, i % WIDTH * channels_of(format) + c, stored[c]);
    }
    return rows;
}

static pixcl_image *wrap(pixcl_context *context, const uint8_t *rows, pixcl_format format)
{
    pixcl_image *image;
    expect_ok(
        pixcl_image_wrap(context, rows, WIDTH, HEIGHT, STRIDE, format, NULL, NULL, &image, &err));
    return image;
}

static uint8_t *read_rows(pixcl_image *image, pixcl_format format)
{
    uint8_t *rows = marked_rows();
    expect_ok(pixcl_image_read(image, rows, STRIDE, format, &err));
    return rows;
}

static void expect_converted(const uint8_t *from, pixcl_format from_format, const uint8_t *to,
                             pixcl_format format)
{
    const int channels = channels_of(format);
    const double tolerance = (format & PIXCL_F32 ? 0 : 0.5 / full_scale(format)) + 1e-6;
    for (int y = 0; y < HEIGHT; y++, from += STRIDE, to += STRIDE) {
        for (int i = 0; i < WIDTH * channels; i++) {
            double rgba[4], want[4];
            decode(from, from_format, i / channels, rgba);
            encode(rgba, format, want);
            if (!(fabs(get(to, format, i) - want[i % channels]) <= tolerance))
                fail_msg("0x%x to 0x%x: sample %d of row %d is %g, not %g", from_format, format, i,
                         y, get(to, format, i), want[i % channels]);
        }
        for (int i = WIDTH * channels * (int)(format >> 8 & 0xf); i < STRIDE; i++)
            assert_int_equal(to[i], MARKER);
    }
}

static pixcl_image *after_steps(pixcl_context *context, pixcl_image *in, const char *steps)
{
    const char *words[32];
    char *line = memcpy(test_memory(strlen(steps) + 1, 1), steps, strlen(steps) + 1);
    const int count = pxl_split_words(line, words, COUNT(words));
    pixcl_image *out;
    expect_ok(pixcl_apply_steps(context, in, words, (size_t)count, NULL, 0, &out, &err));
    return out;
}

static void every_format_reads_as_every_other(void **state)
{
    (void)state;
    for (int i = 0; i < FORMAT_COUNT; i++) {
        const uint8_t *rows = random_rows(nth_format(i));
        pixcl_image *image = wrap(test_context(0), rows, nth_format(i));
        assert_int_equal(pixcl_image_format(image), nth_format(i) & 0xf0f);
        assert_memory_equal(read_rows(image, nth_format(i)), rows, (size_t)HEIGHT * STRIDE);
        for (int k = 0; k < FORMAT_COUNT; k++)
            expect_converted(rows, nth_format(i), read_rows(image, nth_format(k)), nth_format(k));
        pixcl_image_release(image);
    }
}

static void check_keeping(pixcl_context *context, pixcl_format format)
{
    uint8_t *rows = random_rows(RGBA8);
    pixcl_image *image = wrap(context, rows, RGBA8), *kept;
    const uint8_t *direct = read_rows(image, format ? format : RGBA8);
    expect_ok(pixcl_image_keep(image, format, &kept, &err));
    pixcl_image_release(image);
    memset(rows, 0, (size_t)HEIGHT * STRIDE);
    assert_memory_equal(read_rows(kept, format ? format : RGBA8), direct, (size_t)HEIGHT * STRIDE);
    expect_converted(direct, format ? format : RGBA8, read_rows(kept, RGBA_FLOAT), RGBA_FLOAT);
    pixcl_image_release(kept);
}

static void kept_images_hold_their_format(void **state)
{
    (void)state;
    check_keeping(test_context(0), 0);
    for (int i = 0; i < FORMAT_COUNT; i++)
        check_keeping(test_context(0), nth_format(i));
    for (int i = 1; i < test_context_count(); i++)
        check_keeping(test_context(i), PIXCL_BGRA | PIXCL_U8 | PIXCL_PREMULTIPLIED);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void done_is_called_once_after_the_last_use(void **state)
{
    (void)state;
    pixcl_context *context;
    expect_ok(pixcl_context_new(&(pixcl_arg)PIXCL_TEXT("device", "cpu"), 1, &context, &err));
    int calls = 0;
    pixcl_image *image, *kept;
    const uint8_t *rows = random_rows(RGBA8);
    expect_error(pixcl_image_wrap(context, rows, 0, 1, 0, RGBA8, count_call, &calls, &image, &err),
                 PIXCL_ERR_ARGUMENT, "no pixels");
    expect_ok(pixcl_image_wrap(context, rows, WIDTH, HEIGHT, STRIDE, RGBA8, count_call, &calls,
                               &image, &err));
    pixcl_image *derived = after_steps(context, image, "-normalize -blur 0x1");
    pixcl_image_release(image);
    pixcl_context_release(context);
    expect_ok(pixcl_image_keep(derived, 0, &kept, &err));
    assert_int_equal(calls, 0);
    pixcl_image_release(derived);
    assert_int_equal(calls, 1);
    read_rows(kept, RGBA8);
    pixcl_image_release(kept);
    assert_int_equal(calls, 1);
}

static void bad_memory_is_refused(void **state)
{
    (void)state;
    static const struct {
        int offset;
        size_t stride;
        pixcl_format format;
        const char *cause;
    } cases[] = {
        {0, 0, PIXCL_RGBA, "not a pixel format"},
        {0, 0, PIXCL_U8, "not a pixel format"},
        {0, 0, RGBA8 | PIXCL_U16, "not a pixel format"},
        {0, 0, RGBA8 | 0x8000, "not a pixel format"},
        {0, 4 * WIDTH - 1, RGBA8, "stride"},
        {0, (size_t)-STRIDE, RGBA8, "stride"},
        {0, STRIDE + 2, RGBA_FLOAT, "aligned"},
        {1, 0, PIXCL_RGB | PIXCL_U16, "aligned"},
    };
    pixcl_context *context = test_context(0);
    uint8_t *rows = marked_rows();
    pixcl_image *image = wrap(context, random_rows(RGBA8), RGBA8), *out = image;
    for (int i = 0; i < COUNT(cases); i++) {
        uint8_t *at = rows + cases[i].offset;
        expect_error(pixcl_image_wrap(context, at, WIDTH, HEIGHT, cases[i].stride, cases[i].format,
                                      NULL, NULL, &out, &err),
                     PIXCL_ERR_ARGUMENT, cases[i].cause);
        assert_null(out);
        expect_error(pixcl_image_read(image, at, cases[i].stride, cases[i].format, &err),
                     PIXCL_ERR_ARGUMENT, cases[i].cause);
    }
    expect_error(pixcl_image_read(image, NULL, 0, RGBA8, &err), PIXCL_ERR_ARGUMENT, "NULL");
    expect_error(pixcl_image_keep(image, PIXCL_RGB, &out, &err), PIXCL_ERR_ARGUMENT, "format");
    expect_error(pixcl_image_wrap(context, rows, 40000, 40000, 0, RGBA8, NULL, NULL, &out, &err),
                 PIXCL_ERR_LIMIT, "max-pixels");
    assert_int_equal(pixcl_image_wrap(context, rows, -1, -1, 0, RGBA8, NULL, NULL, &out, NULL),
                     PIXCL_ERR_ARGUMENT);
    pixcl_image_release(image);
}

static void bad_steps_are_refused(void **state)
{
    (void)state;
    pixcl_context *context = test_context(0);
    pixcl_image *foreign = wrap(test_context(1), random_rows(RGBA8), RGBA8), *out;
    const char *const words[] = {"a", NULL};
    const pixcl_arg named[] = {PIXCL_IMAGE("a", foreign), PIXCL_IMAGE(NULL, foreign),
                               PIXCL_TEXT("a", "b")};
    expect_error(pixcl_apply_steps(context, foreign, NULL, 0, NULL, 0, &out, &err),
                 PIXCL_ERR_ARGUMENT, "another context");
    expect_error(pixcl_apply_steps(context, NULL, words, 1, &named[0], 1, &out, &err),
                 PIXCL_ERR_ARGUMENT, "another context");
    expect_error(pixcl_apply_steps(context, NULL, words, 1, &named[1], 1, &out, &err),
                 PIXCL_ERR_ARGUMENT, "named image 1");
    expect_error(pixcl_apply_steps(context, NULL, words, 1, &named[2], 1, &out, &err),
                 PIXCL_ERR_ARGUMENT, "named image 1");
    expect_error(pixcl_apply_steps(context, NULL, words, 2, NULL, 0, &out, &err),
                 PIXCL_ERR_ARGUMENT, "word 2 is NULL");
    expect_error(pixcl_apply_steps(context, NULL, NULL, 0, NULL, 0, &out, &err), PIXCL_ERR_ARGUMENT,
                 "no input");
    assert_null(out);
    pixcl_image_release(foreign);
}

static void reading_over_an_input_is_refused(void **state)
{
    (void)state;
    pixcl_context *context = test_context(0);
    uint8_t *rows = random_rows(RGBA8);
    pixcl_image *image = wrap(context, rows, RGBA8);
    pixcl_image *blurred = after_steps(context, image, "-blur 0x1");
    expect_error(pixcl_image_read(blurred, rows, STRIDE, RGBA8, &err), PIXCL_ERR_ARGUMENT,
                 "overlap");
    expect_error(pixcl_image_read(blurred, rows + 4 * WIDTH - 1, STRIDE, RGBA8, &err),
                 PIXCL_ERR_ARGUMENT, "overlap");
    /* Here only the second row would meet the input. */
    expect_error(pixcl_image_read(blurred, rows + STRIDE - 44, 0, RGBA8, &err), PIXCL_ERR_ARGUMENT,
                 "overlap");
    assert_memory_equal(rows, random_rows(RGBA8), (size_t)HEIGHT * STRIDE);

    /* Side by side in one buffer, the rows interleave but do not overlap. */
    expect_ok(pixcl_image_read(blurred, rows + 4 * WIDTH, STRIDE, RGBA8, &err));
    assert_memory_equal(rows + 4 * WIDTH, read_rows(blurred, RGBA8), 4 * WIDTH);
    pixcl_image_release(blurred);
    pixcl_image_release(image);
}

enum { WHOLE_WIDTH = 330, WHOLE_HEIGHT = 250, BLOCK = 97 };

/* The steps on the whole size, given only the rectangle of `pixels` from (x0, y0) up to (x1, y1).
 */
static float *compute_from_part(const uint8_t *pixels, const char *steps, int x0, int y0, int x1,
                                int y1, int *halo)
{
    pixcl_context *context = test_context(0);
    pixcl_image *part, *placed;
    expect_ok(pixcl_image_wrap(context, pixels + 4 * (y0 * WHOLE_WIDTH + x0), x1 - x0, y1 - y0,
                               4 * WHOLE_WIDTH, RGBA8, NULL, NULL, &part, &err));
    const pixcl_arg place[] = {PIXCL_NUMBER("x", x0), PIXCL_NUMBER("y", y0),
                               PIXCL_NUMBER("width", WHOLE_WIDTH),
                               PIXCL_NUMBER("height", WHOLE_HEIGHT)};
    expect_ok(pixcl_apply(part, "place", place, COUNT(place), &placed, &err));
    pixcl_image *result = after_steps(context, placed, steps);
    if (halo)
        expect_ok(pixcl_image_halo(result, placed, halo, &err));
    float *floats = malloc(sizeof(float[WHOLE_HEIGHT][WHOLE_WIDTH][4]));
    expect_ok(pixcl_image_read(result, floats, 0, RGBA_FLOAT, &err));
    pixcl_image_release(result);
    pixcl_image_release(placed);
    pixcl_image_release(part);
    return floats;
}

static void check_blocks(const uint8_t *pixels, const char *steps, int most_halo)
{
    int halo;
    float *whole = compute_from_part(pixels, steps, 0, 0, WHOLE_WIDTH, WHOLE_HEIGHT, &halo);
    assert_in_range(halo, 0, most_halo);
    for (int y0 = 0; y0 < WHOLE_HEIGHT; y0 += BLOCK) {
        for (int x0 = 0; x0 < WHOLE_WIDTH; x0 += BLOCK) {
            const int x1 = PXL_MIN(x0 + BLOCK, WHOLE_WIDTH), y1 = PXL_MIN(y0 + BLOCK, WHOLE_HEIGHT);
            float *block = compute_from_part(pixels, steps, PXL_MAX(x0 - halo, 0),
                                             PXL_MAX(y0 - halo, 0), PXL_MIN(x1 + halo, WHOLE_WIDTH),
                                             PXL_MIN(y1 + halo, WHOLE_HEIGHT), NULL);
            for (int y = y0; y < y1; y++)
                for (int i = 4 * (y * WHOLE_WIDTH + x0); i < 4 * (y * WHOLE_WIDTH + x1); i++)
                    if (block[i] != whole[i])
                        fail_msg("%s: the block at (%d, %d) differs", steps, x0, y0);
            free(block);
        }
    }
    free(whole);
}

static void blocks_with_the_halo_equal_the_whole(void **state)
{
    (void)state;
    uint8_t *pixels = test_memory(WHOLE_HEIGHT, 4 * WHOLE_WIDTH);
    uint64_t seed = 1;
    for (int i = 0; i < 4 * WHOLE_WIDTH * WHOLE_HEIGHT; i++)
        pixels[i] = (uint8_t)(256 * next_random(&seed));
    check_blocks(pixels, "-negate -seed 1 +noise Uniform", 0);
    check_blocks(pixels, "-blur 2x1 -unsharp 3x1", 5);
    check_blocks(pixels, "-blur 0x14", 120); /* its coarse grids add to its reach */
    check_blocks(pixels, "-motion-blur 0x3+30", 20);
    check_blocks(pixels, "-wavelet-denoise 5%", 31);
    check_blocks(pixels, "( +clone -blur 1x1 ) -geometry +9-4 -composite", 10);
}

/* The input's conversion is cancelled, so the steps read what lies before it. */
static void the_halo_sees_through_a_cancelled_conversion(void **state)
{
    (void)state;
    const struct picture picture = random_picture(20, 20, false, 1);
    pixcl_image *input = image_from_steps(test_context(0), &picture, 1, "-colorspace RGB");
    pixcl_image *result = after_steps(test_context(0), input, "-colorspace sRGB -blur 3x2");
    int halo;
    expect_ok(pixcl_image_halo(result, input, &halo, &err));
    assert_int_equal(halo, 3);
    pixcl_image_release(result);
    pixcl_image_release(input);
}

static void some_steps_have_no_halo(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-resize 200%", "size"}, {"-equalize", "whole picture"}, {"-flop", "anywhere"}};
    pixcl_image *input = wrap(test_context(0), random_rows(RGBA8), RGBA8);
    for (int i = 0; i < COUNT(cases); i++) {
        pixcl_image *result = after_steps(test_context(0), input, cases[i][0]);
        int halo;
        expect_error(pixcl_image_halo(result, input, &halo, &err), PIXCL_ERR_ARGUMENT, cases[i][1]);
        pixcl_image_release(result);
    }
    pixcl_image_release(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_as_every_other),
        cmocka_unit_test(kept_images_hold_their_format),
        cmocka_unit_test(done_is_called_once_after_the_last_use),
        cmocka_unit_test(bad_memory_is_refused),
        cmocka_unit_test(bad_steps_are_refused),
        cmocka_unit_test(reading_over_an_input_is_refused),
        cmocka_unit_test(blocks_with_the_halo_equal_the_whole),
        cmocka_unit_test(the_halo_sees_through_a_cancelled_conversion),
        cmocka_unit_test(some_steps_have_no_halo),
    };
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
