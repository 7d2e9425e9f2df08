/* JPEG's settings, and their types. */
#ifndef PXL_CODECS_JPEG_SETTINGS_H
#define PXL_CODECS_JPEG_SETTINGS_H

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

/* struct pxl_jpeg_sampling, from "4:2:0", "2x2", "2" or "2x2,1x1,1x1" */
extern const struct pxl_type pxl_jpeg_sampling;

/* double: bytes, from a number or from text such as "300kB" or "1.5MiB" */
extern const struct pxl_type pxl_jpeg_extent;

#endif
