#include "codecs/png/deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* ISA-L is the quick way. On noisy data it comes within a few percent of zlib's size, but on smooth
 * data it may be twice as large, and libdeflate takes over. */
enum { QUICK_LEVEL = 1, LEVELS = 10, ISAL_LEVEL = 2 };
enum { LOW = 1, MIDDLE = 3, USUAL = 6, HIGH = 7 };
enum { SAMPLE_BYTES = 1 << 15, NOISY_RATIO = 3 };

struct pxl_deflater {
    int level;
    struct libdeflate_compressor *thorough[LEVELS];
    z_stream walker;
    struct isal_zstream quick;
    uint8_t scratch[ISAL_DEF_LVL2_LARGE];
};

struct pxl_deflater *pxl_deflater_new(int level)
{
    struct pxl_deflater *deflater = calloc(1, sizeof *deflater);
    if (!deflater || inflateInit2(&deflater->walker, -MAX_WBITS) != Z_OK) {
        free(deflater);
        return NULL;
    }
    deflater->level = level;
    return deflater;
}

void pxl_deflater_free(struct pxl_deflater *deflater)
{
    if (!deflater)
        return;
    for (int level = 0; level < LEVELS; level++)
        libdeflate_free_compressor(deflater->thorough[level]);
    inflateEnd(&deflater->walker);
    free(deflater);
}

static size_t deflate_thoroughly(struct pxl_deflater *deflater, int level, const uint8_t *piece,
                                 size_t size, uint8_t *packed)
{
    struct libdeflate_compressor **compressor = &deflater->thorough[level];
    if (!*compressor && !(*compressor = libdeflate_alloc_compressor(level)))
        return 0;
    return libdeflate_deflate_compress(*compressor, piece, size, packed, pxl_deflate_bound(size));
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

/* The part of a piece with the fewest zeros, which is what decides its size. */
static const uint8_t *find_sample(const uint8_t *piece, size_t size)
{
    const uint8_t *busiest = piece;
    int most = 0;
    for (const uint8_t *part = piece; size >= SAMPLE_BYTES; size -= SAMPLE_BYTES) {
        uint16_t busy = 0;
        for (int i = 0; i < SAMPLE_BYTES; i++)
            busy += part[i] != 0;
        busiest = busy > most ? part : busiest;
        most = PXL_MAX(most, busy);
        part += SAMPLE_BYTES;
    }
    return busiest;
}

/* Levels differ up to tenfold in speed, and on most data hardly in size. This gives the lowest that
 * does nearly as well on a sample as the usual one, or a higher one where searching longer pays. It
 * gives -1 if memory ran out. */
static int choose_level(struct pxl_deflater *deflater, const uint8_t *sample, uint8_t *packed)
{
    static const double near = 1.08, far = 1.15;
    const double usual = (double)deflate_thoroughly(deflater, USUAL, sample, SAMPLE_BYTES, packed);
    const double low = (double)deflate_thoroughly(deflater, LOW, sample, SAMPLE_BYTES, packed);
    const double middle =
        (double)deflate_thoroughly(deflater, MIDDLE, sample, SAMPLE_BYTES, packed);
    if (usual * low * middle == 0)
        return -1;
    return low < near * usual      ? LOW
           : middle < near * usual ? MIDDLE
           : middle < far * usual  ? USUAL
                                   : HIGH;
}

size_t pxl_deflate(struct pxl_deflater *deflater, const uint8_t *piece, size_t size, bool last,
                   uint8_t *packed)
{
    int level = deflater->level;
    if (level == QUICK_LEVEL)
        return deflate_quickly(deflater, piece, size, last, packed);
    if (level < 0 && size < 2 * (size_t)SAMPLE_BYTES) {
        level = USUAL;
    } else if (level < 0) {
        const uint8_t *sample = find_sample(piece, size);
        if (deflate_quickly(deflater, sample, SAMPLE_BYTES, true, packed) >
            SAMPLE_BYTES / NOISY_RATIO)
            return deflate_quickly(deflater, piece, size, last, packed);
        level = choose_level(deflater, sample, packed);
    }
    const size_t packed_size =
        level < 0 ? 0 : deflate_thoroughly(deflater, level, piece, size, packed);
    return last || packed_size == 0 ? packed_size : reopen(deflater, packed, packed_size);
}

size_t pxl_deflate_trial(struct pxl_deflater *deflater, const uint8_t *piece, size_t size,
                         uint8_t *scratch)
{
    return deflate_quickly(deflater, piece, size, true, scratch);
}
