/* Decoding a band of a TIFF's strips or tiles, on all threads. */
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/tiff/decoder.h"

/* Less does not pay for waking a thread; and more is not held for its sake. */
enum { BYTES_A_THREAD = 1 << 19, MOST_BYTES_A_THREAD = 8 << 20 };

struct band {
    struct pxl_tiff_decoder *decoder;
    size_t count;
    atomic_size_t next;
    atomic_int next_thread;

    pthread_mutex_t lock;
    size_t first_failed; /* whose error is given, however the threads shared the blocks */
    pixcl_error error;
};

static size_t blocks_in_row(const struct pxl_tiff_decoder *d)
{
    return (size_t)d->planes * d->blocks_across;
}

void pxl_tiff_plan_bands(struct pxl_tiff_decoder *d, const struct pxl_port_request *request)
{
    d->depth = 1;
    d->threads = 1;
    if (!request || d->compression == COMPRESSION_NONE ||
        (d->method != BY_STRIPS && d->method != BY_TILES))
        return;
    const size_t row_size = blocks_in_row(d) * d->block_size,
                 rows = (d->height - 1) / d->block_height + 1;
    const size_t threads = PXL_MIN((size_t)request->threads, rows * row_size / BYTES_A_THREAD);
    if (threads < 2 || d->block_size > MOST_BYTES_A_THREAD)
        return;
    const size_t wanted = threads * PXL_MAX(BYTES_A_THREAD, d->block_size);
    d->depth = (uint32_t)PXL_MIN((wanted - 1) / row_size + 1, rows);
    d->threads = (int)PXL_MIN(threads, d->depth * blocks_in_row(d));
    d->pool = request->pool;
}

static bool ask_libtiff(struct pxl_tiff_decoder *d, uint8_t *block, uint32_t number, uint32_t y,
                        size_t size)
{
    TIFF *handle = d->tiff.handle;
    if (pxl_tiff_is_fax(d))
        memset(block, 0, d->block_size); /* for any lines that it lacks */
    switch (d->method) {
    case BY_ROWS:
        return TIFFReadScanline(handle, block, y, 0) > 0;
    case BY_STRIPS:
        return TIFFReadEncodedStrip(handle, number, block, (tmsize_t)size) > 0;
    case BY_TILES:
        return TIFFReadEncodedTile(handle, number, block, (tmsize_t)size) > 0;
    default:
        d->converter.row_offset = (int)y;
        return TIFFRGBAImageGet(&d->converter, (uint32_t *)block, d->width,
                                PXL_MIN(d->block_height, d->height - y));
    }
}

static pixcl_status read_block(struct pxl_tiff_decoder *d, const struct pxl_tiff_decoder *owner,
                               size_t index, pixcl_error *err)
{
    uint8_t *block = owner->band + index * d->block_size;
    const int plane = (int)(index % blocks_in_row(d) / d->blocks_across);
    const uint32_t x = (uint32_t)(index % d->blocks_across) * d->block_width;
    const uint32_t y = owner->next_row + (uint32_t)(index / blocks_in_row(d)) * d->block_height;
    const uint32_t number = pxl_tiff_block_number(d, plane, x, y);
    const size_t size = d->method == BY_TILES
                            ? d->block_size
                            : PXL_MIN(d->block_height, d->height - y) * d->block_stride;
    if (pxl_tiff_inflate(d, number, block, size))
        return PIXCL_OK;
    return pxl_tiff_judge(d, number, y, ask_libtiff(d, block, number, y, size),
                          y == 0 || number != pxl_tiff_block_number(d, plane, x, y - 1), err);
}

static void read_blocks(void *user)
{
    struct band *band = user;
    const int thread = band->next_thread++;
    struct pxl_tiff_decoder *d =
        thread ? (struct pxl_tiff_decoder *)band->decoder->others[thread - 1] : band->decoder;
    for (size_t index; (index = band->next++) < band->count;) {
        pixcl_error error = {0};
        if (read_block(d, band->decoder, index, &error) == PIXCL_OK)
            continue;
        band->next = band->count;
        pthread_mutex_lock(&band->lock);
        if (index < band->first_failed) {
            band->first_failed = index;
            band->error = error;
        }
        pthread_mutex_unlock(&band->lock);
    }
}

static pixcl_status open_other(const struct pxl_tiff_decoder *d, struct pxl_reader **reader,
                               pixcl_error *err)
{
    struct pxl_header header = {0};
    const struct pxl_page page = {TIFFCurrentDirOffset(d->tiff.handle)};
    TRY(pxl_decode_tiff(&(struct pxl_decoding){d->tiff.input, &page}, &header, reader, err));
    const struct pxl_tiff_decoder *other = (struct pxl_tiff_decoder *)*reader;
    const bool is_alike = other->method == d->method && other->height == d->height &&
                          other->block_height == d->block_height &&
                          other->block_stride == d->block_stride && other->planes == d->planes &&
                          other->blocks_across == d->blocks_across;
    return is_alike ? PIXCL_OK : pxl_overwritten(err);
}

static pixcl_status start(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    d->band = calloc(d->depth * blocks_in_row(d), d->block_size);
    d->others = calloc((size_t)d->threads, sizeof(struct pxl_reader *));
    if (!d->band || !d->others)
        return pxl_out_of_memory(err);
    for (int i = 0; i < d->threads - 1; i++)
        TRY(open_other(d, &d->others[i], err));
    return PIXCL_OK;
}

pixcl_status pxl_tiff_read_band(struct pxl_tiff_decoder *d, pixcl_error *err)
{
    if (!d->band)
        TRY(start(d, err));
    const uint32_t rows = PXL_MIN(d->depth, (d->height - d->next_row - 1) / d->block_height + 1);
    struct band band = {d, rows * blocks_in_row(d), .lock = PTHREAD_MUTEX_INITIALIZER, SIZE_MAX};
    if (d->threads > 1)
        pxl_pool_share(d->pool, d->threads, read_blocks, &band);
    else
        read_blocks(&band);
    return pxl_error_copy(err, &band.error);
}

void pxl_tiff_free_bands(struct pxl_tiff_decoder *d)
{
    for (struct pxl_reader **other = d->others; other && *other; other++)
        (*other)->close(*other);
    free(d->others);
    free(d->band);
    free(d->packed);
    libdeflate_free_decompressor(d->inflater);
}
