/* A libtiff handle on an input or an output, with its own record of what went wrong. */
#ifndef PXL_CODECS_TIFF_FILE_H
#define PXL_CODECS_TIFF_FILE_H

#include <tiffio.h>

#include "base/text.h"
#include "codecs/tiff/tiff.h"

enum { PXL_TIFF_HEADER_BYTES = 16 }; /* of BigTIFF; the other kind has half */

/* What the fax decoders have said of a block's lines. */
struct pxl_fax_lines {
    uint32_t longest,
        worst_miss;         /* of those that have another length than the header's, in pixels */
    uint32_t first_missing; /* plus 1, if the data ends early; else 0 */
};

/* Starts with one of `input`, `output` and `copy` set, and the rest zero. */
struct pxl_tiff {
    const struct pxl_input *input;
    struct pxl_output *output;
    struct pxl_text *copy; /* gets all that is written, in that order */
    TIFF *handle;
    uint64_t offset;
    uint8_t header[PXL_TIFF_HEADER_BYTES]; /* an output's, which is kept from the file */
    pixcl_error error;                     /* the first since it was cleared */

    /* Warnings that may or may not mean damage */
    bool jpeg_warned;
    struct pxl_fax_lines fax;
};

/* `mode` is as for TIFFOpen(). */
pixcl_status pxl_tiff_open(struct pxl_tiff *tiff, const char *mode, pixcl_error *err);

/* Opens it for reading, at the directory at `offset`. */
pixcl_status pxl_tiff_open_page(struct pxl_tiff *tiff, uint64_t offset, pixcl_error *err);

/* Fails if libtiff's call did not succeed, or if it reported damage and went on. */
pixcl_status pxl_tiff_check(const struct pxl_tiff *tiff, bool succeeded, pixcl_error *err);

void pxl_tiff_close(struct pxl_tiff *tiff);

#endif
