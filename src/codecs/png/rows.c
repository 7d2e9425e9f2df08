/* The pixels of an ordinary PNG, streamed through ISA-L. */
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "codecs/png/format.h"

/* Each call of isal_inflate() copies its 32 KiB window, so it is asked for several times that. */
enum { BATCH_BYTES = 1 << 18 };

struct rows {
    struct pxl_reader reader;
    struct pxl_cursor cursor;
    uint32_t chunk_left, crc;
    bool in_chunk;

    struct pxl_layout layout;
    size_t row_size;
    int64_t rows_to_inflate;
    uint8_t *memory;
    uint8_t *row, *above;
    /* Of filtered rows. With a pool, the second is inflated while the first is unfiltered. */
    struct batch {
        uint8_t *start, *next, *end;
    } batches[2];
    struct pxl_pool *pool;

    struct inflate_state inflater;
};

#define damaged(err, cause) pxl_fail(err, PIXCL_ERR_FORMAT, "bad PNG: " cause)

static pixcl_status leave_chunk(struct rows *r, pixcl_error *err)
{
    uint8_t crc[PXL_PNG_CRC_BYTES];
    TRY(pxl_cursor_read(&r->cursor, crc, sizeof crc, err));
    r->in_chunk = false;
    return pxl_get_be32(crc) == r->crc ? PIXCL_OK : damaged(err, "IDAT: CRC error");
}

static pixcl_status enter_chunk(struct rows *r, pixcl_error *err)
{
    uint8_t head[PXL_PNG_HEAD_BYTES];
    TRY(pxl_cursor_read(&r->cursor, head, sizeof head, err));
    r->in_chunk = true;
    r->chunk_left = pxl_get_be32(head);
    r->crc = crc32_gzip_refl(0, head + 4, 4);
    return memcmp(head + 4, "IDAT", 4) == 0 ? PIXCL_OK : damaged(err, "not enough image data");
}

/* Hands the inflater from one to `most` more bytes. */
static pixcl_status feed(struct rows *r, uint32_t most, pixcl_error *err)
{
    while (r->chunk_left == 0) {
        if (r->in_chunk)
            TRY(leave_chunk(r, err));
        TRY(enter_chunk(r, err));
    }
    TRY(pxl_cursor_fill(&r->cursor, err));
    const uint32_t size = (uint32_t)PXL_MIN(r->cursor.available, PXL_MIN(r->chunk_left, most));
    r->inflater.next_in = (uint8_t *)r->cursor.next;
    r->inflater.avail_in = size;
    r->crc = crc32_gzip_refl(r->crc, r->cursor.next, size);
    r->chunk_left -= size;
    pxl_cursor_skip(&r->cursor, size);
    return PIXCL_OK;
}

/* ISA-L 2.30 misreads a zlib header that is split between two chunks. */
static pixcl_status read_zlib_header(struct rows *r, pixcl_error *err)
{
    unsigned header = 0;
    for (int i = 0; i < 2; i++) {
        TRY(feed(r, 1, err));
        header = header << 8 | *r->inflater.next_in;
    }
    r->inflater.avail_in = 0;
    return (header & 0x8f20) == 0x0800 && header % 31 == 0 ? PIXCL_OK
                                                           : damaged(err, "IDAT: bad zlib header");
}

/* Inflates into the batch until it holds `size` bytes or the stream ends. */
static pixcl_status inflate_batch(struct rows *r, struct batch *batch, size_t size,
                                  pixcl_error *err)
{
    struct inflate_state *inflater = &r->inflater;
    inflater->next_out = batch->next = batch->start;
    inflater->avail_out = (uint32_t)size;
    for (;;) {
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return damaged(err, "the compressed pixels are damaged");
        batch->end = inflater->next_out;
        if (inflater->avail_out == 0 || inflater->block_state == ISAL_BLOCK_FINISH)
            return PIXCL_OK;
        if (inflater->avail_in == 0)
            TRY(feed(r, UINT32_MAX, err));
    }
}

static int rows_in_batch(const struct rows *r)
{
    return (int)(BATCH_BYTES / (r->row_size + 1) + 1);
}

static pixcl_status refill(struct rows *r, struct batch *batch, pixcl_error *err)
{
    const size_t line = r->row_size + 1;
    const size_t count = (size_t)PXL_MIN(rows_in_batch(r), r->rows_to_inflate);
    r->rows_to_inflate -= (int64_t)count;
    TRY(inflate_batch(r, batch, count * line, err));
    return r->inflater.avail_out ? damaged(err, "not enough image data") : PIXCL_OK;
}

/* Reads on to both checksums. Like libpng, it passes over a surplus of pixels. */
static pixcl_status finish(struct rows *r, pixcl_error *err)
{
    TRY(inflate_batch(r, r->batches, 1, err));
    while (r->chunk_left)
        TRY(feed(r, UINT32_MAX, err));
    return leave_chunk(r, err);
}

static pixcl_status start(struct rows *r, pixcl_error *err)
{
    const size_t padded = r->row_size + 2 * (size_t)PXL_PNG_MARGIN;
    const size_t batch_size = padded + BATCH_BYTES;
    r->memory = calloc(2 * padded + (r->pool ? 2 : 1) * batch_size, 1);
    if (!r->memory)
        return pxl_out_of_memory(err);
    r->row = r->memory + PXL_PNG_MARGIN;
    r->above = r->row + padded;
    r->batches[0].start = r->memory + 2 * padded;
    r->batches[1].start = r->pool ? r->batches[0].start + batch_size : NULL;
    isal_inflate_init(&r->inflater);
    r->inflater.crc_flag = ISAL_ZLIB_NO_HDR_VER;
    return read_zlib_header(r, err);
}

struct turn {
    struct rows *r;
    uint8_t *rows;
    size_t stride;
    int count;
    pixcl_error errors[2];
};

static pixcl_status unfilter(const struct turn *turn, pixcl_error *err)
{
    struct rows *r = turn->r;
    struct batch *batch = r->batches;
    for (int y = 0; y < turn->count; y++) {
        if (*batch->next >= PXL_PNG_FILTER_COUNT)
            return damaged(err, "a row has an unknown filter");
        uint8_t *row = r->row;
        pxl_png_unfilter(row, batch->next, r->above, r->row_size, pxl_pixel_size(r->layout));
        pxl_copy_big_endian(turn->rows + (size_t)y * turn->stride, row, r->row_size,
                            r->layout.sample);
        batch->next += r->row_size + 1;
        r->row = r->above;
        r->above = row;
    }
    return PIXCL_OK;
}

static void take_part(void *user, int index)
{
    struct turn *turn = user;
    if (index == 0)
        unfilter(turn, &turn->errors[0]);
    else
        refill(turn->r, &turn->r->batches[1], &turn->errors[1]);
}

static bool is_empty(const struct batch *batch)
{
    return batch->next == batch->end;
}

/* Delivers some of the turn's rows, and sets their count. */
static pixcl_status take_turn(struct turn *turn, pixcl_error *err)
{
    struct rows *r = turn->r;
    struct batch *batches = r->batches;
    if (is_empty(&batches[0]) && !is_empty(&batches[1])) {
        const struct batch used = batches[0];
        batches[0] = batches[1];
        batches[1] = used;
    }
    if (is_empty(&batches[0]))
        TRY(refill(r, &batches[0], err));
    turn->count =
        PXL_MIN(turn->count, (int)((size_t)(batches->end - batches->next) / (r->row_size + 1)));
    if (!r->pool || !is_empty(&batches[1]) || r->rows_to_inflate == 0)
        return unfilter(turn, err);
    pxl_pool_for(r->pool, COUNT(turn->errors), take_part, turn);
    TRY(pxl_error_copy(err, &turn->errors[0]));
    return pxl_error_copy(err, &turn->errors[1]);
}

static pixcl_status read_rows(struct pxl_reader *reader, uint8_t *rows, size_t stride, int count,
                              pixcl_error *err)
{
    struct rows *r = (struct rows *)reader;
    if (!r->memory)
        TRY(start(r, err));
    for (int y = 0; y < count;) {
        struct turn turn = {r, rows + (size_t)y * stride, stride, count - y};
        TRY(take_turn(&turn, err));
        y += turn.count;
    }
    const bool is_done =
        r->rows_to_inflate == 0 && is_empty(&r->batches[0]) && is_empty(&r->batches[1]);
    return is_done ? finish(r, err) : PIXCL_OK;
}

static void close_rows(struct pxl_reader *reader)
{
    struct rows *r = (struct rows *)reader;
    pxl_cursor_close(&r->cursor);
    free(r->memory);
    free(r);
}

pixcl_status pxl_png_open_rows(const struct pxl_decoding *decoding, uint64_t offset,
                               const struct pxl_header *header, struct pxl_reader **reader,
                               pixcl_error *err)
{
    struct rows *r = calloc(1, sizeof *r);
    if (!r)
        return pxl_out_of_memory(err);
    r->reader = (struct pxl_reader){read_rows, close_rows};
    r->cursor = (struct pxl_cursor){decoding->input, offset};
    r->layout = header->layout;
    r->row_size = (size_t)header->width * pxl_pixel_size(header->layout);
    r->rows_to_inflate = header->height;
    /* With two threads, the other has the steps to do. */
    if (decoding->request && decoding->request->threads > 2) {
        r->pool = decoding->request->pool;
        r->reader.rows_at_once = 4 * rows_in_batch(r);
    }
    *reader = &r->reader;
    return PIXCL_OK;
}
