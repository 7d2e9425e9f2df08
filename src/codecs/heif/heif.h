/* HEIC: pictures that are coded by HEVC, in a HEIF file. */
#ifndef PXL_CODECS_HEIF_HEIF_H
#define PXL_CODECS_HEIF_HEIF_H

#include "codecs/codec.h"

pxl_list_fn pxl_list_heic;
pxl_decode_fn pxl_decode_heic;
pxl_encode_fn pxl_encode_heic;
pxl_open_book_fn pxl_open_heic_book;

#endif
