/* Writing rows through a library that encodes only whole pictures. */
#ifndef PXL_CODECS_WHOLE_WRITE_H
#define PXL_CODECS_WHOLE_WRITE_H

#include "codecs/encoding.h"

/* Each kind embeds this as its first member, with pxl_add_whole() as the book's `add`. */
struct pxl_whole_book {
    struct pxl_book book;
    struct pxl_output *output;
    pixcl_status (*take)(struct pxl_whole_book *book, const struct pxl_encoding *encoding,
                         const struct pxl_pixels *pixels, pixcl_error *err);
    /* Its pictures are frames, unless there is only one. Since the first settles what the file can
     * hold, all are taken as RGBA in the first's sample type. */
    bool animates;

    int count;              /* of the pictures taken */
    enum pxl_sample sample; /* of the first */
};

pixcl_status pxl_add_whole(struct pxl_book *book, const struct pxl_encoding *encoding,
                           struct pxl_encoder **encoder, pixcl_error *err);

/* As a pxl_encode_fn, by way of such a book with one picture. */
pixcl_status pxl_encode_whole(pxl_open_book_fn *open_book, const struct pxl_encoding *encoding,
                              struct pxl_encoder **encoder, pixcl_error *err);

#endif
