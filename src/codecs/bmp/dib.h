/* Windows' bitmaps, which are what a BMP file holds, and most of an icon's entries. */
#ifndef PXL_CODECS_BMP_DIB_H
#define PXL_CODECS_BMP_DIB_H

#include "codecs/codec.h"
#include "color/palette.h"

/* A header is known by its size. */
enum { PXL_BMP_FILE_BYTES = 14, PXL_DIB_CORE = 12, PXL_DIB_INFO = 40, PXL_DIB_V5 = 124 };

enum pxl_dib_method {
    PXL_DIB_PLAIN,
    PXL_DIB_RLE8,
    PXL_DIB_RLE4,
    PXL_DIB_FIELDS,
    PXL_DIB_ALPHA_FIELDS = 6
};

/* What follows a count of 0 among runs, unless it is the number of pixels that stand alone. */
enum { PXL_RLE_END_OF_ROW, PXL_RLE_END, PXL_RLE_MOVE };

/* Rows are padded to four bytes. */
static inline size_t pxl_dib_row_size(int64_t width, int bits)
{
    return (size_t)((width * bits + 31) / 32 * 4);
}

/* header.c */

struct pxl_dib {
    int64_t width, height;
    int bits;
    enum pxl_dib_method method;
    bool is_top_down;
    uint32_t masks[4]; /* of R, G, B and A in a pixel of more than 8 bits */
    uint32_t colors[PXL_MAX_COLORS];
    bool is_gray;
    uint64_t pixels, stencil; /* where they start; the second is an icon's, or 0 */
};

static inline bool pxl_dib_has_runs(const struct pxl_dib *dib)
{
    return dib->method == PXL_DIB_RLE8 || dib->method == PXL_DIB_RLE4;
}

/* Where a bitmap lies in an input. An icon's pixels follow its palette. */
struct pxl_dib_place {
    uint64_t header, pixels, end;
    bool is_icon;
};

/* `tags` may be NULL. */
pixcl_status pxl_dib_read_header(const struct pxl_input *input, struct pxl_dib_place place,
                                 struct pxl_dib *dib, struct pxl_header *tags, pixcl_error *err);

#define pxl_bad_bmp(err, cause) pxl_fail(err, PIXCL_ERR_FORMAT, "bad BMP: " cause)

/* read.c: as a pxl_decode_fn */
pixcl_status pxl_dib_decode(const struct pxl_decoding *decoding, struct pxl_dib_place place,
                            struct pxl_header *header, struct pxl_reader **reader,
                            pixcl_error *err);

/* write.c */

struct pxl_dib_style {
    int header_size;
    bool is_icon; /* it has a stencil, and no file's header */
    bool may_have_runs;
    double x_dpi, y_dpi;
};

/* As a pxl_encode_fn, for RGB or RGBA of 8 bits. */
pixcl_status pxl_dib_encode(const struct pxl_encoding *encoding, struct pxl_dib_style style,
                            struct pxl_encoder **encoder, pixcl_error *err);

#endif
