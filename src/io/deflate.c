#include "io/deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* On noisy data ISA-L comes within a few percent of zlib's size. On smooth or repetitive data it
 * may be twice as large, where libdeflate, at a fifth of the speed, is not. */
enum { QUICK_LEVEL = 1, THOROUGH_LEVEL = 6, ISAL_LEVEL = 2 };
enum { SAMPLE_BYTES = 1 << 15, NOISY_RATIO = 3 };

struct pxl_deflater {
    int level;
    struct libdeflate_compressor *thorough;
    z_stream walker;
    struct isal_zstream quick;
    uint8_t scratch[ISAL_DEF_LVL2_LARGE];
};

struct pxl_deflater *pxl_deflater_new(int level)
{
    struct pxl_deflater *deflater = calloc(1, sizeof *deflater);
    if (!deflater)
        return NULL;
    deflater->level = level;
    deflater->thorough = libdeflate_alloc_compressor(level < 0 ? THOROUGH_LEVEL : level);
    if (deflater->thorough && inflateInit2(&deflater->walker, -MAX_WBITS) == Z_OK)
        return deflater;
    pxl_deflater_free(deflater);
    return NULL;
}

void pxl_deflater_free(struct pxl_deflater *deflater)
{
    if (!deflater)
        return;
    libdeflate_free_compressor(deflater->thorough);
    inflateEnd(&deflater->walker);
    free(deflater);
}

static size_t deflate_quickly(struct pxl_deflater *deflater, const uint8_t *piece, size_t size,
                              bool last, uint8_t *packed)
{
    struct isal_zstream *stream = &deflater->quick;
    isal_deflate_stateless_init(stream);
    stream->level = ISAL_LEVEL;
    stream->level_buf = deflater->scratch;
    stream->level_buf_size = sizeof deflater->scratch;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last;
    stream->next_in = (uint8_t *)piece;
    stream->avail_in = (uint32_t)size;
    stream->next_out = packed;
    stream->avail_out = (uint32_t)pxl_deflate_bound(size);
    return isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

/* libdeflate always ends its stream. This clears the last block's final bit, which only inflating
 * can find, and fills the last byte by adding an empty stored block. */
static size_t reopen(struct pxl_deflater *deflater, uint8_t *packed, size_t size)
{
    enum { SPARE_BITS = 63, IN_LAST_BLOCK = 64, AT_BLOCK_END = 128, BLOCK_HEADER_BITS = 3 };
    z_stream *walker = &deflater->walker;
    inflateReset(walker);
    walker->next_in = packed;
    walker->avail_in = (uInt)size;
    size_t start = 0, end = 0; /* of the latest whole block, in bits */
    do {
        walker->next_out = deflater->scratch;
        walker->avail_out = sizeof deflater->scratch;
        if (inflate(walker, Z_BLOCK) != Z_OK)
            return 0;
        if (walker->data_type & AT_BLOCK_END) {
            start = end;
            end = 8 * walker->total_in - (size_t)(walker->data_type & SPARE_BITS);
        }
    } while (~walker->data_type & (IN_LAST_BLOCK | AT_BLOCK_END));

    static const uint8_t no_length[] = {0, 0, 0xff, 0xff};
    const size_t header_end = (end + BLOCK_HEADER_BITS + 7) / 8;
    packed[start / 8] &= (uint8_t) ~(1U << start % 8);
    packed[size] = 0;
    memcpy(packed + header_end, no_length, sizeof no_length);
    return header_end + sizeof no_length;
}

static bool is_noisy(struct pxl_deflater *deflater, const uint8_t *piece, size_t size,
                     uint8_t *packed)
{
    const size_t sample = PXL_MIN(size, SAMPLE_BYTES);
    return deflate_quickly(deflater, piece + (size - sample) / 2, sample, true, packed) >
           sample / NOISY_RATIO;
}

size_t pxl_deflate(struct pxl_deflater *deflater, const uint8_t *piece, size_t size, bool last,
                   uint8_t *packed)
{
    if (deflater->level == QUICK_LEVEL ||
        (deflater->level < 0 && is_noisy(deflater, piece, size, packed)))
        return deflate_quickly(deflater, piece, size, last, packed);
    const size_t packed_size = libdeflate_deflate_compress(deflater->thorough, piece, size, packed,
                                                           pxl_deflate_bound(size));
    return last ? packed_size : reopen(deflater, packed, packed_size);
}
