/* JPEG: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_JPEG_JPEG_H
#define PXL_CODECS_JPEG_JPEG_H

#include "codecs/codec.h"

struct pxl_jpeg_settings {
    int quality;
    bool optimize;
};

extern const struct pxl_codec pxl_codec_jpeg;

pxl_list_fn pxl_list_jpeg;
pxl_decode_fn pxl_decode_jpeg;
pxl_encode_fn pxl_encode_jpeg;

#endif
