/* Turning an encoder's rows into those of a page's form. */
#ifndef PXL_CODECS_TIFF_PACK_H
#define PXL_CODECS_TIFF_PACK_H

#include "codecs/tiff/form.h"

/* Whether they are the same bytes. */
bool pxl_tiff_is_packed(const struct pxl_encoding *encoding, const struct pxl_tiff_form *form);

void pxl_tiff_pack_row(const struct pxl_encoding *encoding, const struct pxl_tiff_form *form,
                       uint8_t *to, const uint8_t *from);

#endif
