/* The symbols that an encoder counts and codes: for luma and then for chroma, those of AC and of
 * DC. */
#ifndef PXL_CODECS_JPEG_SYMBOLS_MATHS_H
#define PXL_CODECS_JPEG_SYMBOLS_MATHS_H

#include "codecs/jpeg/frame.maths.h"

enum {
    /* An AC symbol is 16 times the zeros before a value, plus the value's bits. */
    PXL_JPEG_END_OF_BLOCK = 0,
    PXL_JPEG_SIXTEEN_ZEROS = 0xf0,
    PXL_JPEG_DC_SYMBOLS = 256, /* the first of them; each adds its value's bits */
    PXL_JPEG_CHROMA_SYMBOLS = PXL_JPEG_DC_SYMBOLS + 16,
    PXL_JPEG_SYMBOLS = 2 * PXL_JPEG_CHROMA_SYMBOLS,

    /* A symbol's code is held with room for its value, above this many bits for their length. */
    PXL_JPEG_LENGTH_BITS = 5,
};

#define PXL_JPEG_CODE_LENGTH(code) ((code) % (1 << PXL_JPEG_LENGTH_BITS))

/* The bits that follow the code of a value of `size` bits. */
#define PXL_JPEG_VALUE_BITS(value, size) (((value) + ((value) >> 31)) & ((1 << (size)) - 1))

#endif
