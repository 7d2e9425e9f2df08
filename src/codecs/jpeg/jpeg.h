/* JPEG: its settings, and the functions of its codec. */
#ifndef PXL_CODECS_JPEG_JPEG_H
#define PXL_CODECS_JPEG_JPEG_H

#include "codecs/codec.h"

/* Each component's samples in an MCU; 0 unless they are given. */
struct pxl_jpeg_sampling {
    int across[4], down[4];
};

struct pxl_jpeg_settings {
    int quality;
    bool optimize;
    int interlace;
    struct pxl_jpeg_sampling sampling, defined_sampling;
    double extent; /* the most bytes that the file may have, or 0 */
    enum pxl_switch arithmetic;
    int restart_interval;

    /* Hints, which nothing reads */
    const char *decoded_size;
    int hint;
};

extern const struct pxl_codec pxl_codec_jpeg;

pxl_list_fn pxl_list_jpeg;
pxl_decode_fn pxl_decode_jpeg;

/* The second obeys `extent` too, and the third is progressive whatever the settings say. */
pxl_encode_fn pxl_encode_jpeg, pxl_encode_fitted_jpeg, pxl_encode_progressive_jpeg;
pxl_open_book_fn pxl_open_mpo;

#endif
