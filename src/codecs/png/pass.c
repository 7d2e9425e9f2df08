/* Compressing a PNG's rows on all threads. The rows are cut into pieces of a fixed size, each
 * filtered and compressed alone, so the bytes do not depend on the number of threads. */
#include <libdeflate.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/bytes.h"
#include "codecs/png/deflate.h"
#include "codecs/png/write.h"

enum { PIECE_BYTES = 1 << 19, PIECES_A_THREAD = 4, ZLIB_HEADER_BYTES = 2, ADLER_BYTES = 4 };
enum { HEAD_ROOM = PXL_PNG_SEQUENCE_BYTES + ZLIB_HEADER_BYTES };

/* A gap of repeated rows this long empties deflate's window, so a stream may as well restart. */
enum { GAP_BYTES = 1 << 15, REMEMBERED_GAPS = 64 };

/* Compressed rows. */
struct piece {
    uint8_t *bytes;
    size_t size, filtered_size;
    uint32_t adler;
};

/* What a thread works with. Gaps are much of a screenshot, and each length is compressed once. */
struct workspace {
    struct pxl_deflater *deflater;
    uint8_t *filtered;
    enum pxl_png_filter filter; /* for the piece at hand */
    struct piece gaps[REMEMBERED_GAPS];
};

struct pxl_png_pass {
    struct pxl_png_stream *stream;
    struct pxl_arena arena;
    size_t row_size;
    int height, piece_rows, piece_count;
    bool is_last;

    /* The rows that wait to be compressed, which follow the last of those that were. */
    uint8_t *memory;
    int waiting, rows_done;

    struct piece *pieces; /* with room for what heads each, and the checksum after */
    struct workspace *workspaces;
    atomic_int next_piece, next_workspace;
    atomic_bool out_of_memory;
};

static uint8_t *waiting_row(const struct pxl_png_pass *p, int index)
{
    return p->memory + PXL_PNG_MARGIN + (size_t)(index + 1) * (p->row_size + PXL_PNG_MARGIN);
}

static void extend(struct piece *piece, const struct piece *more)
{
    piece->size += more->size;
    piece->filtered_size += more->filtered_size;
    piece->adler =
        (uint32_t)adler32_combine(piece->adler, more->adler, (z_off_t)more->filtered_size);
}

/* Returns their size. A row that repeats the one above is all zeros, unless a filter was named. */
static size_t filter_rows(const struct pxl_png_pass *p, struct workspace *workspace, int first,
                          int end)
{
    uint8_t *next = workspace->filtered;
    for (int y = first; y < end; y++, next += p->row_size + 1) {
        const uint8_t *row = waiting_row(p, y), *above = waiting_row(p, y - 1);
        const bool repeats =
            p->stream->filter == PXL_PNG_ANY && memcmp(row, above, p->row_size) == 0;
        pxl_png_filter(next, row, above, p->row_size, p->stream->pixel_size,
                       repeats ? PXL_PNG_UP : workspace->filter);
    }
    return (size_t)(next - workspace->filtered);
}

/* Whether most pixels of a sample repeat their neighbour, as in a drawing and not a photograph. */
static bool is_flat(const struct pxl_png_pass *p, int first, int end)
{
    enum { ROW_STEP = 7, PIXEL_STEP = 13 };
    const size_t pixel = p->stream->pixel_size;
    int lead = 0;
    for (int y = first; y < end; y += ROW_STEP)
        for (size_t at = pixel; at < p->row_size; at += PIXEL_STEP * pixel) {
            const uint8_t *sample = waiting_row(p, y) + at;
            lead += memcmp(sample, sample - pixel, pixel) == 0 ? 1 : -2;
        }
    return lead >= 0;
}

/* Filters suit gradients, but hide the repeats in text and among indexes. Where either may win, a
 * quick trial decides. */
static void choose_filter(const struct pxl_png_pass *p, struct workspace *workspace, int first,
                          int end, uint8_t *scratch)
{
    const struct pxl_png_stream *stream = p->stream;
    workspace->filter = stream->filter;
    if (stream->filter != PXL_PNG_ANY || stream->level == 0 || stream->level == 1 ||
        !(stream->is_indexed || is_flat(p, first, end)))
        return;
    const size_t filtered = pxl_deflate_trial(workspace->deflater, workspace->filtered,
                                              filter_rows(p, workspace, first, end), scratch);
    workspace->filter = PXL_PNG_NONE;
    if (pxl_deflate_trial(workspace->deflater, workspace->filtered,
                          filter_rows(p, workspace, first, end), scratch) > filtered)
        workspace->filter = PXL_PNG_ANY;
}

/* Compresses the rows from `first` up to `end` into `part->bytes`. */
static bool compress_rows(const struct pxl_png_pass *p, struct workspace *workspace, int first,
                          int end, struct piece *part)
{
    part->filtered_size = filter_rows(p, workspace, first, end);
    part->adler = libdeflate_adler32(1, workspace->filtered, part->filtered_size);
    part->size = pxl_deflate(workspace->deflater, workspace->filtered, part->filtered_size,
                             p->is_last && p->rows_done + end == p->height, part->bytes);
    return part->size > 0;
}

static bool add_rows(const struct pxl_png_pass *p, struct workspace *workspace, int first, int end,
                     struct piece *piece)
{
    struct piece part = {piece->bytes + piece->size, .adler = 1};
    if (first < end && !compress_rows(p, workspace, first, end, &part))
        return false;
    extend(piece, &part);
    return true;
}

static bool add_gap(const struct pxl_png_pass *p, struct workspace *workspace, int first, int end,
                    struct piece *piece)
{
    struct piece *gap = &workspace->gaps[(end - first) % REMEMBERED_GAPS];
    if (gap->filtered_size == (size_t)(end - first) * (p->row_size + 1)) {
        memcpy(piece->bytes + piece->size, gap->bytes, gap->size);
    } else {
        struct piece part = {piece->bytes + piece->size};
        uint8_t *copy = compress_rows(p, workspace, first, end, &part) ? malloc(part.size) : NULL;
        if (!copy)
            return false;
        free(gap->bytes);
        *gap = part;
        gap->bytes = memcpy(copy, part.bytes, part.size);
    }
    extend(piece, gap);
    return true;
}

/* The picture's last row ends the stream, and so belongs to no gap. */
static int end_of_gap(const struct pxl_png_pass *p, int y, int end)
{
    end = PXL_MIN(end, p->height - 1 - p->rows_done);
    while (y < end && memcmp(waiting_row(p, y), waiting_row(p, y - 1), p->row_size) == 0)
        y++;
    return y;
}

static bool allocate(const struct pxl_png_pass *p, struct workspace *workspace, struct piece *piece)
{
    const size_t most = (size_t)p->piece_rows * (p->row_size + 1);
    if (!workspace->deflater)
        workspace->deflater = pxl_deflater_new(p->stream->level);
    if (!workspace->filtered)
        workspace->filtered = malloc(most);
    if (!piece->bytes)
        piece->bytes = malloc(HEAD_ROOM + pxl_deflate_bound(most) + ADLER_BYTES);
    *piece = (struct piece){piece->bytes, HEAD_ROOM, .adler = 1};
    return workspace->deflater && workspace->filtered && piece->bytes;
}

static bool compress_piece(const struct pxl_png_pass *p, struct workspace *workspace, int index)
{
    struct piece *piece = &p->pieces[index];
    int first = index * p->piece_rows;
    const int end = PXL_MIN(first + p->piece_rows, p->waiting);
    if (!allocate(p, workspace, piece))
        return false;
    choose_filter(p, workspace, first, end, piece->bytes);
    for (int y = first; p->stream->level != 0 && p->stream->filter == PXL_PNG_ANY && y < end; y++) {
        const int gap_end = end_of_gap(p, y, end);
        if ((size_t)(gap_end - y) * p->row_size >= GAP_BYTES) {
            if (!add_rows(p, workspace, first, y, piece) ||
                !add_gap(p, workspace, y, gap_end, piece))
                return false;
            first = gap_end;
        }
        y = gap_end;
    }
    return add_rows(p, workspace, first, end, piece);
}

static void compress_pieces(void *user)
{
    struct pxl_png_pass *p = user;
    struct workspace *workspace = &p->workspaces[atomic_fetch_add(&p->next_workspace, 1)];
    for (int index; (index = atomic_fetch_add(&p->next_piece, 1)) * p->piece_rows < p->waiting;)
        if (!compress_piece(p, workspace, index))
            p->out_of_memory = true;
}

static pixcl_status write_piece(struct pxl_png_stream *stream, const struct piece *piece, bool last,
                                pixcl_error *err)
{
    uint8_t *start = piece->bytes + HEAD_ROOM, *end = piece->bytes + piece->size;
    if (!stream->has_started) {
        pxl_put_number(start -= ZLIB_HEADER_BYTES, ZLIB_HEADER_BYTES, true, 0x789c);
        stream->adler = 1;
        stream->has_started = true;
    }
    if (stream->sequence)
        pxl_put_be32(start -= PXL_PNG_SEQUENCE_BYTES, (*stream->sequence)++);
    stream->adler =
        (uint32_t)adler32_combine(stream->adler, piece->adler, (z_off_t)piece->filtered_size);
    pxl_put_be32(end, stream->adler);
    return pxl_png_write_chunk(stream->file, stream->sequence ? "fdAT" : "IDAT", start,
                               (size_t)(end - start) + (last ? ADLER_BYTES : 0), err);
}

static pixcl_status write_waiting(struct pxl_png_pass *p, pixcl_error *err)
{
    const int count = pxl_ceil_div(p->waiting, p->piece_rows);
    const bool ends = p->is_last && p->rows_done + p->waiting == p->height;
    p->next_piece = p->next_workspace = 0;
    pxl_pool_share(p->stream->pool, PXL_MIN(count, p->stream->threads), compress_pieces, p);
    if (p->out_of_memory)
        return pxl_out_of_memory(err);
    for (int i = 0; i < count; i++)
        TRY(write_piece(p->stream, &p->pieces[i], ends && i == count - 1, err));
    memcpy(waiting_row(p, -1), waiting_row(p, p->waiting - 1), p->row_size);
    p->rows_done += p->waiting;
    p->waiting = 0;
    return PIXCL_OK;
}

uint8_t *pxl_png_pass_row(const struct pxl_png_pass *p)
{
    return waiting_row(p, p->waiting);
}

pixcl_status pxl_png_pass_advance(struct pxl_png_pass *p, pixcl_error *err)
{
    p->waiting++;
    return p->waiting == p->piece_count * p->piece_rows || p->rows_done + p->waiting == p->height
               ? write_waiting(p, err)
               : PIXCL_OK;
}

void pxl_png_pass_close(struct pxl_png_pass *p)
{
    if (!p)
        return;
    for (int i = 0; p->pieces && i < p->piece_count; i++)
        free(p->pieces[i].bytes);
    for (int i = 0; p->workspaces && i < p->stream->threads; i++) {
        pxl_deflater_free(p->workspaces[i].deflater);
        free(p->workspaces[i].filtered);
        for (int g = 0; g < REMEMBERED_GAPS; g++)
            free(p->workspaces[i].gaps[g].bytes);
    }
    pxl_arena_free(&p->arena);
    free(p->memory);
    free(p);
}

pixcl_status pxl_png_pass_open(struct pxl_png_stream *stream, size_t row_size, int height,
                               bool is_last, struct pxl_png_pass **pass, pixcl_error *err)
{
    struct pxl_png_pass *p = *pass = malloc(sizeof *p);
    if (!p)
        return pxl_out_of_memory(err);
    *p = (struct pxl_png_pass){stream, .row_size = row_size, .height = height, .is_last = is_last};
    p->piece_rows = PXL_MIN((int)(PIECE_BYTES / row_size) + 1, height);
    p->piece_count = PXL_MIN(stream->threads == 1 ? 1 : stream->threads * PIECES_A_THREAD,
                             pxl_ceil_div(height, p->piece_rows));
    p->memory = calloc((size_t)p->piece_count * (size_t)p->piece_rows + 1,
                       row_size + 2 * (size_t)PXL_PNG_MARGIN);
    p->pieces = PXL_NEW(&p->arena, struct piece, p->piece_count);
    p->workspaces = PXL_NEW(&p->arena, struct workspace, stream->threads);
    return p->memory && p->pieces && p->workspaces ? PIXCL_OK : pxl_out_of_memory(err);
}
