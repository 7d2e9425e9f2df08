/* JPEG XL, through libjxl. */
#ifndef PXL_CODECS_JXL_JXL_H
#define PXL_CODECS_JXL_JXL_H

#include <jxl/decode.h>

#include "codecs/codec.h"

#define PXL_JXL_QUOTE(major, minor) "libjxl" #major "." #minor
#define PXL_JXL_NAME(major, minor) PXL_JXL_QUOTE(major, minor)
#define PXL_JXL_PACKAGE PXL_JXL_NAME(JPEGXL_MAJOR_VERSION, JPEGXL_MINOR_VERSION)

struct pxl_jxl_settings {
    int quality;
    enum pxl_compression compress;
    int effort;
    double distance; /* negative unless it is given */
};

pxl_list_fn pxl_list_jxl;
pxl_decode_fn pxl_decode_jxl;
pxl_encode_fn pxl_encode_jxl;
pxl_open_book_fn pxl_open_jxl_book;

static inline JxlPixelFormat pxl_jxl_format(struct pxl_layout layout)
{
    return (JxlPixelFormat){(uint32_t)layout.channels, layout.sample == PXL_U8    ? JXL_TYPE_UINT8
                                                       : layout.sample == PXL_U16 ? JXL_TYPE_UINT16
                                                                                  : JXL_TYPE_FLOAT};
}

#endif
