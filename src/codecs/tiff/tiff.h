/* TIFF: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_TIFF_TIFF_H
#define PXL_CODECS_TIFF_TIFF_H

#include "codecs/codec.h"

struct pxl_tiff_settings {
    int quality;
    enum pxl_compression compress;
};

pxl_list_fn pxl_list_tiff;
pxl_decode_fn pxl_decode_tiff;
pxl_encode_fn pxl_encode_tiff;

#endif
