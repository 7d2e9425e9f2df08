/* Compressing a band of a page's strips or tiles on all threads, and writing them in order. */
#ifndef PXL_CODECS_TIFF_COMPRESS_H
#define PXL_CODECS_TIFF_COMPRESS_H

#include "codecs/tiff/form.h"

struct pxl_tiff_compressor;

/* `tiff` has been told the form. It and the others must outlast the compressor. Even after a
 * failure, the caller frees any. */
pixcl_status pxl_tiff_compressor_new(struct pxl_tiff *tiff, const struct pxl_encoding *encoding,
                                     const struct pxl_tiff_form *form,
                                     struct pxl_tiff_compressor **out, pixcl_error *err);
void pxl_tiff_compressor_free(struct pxl_tiff_compressor *compressor);

/* Takes the page's next row, as the encoding has it. */
pixcl_status pxl_tiff_compress_row(struct pxl_tiff_compressor *compressor, const uint8_t *row,
                                   pixcl_error *err);

#endif
