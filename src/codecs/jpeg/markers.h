/* What lies in a JPEG besides its pixels. */
#ifndef PXL_CODECS_JPEG_MARKERS_H
#define PXL_CODECS_JPEG_MARKERS_H

#include "codecs/jpeg/jpeg.h"

enum { PXL_JPEG_APP1 = 0xe1, PXL_JPEG_APP2, PXL_JPEG_APP13 = 0xed, PXL_JPEG_COMMENT = 0xfe };

/* Some cameras leave a few bytes of anything after a scan. */
enum { PXL_JPEG_MOST_SPARE_BYTES = 15 };

/* markers.c */

struct pxl_segment {
    int code;
    uint64_t offset; /* of its data */
    struct pxl_blob data;
};

typedef pixcl_status pxl_segment_fn(void *user, const struct pxl_segment *segment,
                                    pixcl_error *err);

/* Visits the application segments and comments of the picture at `offset`, up to its first scan. */
pixcl_status pxl_jpeg_each_segment(const struct pxl_input *input, uint64_t offset,
                                   pxl_segment_fn *visit, void *user, pixcl_error *err);

/* Refuses a file that ends in zeros with no end marker after `offset`. A download that stopped
 * leaves that, and zeros are valid codes. */
pixcl_status pxl_jpeg_check_end(const struct pxl_input *input, uint64_t offset, pixcl_error *err);

/* Whether the `count` bytes that a decoder passed over, which end at the marker `code` at `end`,
 * were put there to fill. Otherwise they are pixels, and the decoder had lost its place. */
bool pxl_jpeg_are_spare(const struct pxl_input *input, uint64_t end, uint64_t count, int code);

/* tags.c */

pixcl_status pxl_jpeg_read_tags(const struct pxl_input *input, uint64_t offset,
                                struct pxl_header *header, pixcl_error *err);

struct pxl_marker_writer {
    pixcl_status (*write)(void *user, int code, struct pxl_blob label, struct pxl_blob data,
                          pixcl_error *err);
    void *user;
};

pixcl_status pxl_jpeg_write_tags(const struct pxl_tags *tags, struct pxl_marker_writer writer,
                                 pixcl_error *err);

#endif
