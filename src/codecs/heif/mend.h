/* Putting right what libheif has written. */
#ifndef PXL_CODECS_HEIF_MEND_H
#define PXL_CODECS_HEIF_MEND_H

#include "codecs/files/output.h"

/* libheif 1.15 gives a turned picture's size after its turn, both in place and in value, and later
 * versions refuse that. This writes its file with the size as it is stored. */
pixcl_status pxl_heif_write_mended(struct pxl_output *output, const uint8_t *bytes, size_t size,
                                   pixcl_error *err);

#endif
