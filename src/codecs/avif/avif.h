/* AVIF, through libavif. */
#ifndef PXL_CODECS_AVIF_AVIF_H
#define PXL_CODECS_AVIF_AVIF_H

#include <avif/avif.h>

#include "codecs/codec.h"

#if AVIF_VERSION_MAJOR == 0
#define PXL_AVIF_PACKAGE "libavif15"
#else
#define PXL_AVIF_PACKAGE "libavif16"
#endif

enum { PXL_AVIF_LONGEST_SIDE = 1 << 16 };

pxl_list_fn pxl_list_avif;
pxl_decode_fn pxl_decode_avif;
pxl_encode_fn pxl_encode_avif;
pxl_open_book_fn pxl_open_avif_book;

#endif
