/* Writing icons and cursors. */
#ifndef PXL_CODECS_ICO_WRITE_H
#define PXL_CODECS_ICO_WRITE_H

#include "codecs/codec.h"

enum { PXL_ICO_HEAD_BYTES = 6, PXL_ICO_ENTRY_BYTES = 16 };
enum pxl_ico_kind { PXL_ICON = 1, PXL_CURSOR = 2 };

struct pxl_ico_settings {
    struct pxl_numbers sides;
    int png_side;
};

/* As a pxl_open_book_fn and a pxl_encode_fn. */
pixcl_status pxl_open_ico_book(struct pxl_output *output, enum pxl_ico_kind kind,
                               struct pxl_book **book, pixcl_error *err);
pixcl_status pxl_encode_ico(const struct pxl_encoding *encoding, enum pxl_ico_kind kind,
                            struct pxl_encoder **encoder, pixcl_error *err);

#endif
