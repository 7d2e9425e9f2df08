/* A page whose source had a palette or few greys keeps them, if the steps have added no more. It is
 * held as a byte a pixel until that is known. */
#ifndef PXL_CODECS_TIFF_FEW_COLORS_H
#define PXL_CODECS_TIFF_FEW_COLORS_H

#include "codecs/tiff/chain.h"

bool pxl_tiff_may_have_few_colors(const struct pxl_encoding *encoding);

/* In place of pxl_tiff_write_page(). */
pixcl_status pxl_tiff_count_colors(struct pxl_tiff_chain *chain,
                                   const struct pxl_encoding *encoding,
                                   struct pxl_encoder **encoder, pixcl_error *err);

#endif
