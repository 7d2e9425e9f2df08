/* What a JPEG XL file says besides its pixels. */
#ifndef PXL_CODECS_JXL_HEADER_H
#define PXL_CODECS_JXL_HEADER_H

#include "codecs/jxl/stream.h"

/* A lossy file's profile says only what it was made from, and libjxl then gives linear sRGB. */
pixcl_status pxl_jxl_read_header(const struct pxl_input *input, struct pxl_header *header,
                                 bool *gives_linear, pixcl_error *err);

#endif
