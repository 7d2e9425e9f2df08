/* Writing AVIF. A quality means what it does in libheif, and so in ImageMagick and libvips. */
#include <math.h>
#include <stdlib.h>

#include "base/library.h"
#include "codecs/avif/avif.h"
#include "codecs/avif/track.h"
#include "codecs/heif/settings.h"
#include "codecs/heif/view.h"
#include "codecs/whole/write.h"

#define FUNCTIONS(X)                     \
    X(avifEncoderCreate)                 \
    X(avifEncoderDestroy)                \
    X(avifEncoderSetCodecSpecificOption) \
    X(avifEncoderAddImage)               \
    X(avifEncoderFinish)                 \
    X(avifCodecName)                     \
    X(avifImageCreate)                   \
    X(avifImageDestroy)                  \
    X(avifImageAllocatePlanes)           \
    X(avifImageSetProfileICC)            \
    X(avifImageSetMetadataExif)          \
    X(avifImageSetMetadataXMP)           \
    X(avifImageRGBToYUV)                 \
    X(avifRGBImageSetDefaults)           \
    X(avifRWDataFree)                    \
    X(avifResultToString)
PXL_LIBRARY(lib, PXL_FILE_AVIF, PXL_AVIF_PACKAGE, FUNCTIONS);

enum { TICKS_A_SECOND = 90000 }; /* video's, which holds the usual rates exactly */

struct book {
    struct pxl_whole_book whole;
    avifEncoder *encoder;
    avifImage *image; /* for each frame in turn */
    uint64_t ticks;
    int plays;
};

static pixcl_status check(const struct book *book, avifResult result, pixcl_error *err)
{
    if (result == AVIF_RESULT_OK)
        return PIXCL_OK;
    if (result == AVIF_RESULT_OUT_OF_MEMORY)
        return pxl_out_of_memory(err);
    return pxl_fail(err, PIXCL_ERR_FORMAT, "cannot encode: %s. %s", lib.avifResultToString(result),
                    book->encoder->diag.error);
}

static void set_up(avifEncoder *encoder, const struct pxl_heif_coding *coding, int threads)
{
    const int level = ((100 - coding->quality) * AVIF_QUANTIZER_WORST_QUALITY + 50) / 100;
    const int quantizer = coding->is_lossless ? AVIF_QUANTIZER_LOSSLESS : PXL_MAX(level, 1);
    encoder->minQuantizer = encoder->maxQuantizer = quantizer;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = quantizer;
    encoder->speed = coding->speed;
    encoder->timescale = TICKS_A_SECOND;
    encoder->maxThreads = PXL_MAX(threads, 2); /* with one, libaom gives other bytes */
    const char *codec = lib.avifCodecName(AVIF_CODEC_CHOICE_AUTO, AVIF_CODEC_FLAG_CAN_ENCODE);
    if (coding->is_lossless || !codec || strcmp(codec, "aom") != 0)
        return;
    /* libaom does better when it is given a level to aim at, and may vary the quantizer. */
    char text[8];
    pxl_format(text, sizeof text, "%d", quantizer);
    encoder->minQuantizer = encoder->minQuantizerAlpha = AVIF_QUANTIZER_BEST_QUALITY;
    encoder->maxQuantizer = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_WORST_QUALITY;
    lib.avifEncoderSetCodecSpecificOption(encoder, "end-usage", "q");
    lib.avifEncoderSetCodecSpecificOption(encoder, "cq-level", text);
    lib.avifEncoderSetCodecSpecificOption(encoder, "tune", "ssim");
}

/* What the setters return depends on the version, so the sizes tell whether they failed. */
static pixcl_status put_tags(avifImage *image, struct pxl_blob icc, const struct pxl_tags *tags,
                             pixcl_error *err)
{
    lib.avifImageSetProfileICC(image, icc.bytes, icc.size);
    lib.avifImageSetMetadataXMP(image, tags->xmp.bytes, tags->xmp.size);
    if (tags->exif.size)
        lib.avifImageSetMetadataExif(image, tags->exif.bytes, tags->exif.size);
    const struct pxl_heif_turn turn = pxl_heif_turn_for(tags->pending);
    image->irot = (avifImageRotation){turn.quarters};
    image->imir = (avifImageMirror){1};
    image->transformFlags =
        (turn.quarters ? AVIF_TRANSFORM_IROT : 0) | (turn.mirrors ? AVIF_TRANSFORM_IMIR : 0);
    const bool are_set = image->icc.size == icc.size && image->xmp.size == tags->xmp.size &&
                         image->exif.size == tags->exif.size;
    return are_set ? PIXCL_OK : pxl_out_of_memory(err);
}

static pixcl_status start(struct book *book, const struct pxl_encoding *encoding,
                          struct pxl_layout layout, pixcl_error *err)
{
    const struct pxl_heif_coding coding = pxl_heif_coding(encoding, layout);
    const avifPixelFormat format = layout.channels < 3    ? AVIF_PIXEL_FORMAT_YUV400
                                   : coding.chroma == 444 ? AVIF_PIXEL_FORMAT_YUV444
                                   : coding.chroma == 422 ? AVIF_PIXEL_FORMAT_YUV422
                                                          : AVIF_PIXEL_FORMAT_YUV420;
    book->image = lib.avifImageCreate((uint32_t)encoding->width, (uint32_t)encoding->height,
                                      (uint32_t)coding.bits, format);
    if (!book->image)
        return pxl_out_of_memory(err);
    book->image->colorPrimaries = (avifColorPrimaries)coding.points.primaries;
    book->image->transferCharacteristics = (avifTransferCharacteristics)coding.points.transfer;
    book->image->matrixCoefficients = (avifMatrixCoefficients)coding.matrix;
    book->plays = encoding->tags->timing.plays;
    set_up(book->encoder, &coding, encoding->threads);
    return put_tags(book->image, coding.icc, encoding->tags, err);
}

static avifResult fill_gray(avifImage *image, const struct pxl_pixels *pixels)
{
    const bool has_alpha = pixels->layout.channels == 2;
    const avifResult result =
        lib.avifImageAllocatePlanes(image, has_alpha ? AVIF_PLANES_ALL : AVIF_PLANES_YUV);
    if (result != AVIF_RESULT_OK)
        return result;
    pxl_fill_plane(image->yuvPlanes[0], image->yuvRowBytes[0], (int)image->depth, pixels, 0);
    if (has_alpha)
        pxl_fill_plane(image->alphaPlane, image->alphaRowBytes, (int)image->depth, pixels, 1);
    return AVIF_RESULT_OK;
}

static avifResult fill_colors(avifImage *image, const struct pxl_pixels *pixels)
{
    avifRGBImage rgb;
    lib.avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = 8 * pixels->layout.sample;
    rgb.format = pixels->layout.channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.avoidLibYUV = true; /* whose rounding is coarser, and depends on the processor */
    rgb.pixels = pixels->data;
    rgb.rowBytes = (uint32_t)pixels->stride;
    return lib.avifImageRGBToYUV(image, &rgb);
}

static pixcl_status take(struct pxl_whole_book *whole, const struct pxl_encoding *encoding,
                         const struct pxl_pixels *pixels, pixcl_error *err)
{
    struct book *book = (struct book *)whole;
    TRY(whole->count ? PIXCL_OK : start(book, encoding, pixels->layout, err));
    TRY(check(book, (pixels->layout.channels < 3 ? fill_gray : fill_colors)(book->image, pixels),
              err));
    const double exact = round(encoding->tags->timing.delay * TICKS_A_SECOND);
    const uint64_t ticks = (uint64_t)PXL_CLAMP(exact, 1, UINT32_MAX);
    book->ticks += ticks;
    const avifAddImageFlags flags = whole->animates ? 0 : AVIF_ADD_IMAGE_FLAG_SINGLE;
    return check(book, lib.avifEncoderAddImage(book->encoder, book->image, ticks, flags), err);
}

static pixcl_status finish(struct pxl_book *base, pixcl_error *err)
{
    struct book *book = (struct book *)base;
    avifRWData file = AVIF_DATA_EMPTY;
    struct pxl_text tail = {0};
#if AVIF_VERSION_MAJOR > 0
    book->encoder->repetitionCount = book->plays - 1;
#endif
    pixcl_status status = check(book, lib.avifEncoderFinish(book->encoder, &file), err);
    if (AVIF_VERSION_MAJOR == 0 && status == PIXCL_OK && book->plays)
        pxl_set_plays((struct pxl_blob){file.data, file.size}, book->ticks, book->plays, &tail);
    if (status == PIXCL_OK)
        status = tail.failed ? pxl_out_of_memory(err)
                             : pxl_output_write(book->whole.output, file.data, file.size, err);
    if (status == PIXCL_OK && tail.length)
        status = pxl_output_write(book->whole.output, tail.chars, tail.length, err);
    lib.avifRWDataFree(&file);
    free(tail.chars);
    return status;
}

static void close_book(struct pxl_book *base)
{
    struct book *book = (struct book *)base;
    if (book->encoder)
        lib.avifEncoderDestroy(book->encoder);
    if (book->image)
        lib.avifImageDestroy(book->image);
    free(book);
}

pixcl_status pxl_open_avif_book(struct pxl_output *output, struct pxl_book **out, pixcl_error *err)
{
    TRY(pxl_library_load(&lib_library, err));
    struct book *book = malloc(sizeof *book);
    if (!book)
        return pxl_out_of_memory(err);
    *book = (struct book){{{pxl_add_whole, finish, close_book}, output, take, .animates = true},
                          lib.avifEncoderCreate()};
    *out = &book->whole.book;
    return book->encoder ? PIXCL_OK : pxl_out_of_memory(err);
}

pixcl_status pxl_encode_avif(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    return pxl_encode_whole(pxl_open_avif_book, encoding, encoder, err);
}
