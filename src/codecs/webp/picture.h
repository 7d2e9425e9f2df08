/* Compressing one picture or frame, through libwebp, which works on whole ones only. */
#ifndef PXL_CODECS_WEBP_PICTURE_H
#define PXL_CODECS_WEBP_PICTURE_H

#include <webp/encode.h>

#include "codecs/webp/webp.h"

/* Starts as {0}. */
struct pxl_webp_picture {
    WebPPicture pixels;    /* ARGB */
    WebPMemoryWriter file; /* once it is compressed: a whole file, without tags */
};

pixcl_status pxl_webp_configure(const struct pxl_encoding *encoding, WebPConfig *config,
                                pixcl_error *err);

/* Its rows are packed. Free it even after a failure. */
pixcl_status pxl_webp_allocate(struct pxl_webp_picture *picture, int width, int height,
                               pixcl_error *err);

/* Leaves `file` empty if it fails, for pxl_webp_check() to say why. */
void pxl_webp_compress(struct pxl_webp_picture *picture, const WebPConfig *config);
pixcl_status pxl_webp_check(const struct pxl_webp_picture *picture, pixcl_error *err);

void pxl_webp_free(struct pxl_webp_picture *picture);

#endif
