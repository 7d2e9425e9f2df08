/* Reading JPEG through libjpeg-turbo: every header, and the scans that pixcl's own decoder
 * declines. */
#ifndef PXL_CODECS_JPEG_LIBJPEG_READ_H
#define PXL_CODECS_JPEG_LIBJPEG_READ_H

#include "codecs/jpeg/jpeg.h"
#include "codecs/jpeg/trap.h"

struct pxl_libjpeg_reader {
    struct pxl_reader reader;
    struct jpeg_decompress_struct jpeg;

    /* The rest is private. */
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    struct pxl_jpeg_trap trap;
    struct pxl_cursor cursor;
    bool ran_out;
};

/* As a pxl_decode_fn. */
pixcl_status pxl_libjpeg_open(const struct pxl_decoding *decoding, struct pxl_header *header,
                              struct pxl_libjpeg_reader **reader, pixcl_error *err);

/* The offset of the next byte that it will read. At first that is the first scan's first. */
uint64_t pxl_libjpeg_position(const struct pxl_libjpeg_reader *reader);

/* Reads all of a progressive file's scans, after which its rows can still be read. Gives an array
 * of blocks for each component; or NULL if some bits are missing, which libjpeg makes up for as it
 * gives rows. */
pixcl_status pxl_libjpeg_read_scans(struct pxl_libjpeg_reader *reader, jvirt_barray_ptr **arrays,
                                    pixcl_error *err);

#endif
