/* PNG: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_PNG_PNG_H
#define PXL_CODECS_PNG_PNG_H

#include "codecs/codec.h"

struct pxl_png_settings {
    int quality;
    enum pxl_compression compress;
};

pxl_list_fn pxl_list_png;
pxl_decode_fn pxl_decode_png;
pxl_encode_fn pxl_encode_png;

#endif
