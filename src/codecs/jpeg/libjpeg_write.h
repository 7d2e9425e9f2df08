/* Writing JPEG through libjpeg-turbo: every header, and the scans that pixcl's own encoder
 * declines. */
#ifndef PXL_CODECS_JPEG_LIBJPEG_WRITE_H
#define PXL_CODECS_JPEG_LIBJPEG_WRITE_H

#include "codecs/jpeg/jpeg.h"
#include "codecs/jpeg/trap.h"

struct pxl_libjpeg_writer {
    struct pxl_encoder base;
    struct jpeg_compress_struct jpeg;

    /* The rest is private. */
    struct jpeg_destination_mgr destination;
    struct pxl_jpeg_trap trap;
    const struct pxl_encoding *encoding;
    JSAMPROW inverted; /* room for a row of inks, or NULL */
    JOCTET buffer[1 << 12];
};

/* As a pxl_encode_fn. It settles the parameters, and writes nothing yet. */
pixcl_status pxl_libjpeg_create(const struct pxl_encoding *encoding,
                                struct pxl_libjpeg_writer **writer, pixcl_error *err);

/* In place of rows: writes all that comes before the scan's bytes, with the tables as they are now.
 */
pixcl_status pxl_libjpeg_write_header(struct pxl_libjpeg_writer *writer, pixcl_error *err);

#endif
