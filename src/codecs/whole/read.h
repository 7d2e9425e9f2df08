/* Reading rows from a library that decodes only whole pictures. */
#ifndef PXL_CODECS_WHOLE_READ_H
#define PXL_CODECS_WHOLE_READ_H

#include "codecs/codec.h"

struct pxl_whole_job {
    int frame; /* of a sequence; else 0 */
    struct pxl_pixels pixels;
    struct pxl_pool *pool; /* may be NULL if there is one thread */
    int threads;
};

/* Its functions share a `file` of `size` bytes, which start as zeros. The frames of a sequence
 * share one too, in turn, so that going through them is linear; their pages' offsets count them. */
struct pxl_whole_decoder {
    size_t size;
    pixcl_status (*open)(void *file, const struct pxl_decoding *decoding, struct pxl_header *header,
                         pixcl_error *err);
    pixcl_status (*decode)(void *file, const struct pxl_whole_job *job, pixcl_error *err);
    void (*close)(void *file); /* even after a failure */
};

/* As a pxl_decode_fn. */
pixcl_status pxl_decode_whole(const struct pxl_whole_decoder *decoder,
                              const struct pxl_decoding *decoding, struct pxl_header *header,
                              struct pxl_reader **reader, pixcl_error *err);

#endif
