/* The functions of JPEG's codec. */
#ifndef PXL_CODECS_JPEG_JPEG_H
#define PXL_CODECS_JPEG_JPEG_H

#include "codecs/jpeg/settings.h"

extern const struct pxl_codec pxl_codec_jpeg;

pxl_list_fn pxl_list_jpeg;
pxl_decode_fn pxl_decode_jpeg;

/* The second obeys `extent` too, and the third is progressive whatever the settings say. */
pxl_encode_fn pxl_encode_jpeg, pxl_encode_fitted_jpeg, pxl_encode_progressive_jpeg;
pxl_open_book_fn pxl_open_mpo;

#endif
