/* The tags of a page that is being written. */
#ifndef PXL_CODECS_TIFF_WRITE_TAGS_H
#define PXL_CODECS_TIFF_WRITE_TAGS_H

#include "codecs/tags/exif.h"
#include "codecs/tiff/chain.h"

/* Comes before the page's pixels. `exif` is the encoding's, and is used up. */
pixcl_status pxl_tiff_write_tags(TIFF *handle, const struct pxl_tiff_chain *chain,
                                 const struct pxl_encoding *encoding, bool with_profile,
                                 struct pxl_exif *exif, pixcl_error *err);

#endif
