/* WebP, through libwebp, which works on whole pictures only. */
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "base/bytes.h"
#include "base/cancel.h"
#include "codecs/codec.h"

enum { RIFF_HEAD_BYTES = 8, DEFAULT_QUALITY = 75 };

#define damaged(err) pxl_fail(err, PIXCL_ERR_FORMAT, "bad WebP: the data is damaged")

static const struct {
    const char *name;
    size_t offset;
} tag_chunks[] = {{"ICCP", offsetof(struct pxl_tags, icc)},
                  {"EXIF", offsetof(struct pxl_tags, exif)},
                  {"XMP ", offsetof(struct pxl_tags, xmp)}};

/* Decoding */

struct decoder {
    struct pxl_reader reader;
    WebPData bytes;
    WebPData frame;       /* its coded pixels, among those */
    int frame_x, frame_y; /* an animation's first may cover only part of the canvas */
    struct pxl_pixels canvas;
    int next_row;
};

/* So that it can be cancelled. */
static VP8StatusCode decode_in_parts(WebPData frame, WebPDecoderConfig *config)
{
    enum { PART_BYTES = 1 << 16 };
    WebPIDecoder *decoder = WebPIDecode(NULL, 0, config);
    VP8StatusCode code = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
    for (size_t end = 0; code == VP8_STATUS_SUSPENDED && end < frame.size && !pxl_is_cancelled();) {
        end = PXL_MIN(end + PART_BYTES, frame.size);
        code = WebPIUpdate(decoder, frame.bytes, end);
    }
    WebPIDelete(decoder);
    return code;
}

static pixcl_status decode_frame(struct decoder *d, pixcl_error *err)
{
    const size_t height = (size_t)d->canvas.rect.y1;
    d->canvas.stride = (size_t)d->canvas.rect.x1 * pxl_pixel_size(d->canvas.layout);
    d->canvas.data = calloc(height, d->canvas.stride);
    WebPDecoderConfig config;
    if (!d->canvas.data || !WebPInitDecoderConfig(&config))
        return pxl_out_of_memory(err);
    uint8_t *corner = pxl_pixel_at(&d->canvas, d->frame_x, d->frame_y);
    config.output.colorspace = d->canvas.layout.channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){corner, (int)d->canvas.stride,
                         height * d->canvas.stride - (size_t)(corner - d->canvas.data)};
    const VP8StatusCode code = decode_in_parts(d->frame, &config);
    TRY(pxl_check_cancelled(err));
    if (code == VP8_STATUS_OK)
        return PIXCL_OK;
    return code == VP8_STATUS_OUT_OF_MEMORY ? pxl_out_of_memory(err) : damaged(err);
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct decoder *d = (struct decoder *)reader;
    if (!d->canvas.data)
        TRY(decode_frame(d, err));
    for (int y = 0; y < count; y++, rows += stride)
        memcpy(rows, pxl_pixel_at(&d->canvas, 0, d->next_row++), d->canvas.stride);
    return PIXCL_OK;
}

static void close_decoder(struct pxl_reader *reader)
{
    struct decoder *d = (struct decoder *)reader;
    free((void *)d->bytes.bytes);
    free(d->canvas.data);
    free(d);
}

static pixcl_status read_bytes(const struct pxl_input *input, uint64_t offset, size_t size,
                               WebPData *data, pixcl_error *err)
{
    uint8_t *bytes = malloc(size + 1);
    *data = (WebPData){bytes, size};
    return bytes ? pxl_input_read(input, offset, bytes, size, err) : pxl_out_of_memory(err);
}

/* A still picture may have lost the tags that follow it. Free both even after a failure. */
static pixcl_status open_file(const struct pxl_input *input, WebPData *file, WebPDemuxer **demuxer,
                              WebPIterator *first, pixcl_error *err)
{
    uint8_t head[RIFF_HEAD_BYTES];
    TRY(pxl_input_read(input, 0, head, sizeof head, err));
    const uint64_t size = sizeof head + (uint64_t)pxl_get_number(head + 4, 4, false);
    const bool is_cut = size > pxl_input_size(input);
    TRY(read_bytes(input, 0, PXL_MIN(size, pxl_input_size(input)), file, err));
    errno = 0;
    *demuxer = is_cut ? WebPDemuxPartial(file, NULL) : WebPDemux(file);
    if (*demuxer && WebPDemuxGetFrame(*demuxer, 1, first) && first->complete &&
        !(is_cut && WebPDemuxGetI(*demuxer, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG))
        return PIXCL_OK;
    return errno == ENOMEM ? pxl_out_of_memory(err) : is_cut ? pxl_truncated(err) : damaged(err);
}

/* The chunks are walked here, since libwebp would go through all of them for each frame. */
static pixcl_status list(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    enum { FIRST_CHUNK = 12, FRAME_HEAD_BYTES = 16, CLEARS = 1, REPLACES = 2 };
    uint8_t head[RIFF_HEAD_BYTES + FRAME_HEAD_BYTES];
    TRY(pxl_input_read(input, 0, head, RIFF_HEAD_BYTES, err));
    const uint64_t end = PXL_MIN(RIFF_HEAD_BYTES + (uint64_t)pxl_get_number(head + 4, 4, false),
                                 pxl_input_size(input));
    for (uint64_t at = FIRST_CHUNK, size; at + sizeof head <= end;
         at += RIFF_HEAD_BYTES + size + size % 2) {
        TRY(pxl_input_read(input, at, head, sizeof head, err));
        size = pxl_get_number(head + 4, 4, false);
        if (memcmp(head, "ANMF", 4) != 0 || size < FRAME_HEAD_BYTES || size > end - at)
            continue;
        int fields[4]; /* half of x and of y, and the width and the height less 1 */
        for (size_t i = 0; i < 4; i++)
            fields[i] = (int)pxl_get_number(head + RIFF_HEAD_BYTES + 3 * i, 3, false);
        const unsigned flags = head[sizeof head - 1];
        const struct pxl_page frame = {at + sizeof head, size - FRAME_HEAD_BYTES,
                                       pxl_rect_shift(pxl_rect_sized(fields[2] + 1, fields[3] + 1),
                                                      2 * fields[0], 2 * fields[1]),
                                       !(flags & REPLACES), flags & CLEARS ? PXL_CLEAR : PXL_LEAVE};
        TRY(pxl_pages_add(pages, frame, err));
        pages->animated = true;
    }
    return PIXCL_OK;
}

static pixcl_status read_tags(const WebPDemuxer *demuxer, struct pxl_tags *tags, pixcl_error *err)
{
    for (int i = 0; i < COUNT(tag_chunks); i++) {
        WebPChunkIterator found;
        struct pxl_blob *blob = (struct pxl_blob *)((char *)tags + tag_chunks[i].offset);
        if (WebPDemuxGetChunk(demuxer, tag_chunks[i].name, 1, &found))
            TRY(pxl_blob_set(blob, found.chunk.bytes, found.chunk.size, err));
    }
    return PIXCL_OK;
}

static pixcl_status describe_file(struct decoder *d, const struct pxl_decoding *decoding,
                                  struct pxl_header *header, pixcl_error *err)
{
    enum { LOSSLESS = 2 };
    WebPDemuxer *demuxer = NULL;
    WebPIterator first;
    WebPBitstreamFeatures features;
    pixcl_status status = open_file(decoding->input, &d->bytes, &demuxer, &first, err);
    if (status == PIXCL_OK) {
        d->frame = first.fragment;
        d->frame_x = first.x_offset;
        d->frame_y = first.y_offset;
        header->width = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
        header->height = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
        const bool covers = first.width == header->width && first.height == header->height;
        header->layout = (struct pxl_layout){PXL_U8, covers && !first.has_alpha ? 3 : 4};
        header->tags.lossless =
            WebPGetFeatures(d->frame.bytes, d->frame.size, &features) == VP8_STATUS_OK &&
            features.format == LOSSLESS;
        status = decoding->only_header ? read_tags(demuxer, &header->tags, err) : PIXCL_OK;
    }
    WebPDemuxDelete(demuxer);
    return status;
}

static pixcl_status describe_frame(struct decoder *d, const struct pxl_decoding *decoding,
                                   struct pxl_header *header, pixcl_error *err)
{
    TRY(read_bytes(decoding->input, decoding->page->offset, decoding->page->size, &d->bytes, err));
    d->frame = d->bytes;
    int width, height;
    if (!WebPGetInfo(d->frame.bytes, d->frame.size, &width, &height))
        return damaged(err);
    *header = (struct pxl_header){width, height, {PXL_U8, 4}};
    return PIXCL_OK;
}

static pixcl_status decode(const struct pxl_decoding *decoding, struct pxl_header *header,
                           struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){{read_rows, close_decoder}};
    *reader = &d->reader;
    TRY(decoding->page && decoding->page->offset ? describe_frame(d, decoding, header, err)
                                                 : describe_file(d, decoding, header, err));
    d->canvas.layout = header->layout;
    d->canvas.rect = pxl_rect_sized((int)header->width, (int)header->height);
    return PIXCL_OK;
}

/* Encoding */

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter bitstream;
    WebPMux *mux;
    WebPData file;
    int next_row;
};

static bool assemble(struct encoder *e)
{
    e->mux = WebPMuxNew();
    bool done = e->mux && WebPMuxSetImage(e->mux, &(WebPData){e->bitstream.mem, e->bitstream.size},
                                          0) == WEBP_MUX_OK;
    for (int i = 0; done && i < COUNT(tag_chunks); i++) {
        const struct pxl_blob *blob =
            (const struct pxl_blob *)((const char *)e->encoding->tags + tag_chunks[i].offset);
        done =
            !blob->size || WebPMuxSetChunk(e->mux, tag_chunks[i].name,
                                           &(WebPData){blob->bytes, blob->size}, 0) == WEBP_MUX_OK;
    }
    return done && WebPMuxAssemble(e->mux, &e->file) == WEBP_MUX_OK;
}

static int goes_on(int percent, const WebPPicture *picture)
{
    (void)percent, (void)picture;
    return !pxl_is_cancelled();
}

static pixcl_status finish(struct encoder *e, pixcl_error *err)
{
    if (WebPEncode(&e->config, &e->picture) && assemble(e))
        return pxl_output_write(e->encoding->output, e->file.bytes, e->file.size, err);
    TRY(pxl_check_cancelled(err));
    const WebPEncodingError code = e->picture.error_code;
    if (code == VP8_ENC_ERROR_PARTITION0_OVERFLOW || code == VP8_ENC_ERROR_PARTITION_OVERFLOW ||
        code == VP8_ENC_ERROR_FILE_TOO_BIG)
        return pxl_fail(err, PIXCL_ERR_LIMIT,
                        "the picture is past WebP's limits; lower its size or the quality");
    return pxl_out_of_memory(err);
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    const int channels = e->encoding->layout.channels;
    for (int y = 0; y < count; y++, rows += stride) {
        uint32_t *argb = e->picture.argb + (size_t)e->next_row++ * (size_t)e->picture.argb_stride;
        const uint8_t *pixel = rows;
        for (int x = 0; x < e->picture.width; x++, pixel += channels)
            argb[x] = (uint32_t)(channels == 4 ? pixel[3] : UINT8_MAX) << 24 |
                      pxl_get_number(pixel, 3, true);
    }
    return e->next_row == e->picture.height ? finish(e, err) : PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    WebPDataClear(&e->file);
    WebPMuxDelete(e->mux);
    WebPMemoryWriterClear(&e->bitstream);
    WebPPictureFree(&e->picture);
    free(e);
}

struct settings {
    int quality;
    enum pxl_compression compress;
};

static pixcl_status encode(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                           pixcl_error *err)
{
    const struct settings *settings = encoding->settings;
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){{{write_rows}, close_encoder}, encoding};
    *encoder = &e->base;
    if (!WebPConfigInit(&e->config) || !WebPPictureInit(&e->picture))
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "libwebp is not the version that pixcl was built for");
    e->config.lossless = settings->quality == 100 || settings->compress == PXL_COMPRESS_LOSSLESS ||
                         (encoding->tags->lossless && !settings->quality);
    e->config.exact = e->config.lossless;
    /* Without loss, libwebp's quality is an effort. */
    e->config.quality = (float)(settings->quality % 100 ? settings->quality : DEFAULT_QUALITY);
    e->picture.use_argb = 1;
    e->picture.width = encoding->width;
    e->picture.height = encoding->height;
    e->picture.progress_hook = goes_on;
    e->picture.writer = WebPMemoryWrite;
    e->picture.custom_ptr = &e->bitstream;
    return WebPPictureAlloc(&e->picture) ? PIXCL_OK : pxl_out_of_memory(err);
}

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct settings,
        "100 is lossless. By default lossless if the input is a lossless WebP, and else 75"),
    PXL_COMPRESS_PARAM(struct settings, "Lossless"),
};

const struct pxl_codec pxl_codec_webp = {
    .name = "WebP",
    .extensions = {"webp"},
    .signatures = {PXL_STARTS("RIFF????WEBP")},
    .reads = "Lossy and lossless, and animations",
    .writes = "Lossy or lossless",
    .carries = "ICC profile, EXIF and XMP",
    .list = list,
    .decode = decode,
    .encode = encode,
    PXL_PARAMS(struct settings, params),
    .deepest = PXL_U8,
    .color = true,
    .alpha = true,
    .profile = true,
    .longest_side = 16383,
};
