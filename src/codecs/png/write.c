/* Writing PNG on all threads. The rows are cut into pieces of a fixed size, each filtered and
 * compressed alone, so the bytes do not depend on the number of threads. */
#include <libdeflate.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/bytes.h"
#include "codecs/png/deflate.h"
#include "codecs/png/format.h"

enum { PIECE_BYTES = 1 << 19, PIECES_A_THREAD = 4, ZLIB_HEADER_BYTES = 2, ADLER_BYTES = 4 };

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
    struct piece gaps[REMEMBERED_GAPS];
};

struct encoder {
    struct pxl_encoder base;
    const struct pxl_encoding *encoding;
    struct pxl_png_file *file;
    struct pxl_arena arena;
    size_t row_size;
    int piece_rows, piece_count, workspace_count, level;

    /* The rows that wait to be compressed, which follow the last of those that were. */
    uint8_t *memory;
    int waiting, rows_done;
    struct piece written; /* without its bytes */

    struct piece *pieces; /* with room for the zlib header before each, and the checksum after */
    struct workspace *workspaces;
    atomic_int next_piece, next_workspace;
    atomic_bool out_of_memory;
};

static uint8_t *waiting_row(const struct encoder *e, int index)
{
    return e->memory + PXL_PNG_MARGIN + (size_t)(index + 1) * (e->row_size + PXL_PNG_MARGIN);
}

static void extend(struct piece *piece, const struct piece *more)
{
    piece->size += more->size;
    piece->filtered_size += more->filtered_size;
    piece->adler =
        (uint32_t)adler32_combine(piece->adler, more->adler, (z_off_t)more->filtered_size);
}

/* Compresses the rows from `first` up to `end` into `part->bytes`. */
static bool compress_rows(const struct encoder *e, struct workspace *workspace, int first, int end,
                          struct piece *part)
{
    const size_t line = e->row_size + 1;
    for (int y = first; y < end; y++)
        pxl_png_filter(workspace->filtered + (size_t)(y - first) * line, waiting_row(e, y),
                       waiting_row(e, y - 1), e->row_size, pxl_pixel_size(e->encoding->layout));
    part->filtered_size = (size_t)(end - first) * line;
    part->adler = libdeflate_adler32(1, workspace->filtered, part->filtered_size);
    part->size = pxl_deflate(workspace->deflater, workspace->filtered, part->filtered_size,
                             e->rows_done + end == e->encoding->height, part->bytes);
    return part->size > 0;
}

static bool add_rows(const struct encoder *e, struct workspace *workspace, int first, int end,
                     struct piece *piece)
{
    struct piece part = {piece->bytes + piece->size, .adler = 1};
    if (first < end && !compress_rows(e, workspace, first, end, &part))
        return false;
    extend(piece, &part);
    return true;
}

static bool add_gap(const struct encoder *e, struct workspace *workspace, int first, int end,
                    struct piece *piece)
{
    struct piece *gap = &workspace->gaps[(end - first) % REMEMBERED_GAPS];
    if (gap->filtered_size == (size_t)(end - first) * (e->row_size + 1)) {
        memcpy(piece->bytes + piece->size, gap->bytes, gap->size);
    } else {
        struct piece part = {piece->bytes + piece->size};
        uint8_t *copy = compress_rows(e, workspace, first, end, &part) ? malloc(part.size) : NULL;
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
static int end_of_gap(const struct encoder *e, int y, int end)
{
    end = PXL_MIN(end, e->encoding->height - 1 - e->rows_done);
    while (y < end && memcmp(waiting_row(e, y), waiting_row(e, y - 1), e->row_size) == 0)
        y++;
    return y;
}

static bool allocate(const struct encoder *e, struct workspace *workspace, struct piece *piece)
{
    const size_t most = (size_t)e->piece_rows * (e->row_size + 1);
    if (!workspace->deflater)
        workspace->deflater = pxl_deflater_new(e->level);
    if (!workspace->filtered)
        workspace->filtered = malloc(most);
    if (!piece->bytes)
        piece->bytes = malloc(ZLIB_HEADER_BYTES + pxl_deflate_bound(most) + ADLER_BYTES);
    *piece = (struct piece){piece->bytes, ZLIB_HEADER_BYTES, .adler = 1};
    return workspace->deflater && workspace->filtered && piece->bytes;
}

static bool compress_piece(const struct encoder *e, struct workspace *workspace, int index)
{
    struct piece *piece = &e->pieces[index];
    int first = index * e->piece_rows;
    const int end = PXL_MIN(first + e->piece_rows, e->waiting);
    if (!allocate(e, workspace, piece))
        return false;
    for (int y = first; e->level != 0 && y < end; y++) {
        const int gap_end = end_of_gap(e, y, end);
        if ((size_t)(gap_end - y) * e->row_size >= GAP_BYTES) {
            if (!add_rows(e, workspace, first, y, piece) ||
                !add_gap(e, workspace, y, gap_end, piece))
                return false;
            first = gap_end;
        }
        y = gap_end;
    }
    return add_rows(e, workspace, first, end, piece);
}

static void compress_pieces(void *user)
{
    struct encoder *e = user;
    struct workspace *workspace = &e->workspaces[atomic_fetch_add(&e->next_workspace, 1)];
    for (int index; (index = atomic_fetch_add(&e->next_piece, 1)) * e->piece_rows < e->waiting;)
        if (!compress_piece(e, workspace, index))
            e->out_of_memory = true;
}

static pixcl_status write_piece(struct encoder *e, const struct piece *piece, bool first, bool last,
                                pixcl_error *err)
{
    const size_t start = first ? 0 : ZLIB_HEADER_BYTES,
                 end = piece->size + (last ? ADLER_BYTES : 0);
    extend(&e->written, piece);
    pxl_put_number(piece->bytes, ZLIB_HEADER_BYTES, true, 0x789c);
    pxl_put_be32(piece->bytes + piece->size, e->written.adler);
    return pxl_png_write_chunk(e->file, "IDAT", piece->bytes + start, end - start, err);
}

static pixcl_status write_waiting(struct encoder *e, pixcl_error *err)
{
    const int count = pxl_ceil_div(e->waiting, e->piece_rows);
    const bool ends = e->rows_done + e->waiting == e->encoding->height;
    e->next_piece = e->next_workspace = 0;
    pxl_pool_share(e->encoding->pool, PXL_MIN(count, e->workspace_count), compress_pieces, e);
    if (e->out_of_memory)
        return pxl_out_of_memory(err);
    for (int i = 0; i < count; i++)
        TRY(write_piece(e, &e->pieces[i], e->rows_done == 0 && i == 0, ends && i == count - 1,
                        err));
    memcpy(waiting_row(e, -1), waiting_row(e, e->waiting - 1), e->row_size);
    e->rows_done += e->waiting;
    e->waiting = 0;
    return ends ? pxl_png_write_chunk(e->file, "IEND", "", 0, err) : PIXCL_OK;
}

static pixcl_status write_rows(struct pxl_writer *writer, const uint8_t *rows, size_t stride,
                               int count, pixcl_error *err)
{
    struct encoder *e = (struct encoder *)writer;
    for (int y = 0; y < count; y++, rows += stride) {
        pxl_copy_big_endian(waiting_row(e, e->waiting++), rows, e->row_size,
                            e->encoding->layout.sample);
        if (e->waiting == e->piece_count * e->piece_rows ||
            e->rows_done + e->waiting == e->encoding->height)
            TRY(write_waiting(e, err));
    }
    return PIXCL_OK;
}

static void close_encoder(struct pxl_encoder *encoder)
{
    struct encoder *e = (struct encoder *)encoder;
    for (int i = 0; e->pieces && i < e->piece_count; i++)
        free(e->pieces[i].bytes);
    for (int i = 0; e->workspaces && i < e->workspace_count; i++) {
        pxl_deflater_free(e->workspaces[i].deflater);
        free(e->workspaces[i].filtered);
        for (int g = 0; g < REMEMBERED_GAPS; g++)
            free(e->workspaces[i].gaps[g].bytes);
    }
    pxl_png_file_close(e->file);
    pxl_arena_free(&e->arena);
    free(e->memory);
    free(e);
}

static int level_of(const struct pxl_encoding *encoding)
{
    const struct pxl_png_settings *settings = encoding->settings;
    if (settings->compress == PXL_COMPRESS_NONE)
        return 0;
    if (settings->quality)
        return PXL_CLAMP(settings->quality / 10, 1, 9);
    /* Indexes at the quickest level already take less room than their colours at the default. */
    return encoding->palette ? 1 : -1;
}

pixcl_status pxl_encode_png(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                            pixcl_error *err)
{
    struct encoder *e = malloc(sizeof *e);
    if (!e)
        return pxl_out_of_memory(err);
    *e = (struct encoder){
        .base = {{write_rows}, close_encoder},
        .encoding = encoding,
        .row_size = (size_t)encoding->width * pxl_pixel_size(encoding->layout),
        .workspace_count = encoding->threads,
        .level = level_of(encoding),
        .written = {.adler = 1},
    };
    *encoder = &e->base;
    e->piece_rows = PXL_MIN((int)(PIECE_BYTES / e->row_size) + 1, encoding->height);
    e->piece_count = PXL_MIN(e->workspace_count == 1 ? 1 : e->workspace_count * PIECES_A_THREAD,
                             pxl_ceil_div(encoding->height, e->piece_rows));
    e->memory = calloc((size_t)e->piece_count * (size_t)e->piece_rows + 1,
                       e->row_size + 2 * (size_t)PXL_PNG_MARGIN);
    e->pieces = PXL_NEW(&e->arena, struct piece, e->piece_count);
    e->workspaces = PXL_NEW(&e->arena, struct workspace, e->workspace_count);
    return e->memory && e->pieces && e->workspaces ? pxl_png_file_open(encoding, &e->file, err)
                                                   : pxl_out_of_memory(err);
}
