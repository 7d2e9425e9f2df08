/* What the command reaches only with gigabytes or with inks: the encoders, called directly. */
#include <math.h>

#include "codecs/jpeg/jpeg.h"
#include "codecs/tags/exif.h"
#include "codecs/tiff/write.h"
#include "engine/image.h"
#include "support/support.h"

enum { WIDTH = 37, HEIGHT = 22, PAGES = 3 };

/* EXIF with one entry, an exposure of 1/50 s, in the camera's directory. */
static uint8_t exif[] = "II*\0\x08\0\0\0"
                        "\1\0\x69\x87\4\0\1\0\0\0\x1a\0\0\0\0\0\0\0"
                        "\1\0\x9a\x82\5\0\1\0\0\0\x2c\0\0\0\0\0\0\0"
                        "\1\0\0\0\x32\0\0";

static uint8_t sample_of(int page, int x, int y, int c)
{
    return (uint8_t)(10 * page + (c % 2 ? 3 * x : 4 * y) + 20 * c);
}

static void write_page(struct pxl_encoder *encoder, int page, int channels)
{
    uint8_t row[4 * WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int i = 0; i < channels * WIDTH; i++)
            row[i] = sample_of(page, i / channels, y, i % channels);
        expect_ok(encoder->writer.write(&encoder->writer, row, 0, 1, &err));
    }
    encoder->close(encoder);
}

static pixcl_image *read_page(const struct pxl_output *file, int index,
                              uint8_t rgb[HEIGHT][WIDTH][3])
{
    pixcl_image *whole, *page;
    expect_ok(pixcl_image_decode(test_context(0), file->bytes, file->length, &whole, &err));
    expect_ok(pixcl_image_page(whole, index, &page, &err));
    expect_ok(pixcl_image_read(page, rgb, 0, PIXCL_RGB | PIXCL_U8, &err));
    pixcl_image_release(whole);
    return page;
}

static void expect_page(const struct pxl_output *file, int index)
{
    uint8_t rgb[HEIGHT][WIDTH][3];
    pixcl_image *page = read_page(file, index, rgb);
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < 3 * WIDTH; i++)
            assert_int_equal(rgb[y][i / 3][i % 3], sample_of(index, i / 3, y, i % 3));
    const struct pxl_tags *tags = pxl_tags_of(&page->picture);
    assert_true(tags->x_dpi == 100 + index);
    struct pxl_exif parsed = {0};
    expect_ok(pxl_exif_parse(&parsed, tags->exif, &err));
    assert_true(pxl_exif_number(&parsed, PXL_EXIF_CAMERA, EXIFTAG_EXPOSURETIME, 0) == 1.0 / 50);
    pxl_arena_free(&parsed.arena);
    pixcl_image_release(page);
}

static void a_tiff_that_grows_too_large_becomes_big(void **state)
{
    (void)state;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        struct pxl_output file = PXL_OUTPUT_TO_MEMORY;
        struct pxl_tiff_chain chain = {&file, 4, .is_book = true};
        const struct pxl_tiff_settings settings = {
            .strip_rows = 11, .byte_order = big_endian ? TIFF_BIGENDIAN : TIFF_LITTLEENDIAN};
        for (int page = 0; page < PAGES; page++) {
            const struct pxl_tags tags = {
                .exif = {exif, sizeof exif}, .x_dpi = 100 + page, .y_dpi = 72};
            const struct pxl_encoding encoding = {
                &file, WIDTH, HEIGHT, {PXL_U8, 3}, .tags = &tags, .settings = &settings};
            struct pxl_encoder *encoder;
            if (page == PAGES - 1)
                expect_ok(pxl_tiff_chain_prepare(&chain, 5e9, &err));
            expect_ok(pxl_tiff_write_page(&chain, &encoding, &encoder, &err));
            write_page(encoder, page, 3);
            assert_int_equal(file.bytes[2 + big_endian],
                             page == PAGES - 1 ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
        }
        for (int page = 0; page < PAGES; page++)
            expect_page(&file, page);
        pxl_output_close(&file);
    }
}

static void expect_inks(pxl_encode_fn *encode, const void *settings, double tolerance)
{
    struct pxl_output file = PXL_OUTPUT_TO_MEMORY;
    const struct pxl_encoding encoding = {&file,
                                          WIDTH,
                                          HEIGHT,
                                          {PXL_U8, 4},
                                          .inks = true,
                                          .tags = &(struct pxl_tags){.x_dpi = 0},
                                          .settings = settings};
    struct pxl_encoder *encoder;
    expect_ok(encode(&encoding, &encoder, &err));
    write_page(encoder, 0, 4);
    uint8_t rgb[HEIGHT][WIDTH][3];
    pixcl_image_release(read_page(&file, 0, rgb));
    for (int y = 0; y < HEIGHT; y++) {
        for (int i = 0; i < 3 * WIDTH; i++) {
            const int x = i / 3;
            const double want =
                (255 - sample_of(0, x, y, i % 3)) * (1 - sample_of(0, x, y, 3) / 255.0);
            assert_true(fabs(rgb[y][x][i % 3] - want) <= tolerance);
        }
    }
    pxl_output_close(&file);
}

static void inks_are_written_as_inks(void **state)
{
    (void)state;
    expect_inks(pxl_encode_tiff, &(struct pxl_tiff_settings){.compress = PXL_COMPRESS_LZW}, 1);
    expect_inks(pxl_encode_tiff, &(struct pxl_tiff_settings){95, .compress = PXL_COMPRESS_JPEG}, 3);
    expect_inks(pxl_encode_jpeg, &(struct pxl_jpeg_settings){95}, 4);
    expect_inks(pxl_encode_jpeg, &(struct pxl_jpeg_settings){85, .interlace = true}, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_tiff_that_grows_too_large_becomes_big),
                                       cmocka_unit_test(inks_are_written_as_inks)};
    return cmocka_run_group_tests(tests, NULL, support_teardown);
}
