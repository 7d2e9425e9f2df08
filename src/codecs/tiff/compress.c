/* A libtiff handle serves one thread. So each thread has one that only keeps what it is to write,
 * and the page's own handle then writes those bytes as they are. */
#include "codecs/tiff/compress.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/tiff/pack.h"

/* Less does not pay for waking a thread; and more is not held for its sake. */
enum { BYTES_A_THREAD = 1 << 19, MOST_BYTES_A_THREAD = 8 << 20 };

struct worker {
    struct pxl_tiff tiff;
    uint8_t *tile;
};

struct pxl_tiff_compressor {
    struct pxl_tiff *tiff;
    const struct pxl_encoding *encoding;
    const struct pxl_tiff_form *form;
    size_t row_size, block_stride;
    int across, band_rows, threads;
    struct pxl_arena arena;
    struct worker *workers;      /* with one thread, only its `tile` is used */
    struct pxl_text *compressed; /* for each block of the band */

    uint8_t *band;
    int top, rows; /* that it holds */
    atomic_int next_block, next_worker;
};

static int blocks_held(const struct pxl_tiff_compressor *c)
{
    return pxl_ceil_div(c->rows, c->form->block_height) * c->across;
}

static uint32_t block_number(const struct pxl_tiff_compressor *c, int index)
{
    return (uint32_t)(c->top / c->form->block_height) * (uint32_t)c->across + (uint32_t)index;
}

static bool encode_block(const struct pxl_tiff_compressor *c, TIFF *handle, uint8_t *tile,
                         int index)
{
    const size_t height = (size_t)c->form->block_height, top = (size_t)(index / c->across) * height;
    const size_t rows = PXL_MIN(height, (size_t)c->rows - top),
                 left = (size_t)(index % c->across) * c->block_stride;
    uint8_t *first = c->band + top * c->row_size + left;
    if (!tile)
        return TIFFWriteEncodedStrip(handle, block_number(c, index), first,
                                     (tmsize_t)(rows * c->row_size)) > 0;
    const size_t size = PXL_MIN(c->block_stride, c->row_size - left);
    if (size < c->block_stride || rows < height)
        memset(tile, 0, c->block_stride * height);
    for (size_t y = 0; y < rows; y++)
        memcpy(tile + y * c->block_stride, first + y * c->row_size, size);
    return TIFFWriteEncodedTile(handle, block_number(c, index), tile,
                                (tmsize_t)(c->block_stride * height)) > 0;
}

static void compress_blocks(void *user)
{
    struct pxl_tiff_compressor *c = user;
    struct worker *worker = &c->workers[c->next_worker++];
    for (int index; (index = c->next_block++) < blocks_held(c);) {
        struct pxl_text *bytes = worker->tiff.copy = &c->compressed[index];
        bytes->length = 0;
        if (!encode_block(c, worker->tiff.handle, worker->tile, index))
            bytes->failed = true;
    }
}

static pixcl_status write_band(struct pxl_tiff_compressor *c, pixcl_error *err)
{
    TIFF *handle = c->tiff->handle;
    if (c->threads == 1) {
        for (int i = 0; i < blocks_held(c); i++)
            TRY(pxl_tiff_check(c->tiff, encode_block(c, handle, c->workers->tile, i), err));
        return PIXCL_OK;
    }
    c->next_block = c->next_worker = 0;
    pxl_pool_share(c->encoding->pool, c->threads, compress_blocks, c);
    for (int i = 0; i < c->threads; i++)
        TRY(pxl_tiff_check(&c->workers[i].tiff, true, err));
    for (int i = 0; i < blocks_held(c); i++) {
        const struct pxl_text *bytes = &c->compressed[i];
        if (bytes->failed)
            return pxl_out_of_memory(err);
        const tmsize_t written = (c->form->is_tiled ? TIFFWriteRawTile : TIFFWriteRawStrip)(
            handle, block_number(c, i), bytes->chars, (tmsize_t)bytes->length);
        TRY(pxl_tiff_check(c->tiff, written > 0, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_tiff_compress_row(struct pxl_tiff_compressor *c, const uint8_t *row,
                                   pixcl_error *err)
{
    pxl_tiff_pack_row(c->encoding, c->form, c->band + (size_t)c->rows++ * c->row_size, row);
    if (c->rows < c->band_rows && c->top + c->rows < c->encoding->height)
        return PIXCL_OK;
    TRY(write_band(c, err));
    c->top += c->rows;
    c->rows = 0;
    return PIXCL_OK;
}

/* The other schemes are quick, or put tables of their own into the page's directory. */
static bool stands_alone(int scheme)
{
    return scheme == COMPRESSION_ADOBE_DEFLATE || scheme == COMPRESSION_LZW ||
           scheme == COMPRESSION_ZSTD || scheme == COMPRESSION_LZMA;
}

static void plan_bands(struct pxl_tiff_compressor *c)
{
    const size_t height = (size_t)c->encoding->height, block_height = (size_t)c->form->block_height;
    const size_t block_size = c->block_stride * block_height;
    size_t threads = PXL_MIN((size_t)c->encoding->threads, height * c->row_size / BYTES_A_THREAD);
    if (threads < 2 || !stands_alone(c->form->scheme) || block_size > MOST_BYTES_A_THREAD)
        threads = 1;
    const size_t blocks = threads > 1 ? threads * (BYTES_A_THREAD / block_size + 1) : 1;
    const size_t depth = PXL_MIN((blocks - 1) / (size_t)c->across, (height - 1) / block_height) + 1;
    c->band_rows = (int)PXL_MIN(depth * block_height, height);
    c->threads = (int)PXL_MIN(threads, depth * (size_t)c->across);
}

static pixcl_status open_worker(struct pxl_tiff_compressor *c, struct worker *worker,
                                pixcl_error *err)
{
    if (c->form->is_tiled &&
        !(worker->tile =
              PXL_NEW(&c->arena, uint8_t, c->block_stride * (size_t)c->form->block_height)))
        return pxl_out_of_memory(err);
    if (c->threads == 1)
        return PIXCL_OK;
    worker->tiff.copy = c->compressed;
    TRY(pxl_tiff_open(&worker->tiff, TIFFIsBigEndian(c->tiff->handle) ? "wb8" : "wl8", err));
    pxl_tiff_set_form(worker->tiff.handle, c->encoding, c->form);
    return pxl_tiff_check(&worker->tiff, true, err);
}

static int blocks_in_band(const struct pxl_tiff_compressor *c)
{
    return pxl_ceil_div(c->band_rows, c->form->block_height) * c->across;
}

pixcl_status pxl_tiff_compressor_new(struct pxl_tiff *tiff, const struct pxl_encoding *encoding,
                                     const struct pxl_tiff_form *form,
                                     struct pxl_tiff_compressor **out, pixcl_error *err)
{
    struct pxl_tiff_compressor *c = *out = malloc(sizeof *c);
    if (!c)
        return pxl_out_of_memory(err);
    const int block_width = form->is_tiled ? form->block_width : encoding->width;
    *c = (struct pxl_tiff_compressor){tiff,
                                      encoding,
                                      form,
                                      pxl_tiff_row_size(form, encoding->width),
                                      pxl_tiff_row_size(form, block_width),
                                      pxl_ceil_div(encoding->width, block_width)};
    plan_bands(c);
    c->band = malloc((size_t)c->band_rows * c->row_size);
    c->workers = PXL_NEW(&c->arena, struct worker, c->threads);
    c->compressed = PXL_NEW(&c->arena, struct pxl_text, blocks_in_band(c));
    if (!c->band || !c->workers || !c->compressed)
        return pxl_out_of_memory(err);
    for (int i = 0; i < c->threads; i++)
        TRY(open_worker(c, &c->workers[i], err));
    return PIXCL_OK;
}

void pxl_tiff_compressor_free(struct pxl_tiff_compressor *c)
{
    if (!c)
        return;
    for (int i = 0; c->workers && i < c->threads; i++)
        pxl_tiff_close(&c->workers[i].tiff);
    for (int i = 0; c->compressed && i < blocks_in_band(c); i++)
        free(c->compressed[i].chars);
    pxl_arena_free(&c->arena);
    free(c->band);
    free(c);
}
