/* What a file says besides its pixels. */
#ifndef PXL_IO_TAGS_H
#define PXL_IO_TAGS_H

#include "graph/picture.h"

struct pxl_blob {
    uint8_t *bytes;
    size_t size;
};

/* Starts as {0}, and owns its blobs. */
struct pxl_tags {
    struct pxl_blob icc, xmp;
    struct pxl_blob exif; /* from its TIFF header on */
    double x_dpi, y_dpi;  /* 0 if unknown */

    /* How a JPEG was saved, which saving another repeats; else 0 */
    int jpeg_quality;
    bool jpeg_halves_chroma;
};

/* No format's profile, EXIF or XMP is read past this size. */
enum { PXL_MAX_TAG_BYTES = 1 << 26 };

/* Replaces the blob with a copy of `bytes`. */
pixcl_status pxl_blob_set(struct pxl_blob *blob, const void *bytes, size_t size, pixcl_error *err);
void pxl_blob_clear(struct pxl_blob *blob);

/* As TIFF and EXIF number them. */
enum { PXL_PER_INCH = 2, PXL_PER_CENTIMETRE = 3 };

/* Any other unit, or an absurd density, leaves it as it was. */
void pxl_tags_set_density(struct pxl_tags *tags, double x, double y, double unit);

void pxl_tags_free(struct pxl_tags *tags);

/* The picture's tags, which may all be empty. */
const struct pxl_tags *pxl_tags_of(const pxl_picture *picture);

/* The picture with a copy of `tags` in place of its own. */
pxl_picture pxl_tagged(struct pxl_builder *b, pxl_picture picture, const struct pxl_tags *tags);

#endif
