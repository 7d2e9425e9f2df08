/* Writing one page of a TIFF, in strips or tiles. */
#ifndef PXL_CODECS_TIFF_WRITE_H
#define PXL_CODECS_TIFF_WRITE_H

#include "codecs/tiff/chain.h"

/* As a pxl_encode_fn. It uses `chain` until the last row. */
pixcl_status pxl_tiff_write_page(struct pxl_tiff_chain *chain, const struct pxl_encoding *encoding,
                                 struct pxl_encoder **encoder, pixcl_error *err);

#endif
