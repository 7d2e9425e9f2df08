/* Files in every format, with their tags and profiles. Whatever decodes is thumbnailed and encoded
 * again, and the lossless formats must give its pixels back. */
#include <libdeflate.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "pixcl.h"

enum { MOST_PIXELS = 1 << 15, MOST_PAGES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static pixcl_context *context;

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* Gives a PNG's chunks the right CRCs, so that changes reach the code behind those. */
static void mend_checksums(uint8_t *file, size_t size)
{
    for (size_t at = 8; at + 12 <= size && memcmp(file, "\x89PNG", 4) == 0;) {
        const size_t length = pxl_get_be32(file + at);
        if (length > size - at - 12)
            return;
        pxl_put_be32(file + at + 8 + length, libdeflate_crc32(0, file + at + 4, length + 4));
        at += length + 12;
    }
}

static bool read_pixels(pixcl_image *image, uint16_t *pixels)
{
    return pixcl_image_read(image, pixels, 0, PIXCL_RGBA | PIXCL_U16, NULL) == PIXCL_OK;
}

static void check_round_trip(pixcl_image *image, const char *format, const uint16_t *pixels)
{
    static uint16_t again[4 * MOST_PIXELS];
    void *bytes;
    size_t size;
    pixcl_image *copy;
    /* Without a depth, a TIFF of one bit would stay so, and lose the greys that it has gained. */
    const pixcl_arg depth = PIXCL_NUMBER("depth", pixcl_image_format(image) & PIXCL_U16 ? 16 : 8);
    const bool is_exact_tiff = pixels && strcmp(format, "tif") == 0;
    require(pixcl_image_encode(image, format, &depth, is_exact_tiff, &bytes, &size, NULL) ==
            PIXCL_OK);
    require(pixcl_image_decode(context, bytes, size, &copy, NULL) == PIXCL_OK);
    require(read_pixels(copy, again));
    const size_t count = (size_t)pixcl_image_width(image) * (size_t)pixcl_image_height(image);
    require(!pixels || memcmp(pixels, again, count * 4 * sizeof *pixels) == 0);
    pixcl_image_release(copy);
    pixcl_free(bytes);
}

/* Its tags must survive being written out as JSON, and then in any format. */
static void check_tags(pixcl_image *image, size_t choice)
{
    static const char *const formats[] = {"jpg", "png", "webp", "tif"};
    char *json;
    pixcl_image *copy;
    require(pixcl_image_properties(image, &json, NULL) == PIXCL_OK);
    require(pixcl_image_with_properties(image, json, &copy, NULL) == PIXCL_OK);
    check_round_trip(copy, formats[choice % 4], NULL);
    pixcl_image_release(copy);
    pixcl_free(json);
}

static void exercise(pixcl_image *image, size_t choice)
{
    static const char *const lossless[] = {"png", "tif", "pam"};
    static const char *const steps[][2] = {{"thumbnail", "13x13"}, {"crop", "13x13+0+0"}};
    static uint16_t pixels[4 * MOST_PIXELS];
    if (!read_pixels(image, pixels))
        return;
    check_round_trip(image, lossless[choice % 3], NULL);

    const char *const *step = steps[choice / 12 % 2];
    pixcl_image *small, *kept;
    if (pixcl_apply(image, step[0], &(pixcl_arg)PIXCL_TEXT("geometry", step[1]), 1, &small, NULL))
        return;
    check_tags(small, choice);
    const pixcl_format format = pixcl_image_format(small);
    const bool is_exact = step == steps[0] && !(format & PIXCL_F32);
    if (is_exact && pixcl_image_keep(small, format, &kept, NULL) == PIXCL_OK) {
        require(read_pixels(kept, pixels));
        check_round_trip(kept, lossless[choice % 3], pixels);
        pixcl_image_release(kept);
    }
    pixcl_image_release(small);
}

static void exercise_pages(pixcl_image *image, size_t choice)
{
    for (int i = 0; i < PXL_MIN(pixcl_image_page_count(image), MOST_PAGES); i++) {
        pixcl_image *page;
        if (pixcl_image_page(image, i, &page, NULL) == PIXCL_OK)
            exercise(page, choice);
        pixcl_image_release(page);
    }
}

/* The bytes may also be a description of properties. */
static void exercise_properties(const char *json, size_t choice)
{
    static const float pixels[4] = {0.1f, 0.2f, 0.3f, 1};
    pixcl_image *bare, *image;
    require(pixcl_image_wrap(context, pixels, 1, 1, 0, PIXCL_RGBA | PIXCL_F32, NULL, NULL, &bare,
                             NULL) == PIXCL_OK);
    if (pixcl_image_with_properties(bare, json, &image, NULL) == PIXCL_OK) {
        void *bytes;
        pixcl_image_encode(image, choice % 2 ? "png" : "jpg", NULL, 0, &bytes, &choice, NULL);
        pixcl_free(bytes);
    }
    pixcl_image_release(image);
    pixcl_image_release(bare);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const pixcl_arg options[] = {PIXCL_TEXT("device", "cpu"), PIXCL_NUMBER("threads", 1),
                                 PIXCL_NUMBER("max_pixels", MOST_PIXELS)};
    if (!context)
        require(pixcl_context_new(options, COUNT(options), &context, NULL) == PIXCL_OK);
    uint8_t *file = malloc(size + 1);
    require(file != NULL);
    mend_checksums(memcpy(file, data, size), size);
    pixcl_image *image;
    if (pixcl_image_decode(context, file, size, &image, NULL) == PIXCL_OK)
        exercise_pages(image, size);
    file[size] = '\0';
    if (*file == '{')
        exercise_properties((const char *)file, size);
    pixcl_image_release(image);
    free(file);
    return 0;
}
