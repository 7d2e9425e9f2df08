/* Huffman tables: those that a walk looks up, and those that an encoder writes. */
#ifndef PXL_CODECS_JPEG_HUFFMAN_H
#define PXL_CODECS_JPEG_HUFFMAN_H

#include "codecs/jpeg/scan.maths.h"
#include "codecs/jpeg/symbols.maths.h"
#include "codecs/jpeg/trap.h"

/* A table's 256 codes are at least half a tail each, and may start and end within one. One more
 * tail holds no code. */
enum {
    PXL_JPEG_MOST_ENTRIES =
        PXL_JPEG_MOST_TABLES * (PXL_JPEG_TABLE + 130 * PXL_JPEG_TAIL) + PXL_JPEG_TAIL
};

/* Past any symbol's place, and a mask for them all. */
enum { PXL_JPEG_NO_PLACE = 1023 };

struct pxl_jpeg_tables {
    struct pxl_jpeg_scan scan;
    /* For a symbol's place: the next one's, above its table's start; and its coefficient's offset.
     */
    uint32_t next[PXL_JPEG_NO_PLACE + 1];
    uint16_t offsets[PXL_JPEG_NO_PLACE + 1];
    int table_count, entry_count;
    uint32_t entries[PXL_JPEG_MOST_ENTRIES];
};

/* Whether all of a picture is in one scan of the usual kind, as far as its header tells. */
bool pxl_jpeg_is_one_scan(const struct jpeg_decompress_struct *jpeg);

/* For such a scan. Returns false if a table is missing or wrong, which libjpeg has the words for.
 */
bool pxl_jpeg_read_tables(const struct jpeg_decompress_struct *jpeg,
                          const struct pxl_jpeg_frame *frame, struct pxl_jpeg_tables *tables);

/* Replaces an encoder's tables with those that suit the symbols' counts, as libjpeg would. */
void pxl_jpeg_optimize_tables(struct jpeg_compress_struct *jpeg,
                              const uint64_t counts[PXL_JPEG_SYMBOLS]);

void pxl_jpeg_list_codes(const struct jpeg_compress_struct *jpeg, uint32_t codes[PXL_JPEG_SYMBOLS]);

/* The bits that so many of each symbol take. */
uint64_t pxl_jpeg_coded_bits(const uint32_t codes[PXL_JPEG_SYMBOLS],
                             const uint32_t counts[PXL_JPEG_SYMBOLS]);

#endif
