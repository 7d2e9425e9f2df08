/* What the parts of the PNG codec share. libpng reads every header and the rarer kinds of pixels.
 * Ordinary pixels go through ISA-L and libdeflate instead, which are several times as fast. */
#ifndef PXL_CODECS_PNG_FORMAT_H
#define PXL_CODECS_PNG_FORMAT_H

#include "codecs/png/png.h"

enum { PXL_PNG_SIGNATURE_BYTES = 8, PXL_PNG_HEAD_BYTES = 8, PXL_PNG_CRC_BYTES = 4 };
enum { PXL_PNG_SEQUENCE_BYTES = 4, PXL_PNG_FRAME_CONTROL_BYTES = 26 };

/* chunks.c */

struct pxl_png_chunk {
    char type[5];
    uint64_t offset; /* of its data */
    uint32_t size;
};

/* Moves to the first chunk from {0}, and then to each next one. `type` is empty at the end. */
pixcl_status pxl_png_next_chunk(const struct pxl_input *input, struct pxl_png_chunk *chunk,
                                pixcl_error *err);

/* Replaces `file` with a PNG file that holds only one frame of an animation. */
pixcl_status pxl_png_frame_file(const struct pxl_input *input, const struct pxl_page *frame,
                                struct pxl_blob *file, pixcl_error *err);

/* tags.c: finds the tags, before the pixels or after them. */
pixcl_status pxl_png_read_tags(const struct pxl_input *input, struct pxl_header *header,
                               pixcl_error *err);

/* rows.c: reads 8- or 16-bit rows that are not interlaced, from the IDAT chunk at `offset`. */
pixcl_status pxl_png_open_rows(const struct pxl_decoding *decoding, uint64_t offset,
                               const struct pxl_header *header, struct pxl_reader **reader,
                               pixcl_error *err);

/* filter.c. These read and write up to PXL_PNG_MARGIN bytes past the end of each row, and need
 * as many zeros before its start. `pixel` is the size of a pixel. */

enum { PXL_PNG_MARGIN = 32, PXL_PNG_FILTER_COUNT = 5 };

enum pxl_png_filter {
    PXL_PNG_NONE,
    PXL_PNG_SUB,
    PXL_PNG_UP,
    PXL_PNG_AVERAGE,
    PXL_PNG_PAETH,
    PXL_PNG_ANY
};

/* `filtered` starts with the number of its filter. */
void pxl_png_filter(uint8_t *filtered, const uint8_t *row, const uint8_t *above, size_t size,
                    size_t pixel, enum pxl_png_filter filter);
void pxl_png_unfilter(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                      size_t pixel);

#endif
