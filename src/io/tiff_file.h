/* A libtiff handle on an input or an output, with its own record of what went wrong. */
#ifndef PXL_IO_TIFF_FILE_H
#define PXL_IO_TIFF_FILE_H

#include <tiffio.h>

#include "io/codec.h"

/* Starts with one of `input` and `output` set, and the rest zero. */
struct pxl_tiff {
    const struct pxl_input *input;
    struct pxl_output *output;
    TIFF *handle;
    uint64_t offset;
    pixcl_error error; /* the first since it was cleared */
};

/* `mode` is as for TIFFOpen(). */
pixcl_status pxl_tiff_open(struct pxl_tiff *tiff, const char *mode, pixcl_error *err);

/* Fails if libtiff's call did not succeed, or if it reported damage and went on. */
pixcl_status pxl_tiff_check(const struct pxl_tiff *tiff, bool succeeded, pixcl_error *err);

void pxl_tiff_close(struct pxl_tiff *tiff);

#endif
