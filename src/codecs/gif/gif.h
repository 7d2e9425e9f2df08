/* GIF: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_GIF_GIF_H
#define PXL_CODECS_GIF_GIF_H

#include "codecs/codec.h"
#include "color/quantize.h"

struct pxl_gif_settings {
    enum pxl_dither dither;
    int interlace;
};

/* The row of the picture that an interlaced one stores at `index`. */
static inline int pxl_gif_interlaced_row(int index, int height)
{
    static const int firsts[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    int pass = 0;
    for (int rows; pass < 3 && index >= (rows = pxl_ceil_div(height - firsts[pass], steps[pass]));
         pass++)
        index -= rows;
    return firsts[pass] + index * steps[pass];
}

pxl_list_fn pxl_list_gif;
pxl_decode_fn pxl_decode_gif;
pxl_encode_fn pxl_encode_gif;
pxl_open_book_fn pxl_open_gif_book;

#endif
