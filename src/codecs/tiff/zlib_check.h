/* Checking compressed bytes that another library inflates without checking. */
#ifndef PXL_CODECS_TIFF_ZLIB_CHECK_H
#define PXL_CODECS_TIFF_ZLIB_CHECK_H

#include "codecs/files/input.h"

/* Finds whether `size` bytes at `offset` hold a whole zlib stream that matches its checksum. */
pixcl_status pxl_zlib_check(const struct pxl_input *input, uint64_t offset, uint64_t size,
                            bool *sound, pixcl_error *err);

#endif
