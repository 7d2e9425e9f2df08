/* Writing HEIC, through libheif and whichever HEVC encoder it has. */
#include <stdlib.h>

#include "base/text.h"
#include "codecs/heif/heif.h"
#include "codecs/heif/library.h"
#include "codecs/heif/mend.h"
#include "codecs/heif/settings.h"
#include "codecs/whole/write.h"

#define FUNCTIONS(X)                       \
    X(heif_init)                           \
    X(heif_context_alloc)                  \
    X(heif_context_free)                   \
    X(heif_context_get_encoder_for_format) \
    X(heif_context_encode_image)           \
    X(heif_context_add_exif_metadata)      \
    X(heif_context_add_XMP_metadata)       \
    X(heif_context_write)                  \
    X(heif_encoder_release)                \
    X(heif_encoder_set_lossy_quality)      \
    X(heif_encoder_set_lossless)           \
    X(heif_encoder_set_parameter)          \
    X(heif_encoding_options_alloc)         \
    X(heif_encoding_options_free)          \
    X(heif_image_create)                   \
    X(heif_image_add_plane)                \
    X(heif_image_get_plane)                \
    X(heif_image_set_raw_color_profile)    \
    X(heif_image_set_nclx_color_profile)   \
    X(heif_image_release)                  \
    X(heif_image_handle_release)
PXL_LIBRARY(lib, PXL_FILE_HEIF, PXL_HEIF_PACKAGE, FUNCTIONS);

#define CHECK(call) TRY(pxl_heif_status(call, "cannot encode", err))

struct book {
    struct pxl_whole_book whole;
    struct heif_context *context;
    struct heif_encoder *encoder;
    struct heif_encoding_options *options;
    pixcl_error error; /* of the output */
};

struct page {
    struct pxl_heif_coding coding;
    struct heif_color_profile_nclx nclx;
    struct heif_image *image;
    struct heif_image_handle *handle;
};

static pixcl_status make_image(struct page *page, const struct pxl_pixels *pixels, pixcl_error *err)
{
    static const enum heif_channel gray[] = {heif_channel_Y, heif_channel_Alpha};
    static const enum heif_channel rgb[] = {heif_channel_R, heif_channel_G, heif_channel_B,
                                            heif_channel_Alpha};
    const struct pxl_heif_coding *coding = &page->coding;
    const int width = pixels->rect.x1, height = pixels->rect.y1;
    const bool is_gray = pixels->layout.channels < 3;
    CHECK(lib.heif_image_create(width, height,
                                is_gray ? heif_colorspace_monochrome : heif_colorspace_RGB,
                                is_gray ? heif_chroma_monochrome : heif_chroma_444, &page->image));
    for (int c = 0; c < pixels->layout.channels; c++) {
        const enum heif_channel channel = is_gray ? gray[c] : rgb[c];
        int stride;
        CHECK(lib.heif_image_add_plane(page->image, channel, width, height, coding->bits));
        uint8_t *plane = lib.heif_image_get_plane(page->image, channel, &stride);
        pxl_fill_plane(plane, (size_t)stride, coding->bits, pixels, c);
    }
    page->nclx = (struct heif_color_profile_nclx){1, coding->points.primaries,
                                                  coding->points.transfer, coding->matrix, true};
    CHECK(lib.heif_image_set_nclx_color_profile(page->image, &page->nclx));
    if (coding->icc.size)
        CHECK(lib.heif_image_set_raw_color_profile(page->image, "prof", coding->icc.bytes,
                                                   coding->icc.size));
    return PIXCL_OK;
}

static pixcl_status set_up(struct heif_encoder *encoder, const struct pxl_heif_coding *coding,
                           int threads, pixcl_error *err)
{
    /* The usual speed is libheif's usual preset. */
    static const char *const presets[] = {"placebo",  "placebo",  "veryslow", "veryslow",
                                          "slower",   "slower",   "slow",     "medium",
                                          "veryfast", "ultrafast"};
    char number[16];
    CHECK(lib.heif_encoder_set_lossy_quality(encoder, coding->quality));
    CHECK(lib.heif_encoder_set_lossless(encoder, coding->is_lossless));
    pxl_format(number, sizeof number, "%d", coding->chroma);
    CHECK(lib.heif_encoder_set_parameter(encoder, "chroma", number));
    /* These are x265's, and another encoder may refuse them. */
    pxl_format(number, sizeof number, "%d", threads);
    lib.heif_encoder_set_parameter(encoder, "x265:pools", number);
    lib.heif_encoder_set_parameter(encoder, "preset", presets[coding->speed]);
    return PIXCL_OK;
}

static pixcl_status encode_page(struct book *book, struct page *page, const struct pxl_tags *tags,
                                pixcl_error *err)
{
    book->options->output_nclx_profile = &page->nclx;
    book->options->macOS_compatibility_workaround_no_nclx_profile = false;
    book->options->save_two_colr_boxes_when_ICC_and_nclx_available = true;
    book->options->image_orientation = (enum heif_orientation)PXL_MAX(tags->pending, PXL_UPRIGHT);
    CHECK(lib.heif_context_encode_image(book->context, page->image, book->encoder, book->options,
                                        &page->handle));
    if (tags->exif.size)
        CHECK(lib.heif_context_add_exif_metadata(book->context, page->handle, tags->exif.bytes,
                                                 (int)tags->exif.size));
    if (tags->xmp.size)
        CHECK(lib.heif_context_add_XMP_metadata(book->context, page->handle, tags->xmp.bytes,
                                                (int)tags->xmp.size));
    return PIXCL_OK;
}

static pixcl_status take(struct pxl_whole_book *whole, const struct pxl_encoding *encoding,
                         const struct pxl_pixels *pixels, pixcl_error *err)
{
    struct book *book = (struct book *)whole;
    struct page page = {pxl_heif_coding(encoding, pixels->layout)};
    TRY(set_up(book->encoder, &page.coding, encoding->threads, err));
    pixcl_status status = make_image(&page, pixels, err);
    if (status == PIXCL_OK)
        status = encode_page(book, &page, encoding->tags, err);
    if (page.handle)
        lib.heif_image_handle_release(page.handle);
    if (page.image)
        lib.heif_image_release(page.image);
    return status;
}

static struct heif_error write_bytes(struct heif_context *context, const void *bytes, size_t size,
                                     void *user)
{
    (void)context;
    struct book *book = user;
    pxl_heif_write_mended(book->whole.output, bytes, size, &book->error);
    return (struct heif_error){.message = ""};
}

static pixcl_status finish(struct pxl_book *base, pixcl_error *err)
{
    struct book *book = (struct book *)base;
    CHECK(lib.heif_context_write(book->context, &(struct heif_writer){1, write_bytes}, book));
    return pxl_error_copy(err, &book->error);
}

static void close_book(struct pxl_book *base)
{
    struct book *book = (struct book *)base;
    if (book->options)
        lib.heif_encoding_options_free(book->options);
    if (book->encoder)
        lib.heif_encoder_release(book->encoder);
    if (book->context)
        lib.heif_context_free(book->context);
    free(book);
}

pixcl_status pxl_open_heic_book(struct pxl_output *output, struct pxl_book **out, pixcl_error *err)
{
    TRY(pxl_library_load(&lib_library, err));
    lib.heif_init(NULL);
    struct book *book = malloc(sizeof *book);
    if (!book)
        return pxl_out_of_memory(err);
    *book = (struct book){{{pxl_add_whole, finish, close_book}, output, take},
                          lib.heif_context_alloc(),
                          .options = lib.heif_encoding_options_alloc()};
    *out = &book->whole.book;
    if (!book->context || !book->options)
        return pxl_out_of_memory(err);
    if (lib.heif_context_get_encoder_for_format(book->context, heif_compression_HEVC,
                                                &book->encoder)
            .code)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "this needs the package libheif-plugin-x265; install it");
    return PIXCL_OK;
}

pixcl_status pxl_encode_heic(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    return pxl_encode_whole(pxl_open_heic_book, encoding, encoder, err);
}
