#include "codecs/jxl/stream.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "base/library.h"

#define FUNCTIONS(X)                \
    X(JxlDecoderCreate)             \
    X(JxlDecoderDestroy)            \
    X(JxlDecoderSubscribeEvents)    \
    X(JxlDecoderSetKeepOrientation) \
    X(JxlDecoderSetInput)           \
    X(JxlDecoderReleaseInput)       \
    X(JxlDecoderCloseInput)         \
    X(JxlDecoderProcessInput)
PXL_LIBRARY(lib, PXL_FILE_JXL, PXL_JXL_PACKAGE, FUNCTIONS);

/* Pixels are decoded in larger parts, which have work for many threads. */
enum { HEADER_PART_BYTES = 1 << 16, PIXEL_PART_BYTES = 1 << 22 };

pixcl_status pxl_jxl_start(struct pxl_jxl_stream *stream, const struct pxl_input *input, int events,
                           pixcl_error *err)
{
    TRY(pxl_library_load(&lib_library, err));
    pxl_jxl_close(stream);
    *stream = (struct pxl_jxl_stream){lib.JxlDecoderCreate(NULL), input, events};
    if (!stream->decoder)
        return pxl_out_of_memory(err);
    lib.JxlDecoderSubscribeEvents(stream->decoder, events);
    lib.JxlDecoderSetKeepOrientation(stream->decoder, JXL_TRUE);
    return PIXCL_OK;
}

/* The next part starts with what the decoder left of the last. */
static pixcl_status feed(struct pxl_jxl_stream *stream, pixcl_error *err)
{
    const uint64_t remaining = pxl_input_size(stream->input) - stream->offset;
    if (!remaining)
        return pxl_truncated(err);
    const size_t left = lib.JxlDecoderReleaseInput(stream->decoder);
    const size_t usual = stream->events & JXL_DEC_FULL_IMAGE ? PIXEL_PART_BYTES : HEADER_PART_BYTES;
    const size_t added = PXL_MIN(PXL_MAX(usual, left), remaining);
    pxl_blob_clear(&stream->part);
    stream->part = (struct pxl_blob){malloc(left + added), left + added};
    if (!stream->part.bytes)
        return pxl_out_of_memory(err);
    TRY(pxl_input_read(stream->input, stream->offset - left, stream->part.bytes, left + added,
                       err));
    stream->offset += added;
    lib.JxlDecoderSetInput(stream->decoder, stream->part.bytes, stream->part.size);
    if (added == remaining && stream->events & JXL_DEC_BOX) /* of which the last may have no size */
        lib.JxlDecoderCloseInput(stream->decoder);
    return PIXCL_OK;
}

pixcl_status pxl_jxl_next(struct pxl_jxl_stream *stream, JxlDecoderStatus *event, pixcl_error *err)
{
    TRY(stream->offset ? PIXCL_OK : feed(stream, err));
    for (;;) {
        TRY(pxl_check_cancelled(err));
        *event = lib.JxlDecoderProcessInput(stream->decoder);
        if (*event != JXL_DEC_NEED_MORE_INPUT)
            return *event == JXL_DEC_ERROR ? pxl_bad_jxl(err) : PIXCL_OK;
        TRY(feed(stream, err));
    }
}

void pxl_jxl_close(struct pxl_jxl_stream *stream)
{
    if (stream->decoder)
        lib.JxlDecoderDestroy(stream->decoder);
    pxl_blob_clear(&stream->part);
    stream->decoder = NULL;
}
