/* Reading WebP, through libwebp, which works on whole pictures only. */
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "base/bytes.h"
#include "base/cancel.h"
#include "codecs/webp/webp.h"

enum { RIFF_HEAD_BYTES = PXL_WEBP_CHUNK_HEAD_BYTES };

#define damaged(err) pxl_fail(err, PIXCL_ERR_FORMAT, "bad WebP: the data is damaged")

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
pixcl_status pxl_list_webp(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    enum { FIRST_CHUNK = 12, FRAME_HEAD_BYTES = PXL_WEBP_FRAME_HEAD_BYTES };
    uint8_t head[RIFF_HEAD_BYTES + FRAME_HEAD_BYTES];
    TRY(pxl_input_read(input, 0, head, RIFF_HEAD_BYTES, err));
    const uint64_t end = PXL_MIN(RIFF_HEAD_BYTES + (uint64_t)pxl_get_number(head + 4, 4, false),
                                 pxl_input_size(input));
    for (uint64_t at = FIRST_CHUNK, size; at + sizeof head <= end;
         at += RIFF_HEAD_BYTES + size + size % 2) {
        TRY(pxl_input_read(input, at, head, sizeof head, err));
        size = pxl_get_number(head + 4, 4, false);
        if (memcmp(head, "ANIM", 4) == 0) /* the count follows a background that players ignore */
            pages->plays = (int)pxl_get_number(head + RIFF_HEAD_BYTES + 4, 2, false);
        if (memcmp(head, "ANMF", 4) != 0 || size < FRAME_HEAD_BYTES || size > end - at)
            continue;
        int fields[5]; /* half of x and of y, the width and the height less 1, and milliseconds */
        for (size_t i = 0; i < 5; i++)
            fields[i] = (int)pxl_get_number(head + RIFF_HEAD_BYTES + 3 * i, 3, false);
        const unsigned flags = head[sizeof head - 1];
        const struct pxl_page frame = {at + sizeof head,
                                       size - FRAME_HEAD_BYTES,
                                       pxl_rect_shift(pxl_rect_sized(fields[2] + 1, fields[3] + 1),
                                                      2 * fields[0], 2 * fields[1]),
                                       !(flags & PXL_WEBP_REPLACES),
                                       flags & PXL_WEBP_CLEARS ? PXL_CLEAR : PXL_LEAVE,
                                       fields[4] / 1000.0};
        TRY(pxl_pages_add(pages, frame, err));
        pages->animated = true;
    }
    return PIXCL_OK;
}

static pixcl_status read_tags(const WebPDemuxer *demuxer, struct pxl_tags *tags, pixcl_error *err)
{
    for (int i = 0; i < COUNT(pxl_webp_tags); i++) {
        WebPChunkIterator found;
        struct pxl_blob *blob = (struct pxl_blob *)((char *)tags + pxl_webp_tags[i].offset);
        if (WebPDemuxGetChunk(demuxer, pxl_webp_tags[i].name, 1, &found))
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

pixcl_status pxl_decode_webp(const struct pxl_decoding *decoding, struct pxl_header *header,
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
