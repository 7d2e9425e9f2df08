#include "codecs/tiff/chain.h"

#include <stdlib.h>

#include "base/bytes.h"

/* It leaves room for tags. */
#define MOST_CLASSIC_BYTES 0xf0000000

enum { CLASSIC = 4, BIG = 8 };

/* A directory is a count, entries and a link. An entry is a tag, a type, a count and a value. */
static int count_size(int word)
{
    return word == BIG ? 8 : 2;
}

static size_t entry_size(int word)
{
    return 4 + 2 * (size_t)word;
}

static uint64_t value_size(const uint8_t *entry, int word, bool big_endian)
{
    return (uint64_t)TIFFDataWidth(pxl_get_number(entry + 2, 2, big_endian)) *
           pxl_get_wide(entry + 4, word, big_endian);
}

static bool points_to_directory(const uint8_t *entry, bool big_endian)
{
    const unsigned tag = pxl_get_number(entry, 2, big_endian);
    return tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD || tag == TIFFTAG_INTEROPERABILITYIFD;
}

void pxl_tiff_move_directory(const struct pxl_tiff_chain *chain, uint8_t *directory,
                             uint64_t distance)
{
    const int word = chain->word;
    const bool order = chain->big_endian;
    uint8_t *entry = directory + count_size(word);
    for (uint64_t left = pxl_get_wide(directory, count_size(word), order); left;
         left--, entry += entry_size(word)) {
        uint8_t *value = entry + 4 + word;
        if (value_size(entry, word, order) > (uint64_t)word || points_to_directory(entry, order))
            pxl_put_number(value, word, order, pxl_get_wide(value, word, order) + distance);
    }
}

static pixcl_status read_number(const struct pxl_tiff_chain *chain, uint64_t offset, int size,
                                uint64_t *number, pixcl_error *err)
{
    uint8_t bytes[8];
    TRY(pxl_output_read_at(chain->output, offset, bytes, (size_t)size, err));
    *number = pxl_get_wide(bytes, size, chain->big_endian);
    return PIXCL_OK;
}

static pixcl_status link_to(struct pxl_tiff_chain *chain, uint64_t directory, pixcl_error *err)
{
    const int word = chain->word;
    uint8_t bytes[8] = {0};
    uint64_t count;
    pxl_put_number(bytes, word, chain->big_endian, directory);
    TRY(pxl_output_write_at(chain->output, chain->link, bytes, (size_t)word, err));
    TRY(read_number(chain, directory, count_size(word), &count, err));
    chain->link = directory + (uint64_t)count_size(word) + count * entry_size(word);
    return PIXCL_OK;
}

/* A book leaves room for the longer kind. */
static pixcl_status write_header(struct pxl_tiff_chain *chain, pixcl_error *err)
{
    const bool is_big = chain->word == BIG, order = chain->big_endian;
    uint8_t bytes[PXL_TIFF_HEADER_BYTES] = {0};
    pxl_put_number(bytes, 2, order, order ? TIFF_BIGENDIAN : TIFF_LITTLEENDIAN);
    pxl_put_number(bytes + 2, 2, order, is_big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
    pxl_put_number(bytes + 4, 2, order, is_big ? BIG : 0);
    chain->link = (uint64_t)chain->word;
    return pxl_output_write_at(chain->output, 0, bytes, sizeof bytes >> !(is_big || chain->is_book),
                               err);
}

/* Becoming a BigTIFF. Pixels and long values stay where they are, and directories are copied. */

static pixcl_status widen_directory(const struct pxl_tiff_chain *chain, uint64_t *offset,
                                    uint64_t *next, pixcl_error *err);

static pixcl_status widen_entry(const struct pxl_tiff_chain *chain, uint64_t offset, uint8_t *to,
                                pixcl_error *err)
{
    const bool order = chain->big_endian;
    uint8_t from[4 + 2 * CLASSIC], *value = to + 4 + BIG;
    TRY(pxl_output_read_at(chain->output, offset, from, sizeof from, err));
    memcpy(to, from, 4);
    pxl_put_number(to + 4, BIG, order, pxl_get_wide(from + 4, CLASSIC, order));
    const uint64_t size = value_size(from, CLASSIC, order);
    uint64_t target = pxl_get_wide(from + 4 + CLASSIC, CLASSIC, order);
    if (points_to_directory(from, order)) {
        TRY(widen_directory(chain, &target, &(uint64_t){0}, err));
        pxl_put_number(to + 2, 2, order, TIFF_IFD8);
    } else if (size <= BIG) {
        return pxl_output_read_at(chain->output, size > CLASSIC ? target : offset + 4 + CLASSIC,
                                  value, size, err);
    }
    pxl_put_number(value, BIG, order, target);
    return PIXCL_OK;
}

/* Moves `*offset` to the copy, and gives the old one's link. */
static pixcl_status widen_directory(const struct pxl_tiff_chain *chain, uint64_t *offset,
                                    uint64_t *next, pixcl_error *err)
{
    uint64_t count;
    TRY(read_number(chain, *offset, 2, &count, err));
    const uint64_t entries = *offset + 2;
    TRY(read_number(chain, entries + count * entry_size(CLASSIC), CLASSIC, next, err));
    const size_t size = BIG + count * entry_size(BIG) + BIG;
    uint8_t *copy = calloc(size, 1);
    if (!copy)
        return pxl_out_of_memory(err);
    pxl_put_number(copy, BIG, chain->big_endian, count);
    pixcl_status status = PIXCL_OK;
    for (uint64_t i = 0; status == PIXCL_OK && i < count; i++)
        status = widen_entry(chain, entries + i * entry_size(CLASSIC),
                             copy + BIG + i * entry_size(BIG), err);
    *offset = (pxl_output_size(chain->output) + 1) / 2 * 2;
    if (status == PIXCL_OK)
        status = pxl_output_write_at(chain->output, *offset, copy, size, err);
    free(copy);
    return status;
}

static pixcl_status widen(struct pxl_tiff_chain *chain, pixcl_error *err)
{
    uint64_t next = 0;
    if (chain->pages)
        TRY(read_number(chain, CLASSIC, CLASSIC, &next, err));
    chain->word = BIG;
    TRY(write_header(chain, err));
    for (uint64_t directory; (directory = next);) {
        TRY(widen_directory(chain, &directory, &next, err));
        TRY(link_to(chain, directory, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_tiff_chain_prepare(struct pxl_tiff_chain *chain, double size, pixcl_error *err)
{
    if (chain->word == CLASSIC &&
        (double)pxl_output_size(chain->output) + size > MOST_CLASSIC_BYTES)
        return widen(chain, err);
    return chain->pages ? PIXCL_OK : write_header(chain, err);
}

pixcl_status pxl_tiff_chain_add(struct pxl_tiff_chain *chain, const struct pxl_tiff *tiff,
                                pixcl_error *err)
{
    chain->pages++;
    return link_to(chain, pxl_get_wide(tiff->header + chain->word, chain->word, chain->big_endian),
                   err);
}
