/* PNG: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_PNG_PNG_H
#define PXL_CODECS_PNG_PNG_H

#include "codecs/codec.h"
#include "color/quantize.h"

struct pxl_png_settings {
    int quality, level, filter;
    enum pxl_compression compress;
    int storage; /* see enum pxl_storage */
    int bits, interlace;
    enum pxl_dither dither;
    const char *included, *excluded; /* chunks, or NULL */
    int ignored_number;
    bool ignored_flag;
};

/* Those that are not zero by default. */
#define PXL_USUAL_PNG_SETTINGS   \
    {                            \
        .level = -1, .filter = 5 \
    }

pxl_list_fn pxl_list_png;
pxl_decode_fn pxl_decode_png;
pxl_open_book_fn pxl_open_png_book;

/* `storage` is in place of the settings' own. */
pixcl_status pxl_encode_png(const struct pxl_encoding *encoding, int storage,
                            struct pxl_encoder **encoder, pixcl_error *err);

#endif
