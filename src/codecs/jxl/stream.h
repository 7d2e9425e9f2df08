/* libjxl's decoder, fed from a file by parts. */
#ifndef PXL_CODECS_JXL_STREAM_H
#define PXL_CODECS_JXL_STREAM_H

#include "codecs/jxl/jxl.h"

#define pxl_bad_jxl(err) \
    pxl_fail(err, PIXCL_ERR_FORMAT, "bad JPEG XL: the file is damaged or truncated")

/* Starts as {0}. */
struct pxl_jxl_stream {
    JxlDecoder *decoder;
    const struct pxl_input *input;
    int events;
    struct pxl_blob part;
    uint64_t offset; /* of the byte after it */
};

/* Starts from the file's beginning, perhaps again. Close it even after a failure. */
pixcl_status pxl_jxl_start(struct pxl_jxl_stream *stream, const struct pxl_input *input, int events,
                           pixcl_error *err);

/* Runs to the next event, which is JXL_DEC_SUCCESS at the end. */
pixcl_status pxl_jxl_next(struct pxl_jxl_stream *stream, JxlDecoderStatus *event, pixcl_error *err);

void pxl_jxl_close(struct pxl_jxl_stream *stream);

#endif
