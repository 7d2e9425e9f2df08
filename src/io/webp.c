/* WebP, through libwebp, which works on whole pictures only. */
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "io/bytes.h"
#include "io/codec.h"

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
    WebPData file;
    WebPDemuxer *demuxer;
    WebPIterator frame; /* the first, which in an animation may cover only part of the canvas */
    struct pxl_pixels canvas;
    int next_row;
};

static pixcl_status decode_frame(struct decoder *d, pixcl_error *err)
{
    const size_t height = (size_t)d->canvas.rect.y1;
    d->canvas.stride = (size_t)d->canvas.rect.x1 * pxl_pixel_size(d->canvas.layout);
    d->canvas.data = calloc(height, d->canvas.stride);
    WebPDecoderConfig config;
    if (!d->canvas.data || !WebPInitDecoderConfig(&config))
        return pxl_out_of_memory(err);
    uint8_t *corner = pxl_pixel_at(&d->canvas, d->frame.x_offset, d->frame.y_offset);
    config.output.colorspace = d->canvas.layout.channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){corner, (int)d->canvas.stride,
                         height * d->canvas.stride - (size_t)(corner - d->canvas.data)};
    const VP8StatusCode code = WebPDecode(d->frame.fragment.bytes, d->frame.fragment.size, &config);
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
    WebPDemuxDelete(d->demuxer);
    free((void *)d->file.bytes);
    free(d->canvas.data);
    free(d);
}

static pixcl_status read_file(const struct pxl_input *input, WebPData *file, pixcl_error *err)
{
    uint8_t head[RIFF_HEAD_BYTES];
    TRY(pxl_input_read(input, 0, head, sizeof head, err));
    file->size = sizeof head + pxl_get_number(head + 4, 4, false);
    if (file->size > pxl_input_size(input))
        return pxl_truncated(err);
    uint8_t *bytes = malloc(file->size);
    file->bytes = bytes;
    return bytes ? pxl_input_read(input, 0, bytes, file->size, err) : pxl_out_of_memory(err);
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

pixcl_status pxl_decode_webp(const struct pxl_decoding *decoding, struct pxl_header *header,
                             struct pxl_reader **reader, pixcl_error *err)
{
    struct decoder *d = malloc(sizeof *d);
    if (!d)
        return pxl_out_of_memory(err);
    *d = (struct decoder){{read_rows, close_decoder}};
    *reader = &d->reader;
    TRY(read_file(decoding->input, &d->file, err));
    d->demuxer = WebPDemux(&d->file);
    if (!d->demuxer || !WebPDemuxGetFrame(d->demuxer, 1, &d->frame))
        return damaged(err);

    header->width = WebPDemuxGetI(d->demuxer, WEBP_FF_CANVAS_WIDTH);
    header->height = WebPDemuxGetI(d->demuxer, WEBP_FF_CANVAS_HEIGHT);
    const bool covers = d->frame.width == header->width && d->frame.height == header->height;
    header->layout = (struct pxl_layout){PXL_U8, covers && !d->frame.has_alpha ? 3 : 4};
    header->has_more_pictures = d->frame.num_frames > 1;
    d->canvas.layout = header->layout;
    d->canvas.rect = pxl_rect_sized((int)header->width, (int)header->height);
    return read_tags(d->demuxer, &header->tags, err);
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

static pixcl_status finish(struct encoder *e, pixcl_error *err)
{
    if (WebPEncode(&e->config, &e->picture) && assemble(e))
        return pxl_output_write(e->encoding->output, e->file.bytes, e->file.size, err);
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

pixcl_status pxl_encode_webp(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                             pixcl_error *err)
{
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){{{write_rows}, close_encoder}, encoding};
    *encoder = &e->base;
    if (!WebPConfigInit(&e->config) || !WebPPictureInit(&e->picture))
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "libwebp is not the version that pixcl was built for");
    e->config.lossless = encoding->quality == 100 || encoding->compression == PXL_COMPRESS_LOSSLESS;
    e->config.exact = e->config.lossless;
    /* Without loss, libwebp's quality is an effort. */
    e->config.quality = (float)(encoding->quality % 100 ? encoding->quality : DEFAULT_QUALITY);
    e->picture.use_argb = 1;
    e->picture.width = encoding->width;
    e->picture.height = encoding->height;
    e->picture.writer = WebPMemoryWrite;
    e->picture.custom_ptr = &e->bitstream;
    return WebPPictureAlloc(&e->picture) ? PIXCL_OK : pxl_out_of_memory(err);
}
