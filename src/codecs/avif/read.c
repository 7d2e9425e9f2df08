/* Reading AVIF. */
#include <stdlib.h>

#include "base/bytes.h"
#include "base/cancel.h"
#include "base/library.h"
#include "codecs/avif/avif.h"
#include "codecs/avif/track.h"
#include "codecs/heif/items.h"
#include "codecs/heif/view.h"
#include "codecs/tags/code_points.h"
#include "codecs/whole/read.h"

#define FUNCTIONS(X)                \
    X(avifDecoderCreate)            \
    X(avifDecoderDestroy)           \
    X(avifDecoderSetIO)             \
    X(avifDecoderParse)             \
    X(avifDecoderNextImage)         \
    X(avifDecoderNthImage)          \
    X(avifDecoderNthImageMaxExtent) \
    X(avifDecoderNearestKeyframe)   \
    X(avifRGBImageSetDefaults)      \
    X(avifImageYUVToRGB)            \
    X(avifResultToString)
PXL_LIBRARY(lib, PXL_FILE_AVIF, PXL_AVIF_PACKAGE, FUNCTIONS);

struct file {
    avifIO io;
    const struct pxl_input *input;
    struct pxl_blob buffer;
    pixcl_error error; /* of the input */

    /* libavif reads only the primary picture, so it is told that the one that is wanted is that. */
    struct {
        uint64_t offset, id;
        size_t size;
    } primary;

    avifDecoder *decoder;
    struct pxl_rect stored, shown;
    bool is_premultiplied;
};

static avifResult read_bytes(avifIO *io, uint32_t flags, uint64_t offset, size_t size,
                             avifROData *out)
{
    (void)flags;
    struct file *f = (struct file *)io;
    if (offset > io->sizeHint)
        return AVIF_RESULT_TRUNCATED_DATA;
    size = PXL_MIN(size, io->sizeHint - offset);
    if (size >= f->buffer.size) {
        pxl_blob_clear(&f->buffer);
        f->buffer.bytes = malloc(size + 1);
        if (!f->buffer.bytes)
            return AVIF_RESULT_OUT_OF_MEMORY;
        f->buffer.size = size + 1;
    }
    if (pxl_input_read(f->input, offset, f->buffer.bytes, size, &f->error) != PIXCL_OK)
        return AVIF_RESULT_IO_ERROR;
    if (f->primary.offset >= offset && f->primary.offset + f->primary.size <= offset + size)
        pxl_put_number(f->buffer.bytes + (f->primary.offset - offset), (int)f->primary.size, true,
                       f->primary.id);
    *out = (avifROData){f->buffer.bytes, size};
    return AVIF_RESULT_OK;
}

static pixcl_status check(const struct file *f, avifResult result, pixcl_error *err)
{
    const char *detail = f->decoder->diag.error;
    TRY(pxl_error_copy(err, &f->error));
    if (result == AVIF_RESULT_OK)
        return PIXCL_OK;
    if (result == AVIF_RESULT_OUT_OF_MEMORY)
        return pxl_out_of_memory(err);
    if (result == AVIF_RESULT_TRUNCATED_DATA)
        return pxl_truncated(err);
    if (strstr(detail, "too large"))
        return pxl_fail(err, PIXCL_ERR_LIMIT, "the picture is past libavif's limit: %s", detail);
    return pxl_fail(err, PIXCL_ERR_FORMAT, "bad AVIF: %s",
                    *detail ? detail : lib.avifResultToString(result));
}

static pixcl_status choose_item(struct file *f, const struct pxl_page *page, pixcl_error *err)
{
    struct pxl_heif items = {0};
    const pixcl_status status = pxl_heif_open(&items, f->input, err);
    if (status == PIXCL_OK) {
        f->primary.id = page ? page->offset : items.primary->id;
        f->primary.offset = items.meta_offset + (size_t)(items.primary_id.bytes - items.meta.bytes);
        f->primary.size = items.primary_id.size;
    }
    pxl_heif_free(&items);
    return status;
}

static pixcl_status describe_view(struct file *f, const avifImage *image, struct pxl_header *header,
                                  pixcl_error *err)
{
    const avifCleanApertureBox *c = &image->clap;
    f->stored = pxl_rect_sized((int)image->width, (int)image->height);
    struct pxl_heif_view view = {f->stored};
    if (image->transformFlags & AVIF_TRANSFORM_CLAP)
        TRY(pxl_heif_crop(&view,
                          (const uint32_t[]){c->widthN, c->widthD, c->heightN, c->heightD,
                                             c->horizOffN, c->horizOffD, c->vertOffN, c->vertOffD},
                          err));
    if (image->transformFlags & AVIF_TRANSFORM_IROT)
        pxl_heif_turn(&view, image->irot.angle);
    if (image->transformFlags & AVIF_TRANSFORM_IMIR) /* whose one member has had two names */
        pxl_heif_mirror(&view, *(const uint8_t *)&image->imir);
    f->shown = view.rect;
    return pxl_heif_describe(&view, (double)pxl_rect_area(f->stored), header, err);
}

static pixcl_status describe(struct file *f, struct pxl_header *header, pixcl_error *err)
{
    const avifImage *image = f->decoder->image;
    const bool has_alpha = f->decoder->alphaPresent;
    header->layout =
        (struct pxl_layout){image->depth > 8 ? PXL_U16 : PXL_U8,
                            (image->yuvFormat == AVIF_PIXEL_FORMAT_YUV400 ? 1 : 3) + has_alpha};
    f->is_premultiplied = header->premultiplied = has_alpha && image->alphaPremultiplied;
    header->coding = (struct pxl_coding){1.5e8, .is_parallel = true};
    struct pxl_tags *tags = &header->tags;
    tags->bits = image->depth > 8 ? (int)image->depth : 0;
    /* RGB is coded with no matrix only where nothing is to be lost. */
    tags->lossless =
        image->matrixCoefficients == PXL_NO_MATRIX && image->yuvFormat == AVIF_PIXEL_FORMAT_YUV444;
    TRY(pxl_blob_set(&tags->icc, image->icc.data, image->icc.size, err));
    TRY(pxl_blob_set(&tags->exif, image->exif.data, image->exif.size, err));
    TRY(pxl_blob_set(&tags->xmp, image->xmp.data, image->xmp.size, err));
    header->warning = pxl_take_code_points(
        tags, (struct pxl_code_points){image->colorPrimaries, image->transferCharacteristics});
    return describe_view(f, image, header, err);
}

/* A download that stopped may leave zeros, which the decoder would take for pixels. Coded ones end
 * with a bit that is set. */
static pixcl_status check_end(const struct file *f, pixcl_error *err)
{
    static const uint8_t zeros[32];
    uint8_t end[sizeof zeros];
    avifExtent last;
    TRY(check(
        f,
        lib.avifDecoderNthImageMaxExtent(f->decoder, (uint32_t)f->decoder->imageCount - 1, &last),
        err));
    if (last.size < sizeof end)
        return PIXCL_OK;
    TRY(pxl_input_read(f->input, last.offset + last.size - sizeof end, end, sizeof end, err));
    return memcmp(end, zeros, sizeof end) == 0 ? pxl_truncated(err) : PIXCL_OK;
}

static pixcl_status open_file(void *file, const struct pxl_decoding *decoding,
                              struct pxl_header *header, pixcl_error *err)
{
    struct file *f = file;
    const bool is_sequence = decoding->pages && decoding->pages->is_sequence;
    TRY(pxl_library_load(&lib_library, err));
    f->input = decoding->input;
    f->io = (avifIO){.read = read_bytes, .sizeHint = pxl_input_size(f->input)};
    TRY(is_sequence ? PIXCL_OK : choose_item(f, decoding->page, err));
    f->decoder = lib.avifDecoderCreate();
    if (!f->decoder)
        return pxl_out_of_memory(err);
    f->decoder->strictFlags = AVIF_STRICT_DISABLED; /* which many older files would not pass */
    f->decoder->imageDimensionLimit = PXL_AVIF_LONGEST_SIDE;
    f->decoder->requestedSource =
        is_sequence ? AVIF_DECODER_SOURCE_TRACKS : AVIF_DECODER_SOURCE_PRIMARY_ITEM;
    lib.avifDecoderSetIO(f->decoder, &f->io);
    TRY(check(f, lib.avifDecoderParse(f->decoder), err));
    if (is_sequence && f->decoder->imageCount != decoding->pages->count)
        return pxl_bad_heif(err, "its frames and their times differ in number");
    TRY(check_end(f, err));
    return describe(f, header, err);
}

/* Frame by frame, so that it can be cancelled. */
static pixcl_status seek(struct file *f, int frame, pixcl_error *err)
{
    avifDecoder *decoder = f->decoder;
    if (frame < decoder->imageIndex || frame > decoder->imageIndex + 1) {
        const uint32_t key = lib.avifDecoderNearestKeyframe(decoder, (uint32_t)frame);
        if (frame < decoder->imageIndex || (int)key > decoder->imageIndex)
            TRY(check(f, lib.avifDecoderNthImage(decoder, key), err));
    }
    while (decoder->imageIndex < frame) {
        TRY(pxl_check_cancelled(err));
        TRY(check(f, lib.avifDecoderNextImage(decoder), err));
    }
    return PIXCL_OK;
}

static pixcl_status convert(const struct file *f, const struct pxl_pixels *to, pixcl_error *err)
{
    const avifImage *image = f->decoder->image;
    avifRGBImage rgb;
    lib.avifRGBImageSetDefaults(&rgb, image);
    rgb.depth = 8 * to->layout.sample;
    rgb.format = to->layout.channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.chromaUpsampling = AVIF_CHROMA_UPSAMPLING_NEAREST; /* as in ImageMagick and libvips */
    rgb.alphaPremultiplied = f->is_premultiplied;
    rgb.pixels = to->data;
    rgb.rowBytes = (uint32_t)to->stride;
    if (lib.avifImageYUVToRGB(image, &rgb) != AVIF_RESULT_OK)
        return pxl_fail(err, PIXCL_ERR_FORMAT, "the colour matrix %d is not supported",
                        image->matrixCoefficients);
    return PIXCL_OK;
}

/* Takes what is shown, and for grey only one of the three colours. */
static void narrow(const struct pxl_pixels *to, const struct pxl_pixels *from,
                   struct pxl_rect shown)
{
    const size_t size = pxl_pixel_size(to->layout), step = pxl_pixel_size(from->layout);
    for (int y = 0; y < to->rect.y1; y++) {
        const uint8_t *pixel = pxl_pixel_at(from, shown.x0, shown.y0 + y);
        uint8_t *row = pxl_pixel_at(to, 0, y);
        if (size == step)
            memcpy(row, pixel, to->stride);
        for (size_t x = 0; size != step && x < (size_t)to->rect.x1; x++)
            memcpy(row + x * size, pixel + (x + 1) * step - size, size);
    }
}

static pixcl_status decode(void *file, const struct pxl_whole_job *job, pixcl_error *err)
{
    struct file *f = file;
    f->decoder->maxThreads = job->threads;
    TRY(seek(f, job->frame, err));
    const avifImage *image = f->decoder->image;
    if (!pxl_rect_equal(pxl_rect_sized((int)image->width, (int)image->height), f->stored))
        return pxl_bad_heif(err, "its pixels are not as it describes them");
    struct pxl_layout layout = job->pixels.layout;
    if (layout.channels >= 3 && pxl_rect_equal(f->shown, f->stored))
        return convert(f, &job->pixels, err);

    layout.channels = 4 - layout.channels % 2;
    struct pxl_pixels all = pxl_pixels_alloc(layout, f->stored, 0);
    const pixcl_status status = all.data ? convert(f, &all, err) : pxl_out_of_memory(err);
    if (status == PIXCL_OK)
        narrow(&job->pixels, &all, f->shown);
    pxl_pixels_free(&all);
    return status;
}

static void close_file(void *file)
{
    struct file *f = file;
    if (f->decoder)
        lib.avifDecoderDestroy(f->decoder);
    pxl_blob_clear(&f->buffer);
}

pixcl_status pxl_decode_avif(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    static const struct pxl_whole_decoder decoder = {sizeof(struct file), open_file, decode,
                                                     close_file};
    return pxl_decode_whole(&decoder, decoding, header, reader, err);
}

pixcl_status pxl_list_avif(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct pxl_blob movie = {0};
    pixcl_status status = pxl_read_box(input, &(uint64_t){0}, "moov", &movie, err);
    if (status == PIXCL_OK)
        status = pxl_list_track(movie, pages, err);
    pxl_blob_clear(&movie);
    if (status != PIXCL_OK || pages->count)
        return status;
    /* Without its track, an animation would pass for its first frame. */
    char start[12];
    TRY(pxl_input_read(input, 0, start, sizeof start, err));
    if (pxl_has_brand(start, sizeof start, "avis"))
        return pxl_truncated(err);

    struct pxl_heif items = {0};
    status = pxl_heif_open(&items, input, err);
    if (status == PIXCL_OK)
        status = pxl_heif_list(&items, pages, err);
    pxl_heif_free(&items);
    return status;
}
