/* The header of a TIFF that is being written, and the links between its pages. libtiff writes each
 * page with a handle of its own, so that none costs more for those before it. */
#ifndef PXL_CODECS_TIFF_CHAIN_H
#define PXL_CODECS_TIFF_CHAIN_H

#include "codecs/tiff/file.h"

/* Starts with the first three set, and the rest zero. */
struct pxl_tiff_chain {
    struct pxl_output *output;
    int word; /* the bytes of an offset: 4, or 8 in BigTIFF */
    bool is_book;

    bool big_endian; /* may be set until there is a page */
    int pages;
    uint64_t link; /* where the next directory's offset goes */
};

/* Comes before each page, which will take at most `size` bytes. If offsets of 32 bits might not
 * reach its end, the file becomes a BigTIFF, with the pages that it has. */
pixcl_status pxl_tiff_chain_prepare(struct pxl_tiff_chain *chain, double size, pixcl_error *err);

/* Adds the page whose directory `tiff` has just written. */
pixcl_status pxl_tiff_chain_add(struct pxl_tiff_chain *chain, const struct pxl_tiff *tiff,
                                pixcl_error *err);

/* Adds `distance` to the offsets in a directory of the file's kind that pixcl has made. */
void pxl_tiff_move_directory(const struct pxl_tiff_chain *chain, uint8_t *directory,
                             uint64_t distance);

#endif
