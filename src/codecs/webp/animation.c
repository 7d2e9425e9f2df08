/* Writing an animated WebP. libwebp's own encoder of these takes one frame at a time, holds the
 * whole file, and merges frames that are alike. Here a batch of them is compressed at once, while
 * the next is being made. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <webp/decode.h>

#include "base/bytes.h"
#include "codecs/webp/changes.h"

enum {
    HEAD = PXL_WEBP_CHUNK_HEAD_BYTES,
    FIRST_CHUNK = 12,
    FEATURE_BYTES = 10,
    MOST_MILLISECONDS = 0xffffff
};
enum { MOST_FRAMES = 64, FRAMES_A_THREAD = 4, MOST_PIXELS = 1 << 23 }; /* of a batch */

struct frame {
    struct pxl_webp_picture picture;
    uint8_t head[PXL_WEBP_FRAME_HEAD_BYTES];
};

struct batch {
    struct frame frames[MOST_FRAMES];
    int count;
};

struct book {
    struct pxl_book base;
    struct pxl_frames frames;
    struct pxl_output *output;
    struct pxl_output trailer; /* the first frame's tags that follow the last frame */
    struct pxl_pool *pool;
    WebPConfig config; /* the first frame's */
    uint8_t features;

    struct batch batches[2], *filling, *closed;
    int most;      /* frames in a batch */
    bool overlaps; /* the closed batch may be left to a thread */
    bool has_thread;
    pthread_t thread;
    atomic_bool is_abandoned;
};

/* Its content is in two parts, of which the first has an even size. */
static pixcl_status write_chunk(struct pxl_output *output, const char *name, struct pxl_blob first,
                                struct pxl_blob second, pixcl_error *err)
{
    uint8_t *head;
    TRY(pxl_output_extend(output, HEAD + first.size, &head, err));
    memcpy(head, name, 4);
    pxl_put_number(head + 4, 4, false, first.size + second.size);
    if (first.size)
        memcpy(head + HEAD, first.bytes, first.size);
    if (second.size)
        TRY(pxl_output_write(output, second.bytes, second.size, err));
    return second.size % 2 ? pxl_output_write(output, "", 1, err) : PIXCL_OK;
}

static pixcl_status check_size(const struct book *b, pixcl_error *err)
{
    return pxl_output_size(b->output) + b->trailer.length <= UINT32_MAX
               ? PIXCL_OK
               : pxl_fail(err, PIXCL_ERR_LIMIT, "past WebP's limit of 4 GB");
}

static pixcl_status write_frame(struct book *b, struct frame *frame, pixcl_error *err)
{
    TRY(pxl_webp_check(&frame->picture, err));
    struct pxl_blob chunks = {frame->picture.file.mem, frame->picture.file.size};
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(chunks.bytes, chunks.size, &features) == VP8_STATUS_OK &&
        features.has_alpha)
        b->features |= ALPHA_FLAG;
    chunks = pxl_blob_after(chunks, FIRST_CHUNK);
    if (pxl_blob_starts(chunks, "VP8X", 4))
        chunks = pxl_blob_after(chunks, HEAD + FEATURE_BYTES);
    TRY(write_chunk(b->output, "ANMF", (struct pxl_blob){frame->head, sizeof frame->head}, chunks,
                    err));
    pxl_webp_free(&frame->picture);
    return check_size(b, err);
}

static void compress_frame(void *book, int index)
{
    struct book *b = book;
    if (!b->is_abandoned)
        pxl_webp_compress(&b->closed->frames[index].picture, &b->config);
}

static void *compress_closed(void *book)
{
    struct book *b = book;
    pxl_pool_for(b->pool, b->closed->count, compress_frame, b);
    return NULL;
}

static void await_closed(struct book *b)
{
    if (b->has_thread)
        pthread_join(b->thread, NULL);
    b->has_thread = false;
}

static pixcl_status write_closed(struct book *b, pixcl_error *err)
{
    await_closed(b);
    for (int i = 0; i < b->closed->count; i++)
        TRY(write_frame(b, &b->closed->frames[i], err));
    b->closed->count = 0;
    return PIXCL_OK;
}

static pixcl_status close_batch(struct book *b, bool overlaps, pixcl_error *err)
{
    TRY(write_closed(b, err));
    struct batch *empty = b->closed;
    b->closed = b->filling;
    b->filling = empty;
    b->has_thread = overlaps && pxl_thread_start(&b->thread, compress_closed, b);
    if (b->has_thread)
        return PIXCL_OK;
    compress_closed(b);
    return write_closed(b, err);
}

static pixcl_status store(struct pxl_frames *frames, pixcl_error *err)
{
    struct book *b = (struct book *)((char *)frames - offsetof(struct book, frames));
    struct frame *frame = &b->filling->frames[b->filling->count++];
    bool blends;
    TRY(pxl_webp_cut_frame(frames, &b->config, &frame->picture, &blends, err));
    const struct pxl_rect rect = frames->rect;
    const int fields[] = {rect.x0 / 2, rect.y0 / 2, pxl_rect_width(rect) - 1,
                          pxl_rect_height(rect) - 1,
                          (int)lround(fmin(1000 * frames->timing.delay, MOST_MILLISECONDS))};
    for (size_t i = 0; i < COUNT(fields); i++)
        pxl_put_number(frame->head + 3 * i, 3, false, (uint64_t)fields[i]);
    frame->head[sizeof frame->head - 1] = blends ? 0 : PXL_WEBP_REPLACES;
    return b->filling->count == b->most ? close_batch(b, b->overlaps, err) : PIXCL_OK;
}

/* The file's size and features are filled in at the end. */
static pixcl_status write_header(struct book *b, const struct pxl_encoding *encoding,
                                 pixcl_error *err)
{
    const struct pxl_blob none = {0};
    uint8_t canvas[FEATURE_BYTES] = {0}, playing[6] = {0};
    pxl_put_number(canvas + 4, 3, false, (uint64_t)encoding->width - 1);
    pxl_put_number(canvas + 7, 3, false, (uint64_t)encoding->height - 1);
    pxl_put_number(playing + 4, 2, false,
                   (uint64_t)PXL_MIN(encoding->tags->timing.plays, UINT16_MAX));
    TRY(pxl_output_write(b->output, "RIFF\0\0\0\0WEBP", FIRST_CHUNK, err));
    TRY(write_chunk(b->output, "VP8X", (struct pxl_blob){canvas, sizeof canvas}, none, err));
    for (int i = 0; i < COUNT(pxl_webp_tags); i++) {
        const struct pxl_blob tag = pxl_webp_tag(encoding->tags, i);
        if (!tag.size)
            continue;
        b->features |= (uint8_t)pxl_webp_tags[i].flag;
        TRY(write_chunk(i ? &b->trailer : b->output, pxl_webp_tags[i].name, none, tag, err));
    }
    return write_chunk(b->output, "ANIM", (struct pxl_blob){playing, sizeof playing}, none, err);
}

static pixcl_status add(struct pxl_book *book, const struct pxl_encoding *encoding,
                        struct pxl_encoder **encoder, pixcl_error *err)
{
    struct book *b = (struct book *)book;
    TRY(pxl_frames_add(&b->frames, encoding, encoder, err));
    if (b->most)
        return PIXCL_OK;
    const int fit = MOST_PIXELS / encoding->width / encoding->height;
    b->most = PXL_CLAMP(fit, 1, PXL_MIN(FRAMES_A_THREAD * encoding->threads, MOST_FRAMES));
    /* The thread outlasts the call that starts it, and so cannot be cancelled with that. */
    b->overlaps = encoding->threads > 1 && fit >= 2 * FRAMES_A_THREAD;
    b->pool = encoding->pool;
    TRY(pxl_webp_configure(encoding, &b->config, err));
    return write_header(b, encoding, err);
}

static pixcl_status finish(struct pxl_book *book, pixcl_error *err)
{
    struct book *b = (struct book *)book;
    TRY(pxl_frames_finish(&b->frames, err));
    TRY(close_batch(b, false, err));
    if (b->trailer.length)
        TRY(pxl_output_write(b->output, b->trailer.bytes, b->trailer.length, err));
    uint8_t size[4] = {0};
    pxl_put_number(size, sizeof size, false, pxl_output_size(b->output) - HEAD);
    TRY(pxl_output_write_at(b->output, 4, size, sizeof size, err));
    return pxl_output_write_at(b->output, FIRST_CHUNK + HEAD, &b->features, 1, err);
}

static void close_book(struct pxl_book *book)
{
    struct book *b = (struct book *)book;
    b->is_abandoned = true;
    await_closed(b);
    for (struct batch *batch = b->batches; batch < b->batches + COUNT(b->batches); batch++)
        for (int i = 0; i < batch->count; i++)
            pxl_webp_free(&batch->frames[i].picture);
    pxl_frames_free(&b->frames);
    pxl_output_close(&b->trailer);
    free(b);
}

pixcl_status pxl_open_webp_animation(struct pxl_output *output, struct pxl_book **book,
                                     pixcl_error *err)
{
    struct book *b = malloc(sizeof *b);
    if (!b)
        return pxl_out_of_memory(err);
    *b = (struct book){{add, finish, close_book},
                       {store},
                       output,
                       PXL_OUTPUT_TO_MEMORY,
                       .features = ANIMATION_FLAG,
                       .filling = &b->batches[0],
                       .closed = &b->batches[1]};
    *book = &b->base;
    return PIXCL_OK;
}
