/* What a JPEG XL file says besides its pixels. */
#ifndef PXL_CODECS_JXL_HEADER_H
#define PXL_CODECS_JXL_HEADER_H

#include "codecs/jxl/stream.h"

/* A lossy file's profile only says what it was made from, and libjxl gives its pixels in another
 * unless it can describe that one by numbers. If so `given` receives that other, and is otherwise
 * left empty. Clear it even after a failure. */
pixcl_status pxl_jxl_read_header(const struct pxl_input *input, struct pxl_header *header,
                                 struct pxl_blob *given, pixcl_error *err);

#endif
