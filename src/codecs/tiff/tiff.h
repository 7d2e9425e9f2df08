/* TIFF: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_TIFF_TIFF_H
#define PXL_CODECS_TIFF_TIFF_H

#include "codecs/codec.h"

/* Each is 0 unless it is given. The choices have libtiff's numbers, but for `polarity` and `alpha`,
 * which have one more. */
struct pxl_tiff_settings {
    int quality, depth;
    enum pxl_compression compress;
    enum pxl_switch keeps_compression;
    int strip_rows, predictor;
    struct pxl_tiff_tile {
        int width, height;
    } tile;
    int alpha, byte_order, fill_order, polarity, sample_format;
};

pxl_list_fn pxl_list_tiff;
pxl_decode_fn pxl_decode_tiff;
pxl_encode_fn pxl_encode_tiff, pxl_encode_big_tiff;
pxl_open_book_fn pxl_open_tiff_book, pxl_open_big_tiff_book;

#endif
