#include "codecs/jxl/header.h"

#include <stdlib.h>

#include "base/library.h"
#include "codecs/files/boxes.h"
#include "codecs/jxl/colors.h"

#define FUNCTIONS(X)                      \
    X(JxlDecoderGetBasicInfo)             \
    X(JxlDecoderGetExtraChannelInfo)      \
    X(JxlDecoderGetFrameHeader)           \
    X(JxlDecoderGetColorAsEncodedProfile) \
    X(JxlDecoderGetICCProfileSize)        \
    X(JxlDecoderGetColorAsICCProfile)     \
    X(JxlDecoderSetDecompressBoxes)       \
    X(JxlDecoderGetBoxType)               \
    X(JxlDecoderSetBoxBuffer)             \
    X(JxlDecoderReleaseBoxBuffer)
PXL_LIBRARY(lib, PXL_FILE_JXL, PXL_JXL_PACKAGE, FUNCTIONS);

/* Before 0.9, the functions for colour take a pixel format that they do not use. */
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define OF(decoder) decoder, NULL
#else
#define OF(decoder) decoder
#endif

struct reading {
    struct pxl_jxl_stream stream;
    struct pxl_header *header;
    JxlBasicInfo info;
    struct pxl_blob *box; /* that the decoder is filling, or NULL */
    bool was_jpeg, gives_linear;
};

static pixcl_status take_info(struct reading *r, pixcl_error *err)
{
    const JxlBasicInfo *info = &r->info;
    struct pxl_header *header = r->header;
    lib.JxlDecoderGetBasicInfo(r->stream.decoder, &r->info);
    for (size_t i = 0; i < info->num_extra_channels; i++) {
        JxlExtraChannelInfo channel;
        if (!lib.JxlDecoderGetExtraChannelInfo(r->stream.decoder, i, &channel) &&
            channel.type == JXL_CHANNEL_BLACK)
            return pxl_fail(err, PIXCL_ERR_FORMAT, "JPEG XL in CMYK is not supported");
    }
    const int bits = (int)info->bits_per_sample;
    const enum pxl_sample sample = info->exponent_bits_per_sample || bits > 16 ? PXL_F32
                                   : bits > 8                                  ? PXL_U16
                                                                               : PXL_U8;
    header->width = info->xsize;
    header->height = info->ysize;
    header->layout =
        (struct pxl_layout){sample, (int)info->num_color_channels + !!info->alpha_bits};
    header->premultiplied = info->alpha_bits && info->alpha_premultiplied;
    header->orientation = (int)info->orientation;
    header->coding = (struct pxl_coding){1e8, .is_parallel = true};
    header->tags.bits = sample != PXL_F32 && bits % 8 ? bits : 0;
    header->tags.lossless = info->uses_original_profile;
    return PIXCL_OK;
}

static pixcl_status read_profile(const JxlDecoder *decoder, struct pxl_blob *icc, pixcl_error *err)
{
    const JxlColorProfileTarget target = JXL_COLOR_PROFILE_TARGET_ORIGINAL;
    size_t size;
    if (lib.JxlDecoderGetICCProfileSize(OF(decoder), target, &size) || size > PXL_MAX_TAG_BYTES)
        return pxl_bad_jxl(err);
    *icc = (struct pxl_blob){malloc(size + 1), size};
    if (!icc->bytes)
        return pxl_out_of_memory(err);
    return lib.JxlDecoderGetColorAsICCProfile(OF(decoder), target, icc->bytes, size)
               ? pxl_bad_jxl(err)
               : PIXCL_OK;
}

static pixcl_status take_colors(struct reading *r, pixcl_error *err)
{
    const JxlDecoder *decoder = r->stream.decoder;
    struct pxl_tags *tags = &r->header->tags;
    JxlColorEncoding colors;
    struct pxl_code_points points;
    const bool has_numbers = !lib.JxlDecoderGetColorAsEncodedProfile(
        OF(decoder), JXL_COLOR_PROFILE_TARGET_ORIGINAL, &colors);
    if (has_numbers && pxl_jxl_to_code_points(&colors, &points)) {
        r->header->warning = pxl_take_code_points(tags, points);
        return PIXCL_OK;
    }
    r->gives_linear = !has_numbers && !r->info.uses_original_profile;
    return read_profile(decoder, &tags->icc, err);
}

/* Its size becomes that of what has been filled. */
static void release_box(struct reading *r)
{
    if (r->box)
        r->box->size -= lib.JxlDecoderReleaseBoxBuffer(r->stream.decoder);
}

static pixcl_status grow_box(struct reading *r, pixcl_error *err)
{
    enum { FIRST_BYTES = 4096 };
    const size_t filled = r->box->size, added = filled + FIRST_BYTES;
    if (filled > PXL_MAX_TAG_BYTES)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "a tag is past the limit of %d bytes",
                        PXL_MAX_TAG_BYTES);
    uint8_t *bytes = realloc(r->box->bytes, filled + added);
    if (!bytes)
        return pxl_out_of_memory(err);
    *r->box = (struct pxl_blob){bytes, filled + added};
    lib.JxlDecoderSetBoxBuffer(r->stream.decoder, bytes + filled, added);
    return PIXCL_OK;
}

static pixcl_status start_box(struct reading *r, pixcl_error *err)
{
    struct pxl_tags *tags = &r->header->tags;
    struct pxl_box box = {0};
    lib.JxlDecoderGetBoxType(r->stream.decoder, box.type, JXL_TRUE);
    r->was_jpeg |= pxl_box_is(&box, "jbrd");
    r->box = pxl_box_is(&box, "Exif") ? &tags->exif : pxl_box_is(&box, "xml ") ? &tags->xmp : NULL;
    if (r->box && r->box->bytes)
        r->box = NULL;
    return r->box ? grow_box(r, err) : PIXCL_OK;
}

static pixcl_status read_all(struct reading *r, const struct pxl_input *input, pixcl_error *err)
{
    TRY(pxl_library_load(&lib_library, err));
    TRY(pxl_jxl_start(&r->stream, input, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_BOX,
                      err));
    lib.JxlDecoderSetDecompressBoxes(r->stream.decoder, JXL_TRUE);
    for (JxlDecoderStatus event = JXL_DEC_ERROR; event != JXL_DEC_SUCCESS;) {
        TRY(pxl_jxl_next(&r->stream, &event, err));
        if (event == JXL_DEC_BASIC_INFO) {
            TRY(take_info(r, err));
        } else if (event == JXL_DEC_COLOR_ENCODING) {
            TRY(take_colors(r, err));
        } else {
            release_box(r);
            TRY(event == JXL_DEC_BOX                    ? start_box(r, err)
                : event == JXL_DEC_BOX_NEED_MORE_OUTPUT ? grow_box(r, err)
                                                        : PIXCL_OK);
        }
    }
    r->header->tags.lossless &= !r->was_jpeg;
    pxl_skip_exif_offset(&r->header->tags.exif);
    return PIXCL_OK;
}

pixcl_status pxl_jxl_read_header(const struct pxl_input *input, struct pxl_header *header,
                                 bool *gives_linear, pixcl_error *err)
{
    struct reading r = {.header = header};
    const pixcl_status status = read_all(&r, input, err);
    pxl_jxl_close(&r.stream);
    *gives_linear = r.gives_linear;
    return status;
}

static pixcl_status list_frames(struct pxl_jxl_stream *stream, struct pxl_pages *pages,
                                pixcl_error *err)
{
    JxlDecoderStatus event;
    JxlBasicInfo info;
    TRY(pxl_jxl_next(stream, &event, err));
    if (lib.JxlDecoderGetBasicInfo(stream->decoder, &info))
        return pxl_bad_jxl(err);
    if (!info.have_animation)
        return PIXCL_OK;
    const JxlAnimationHeader *animation = &info.animation;
    const double tick = (double)animation->tps_denominator / PXL_MAX(animation->tps_numerator, 1);
    pages->is_sequence = true;
    pages->plays = (int)PXL_MIN(animation->num_loops, INT32_MAX);
    for (JxlFrameHeader frame = {0}; !frame.is_last;) {
        TRY(pxl_jxl_next(stream, &event, err));
        if (event != JXL_DEC_FRAME || lib.JxlDecoderGetFrameHeader(stream->decoder, &frame))
            return pxl_bad_jxl(err);
        TRY(pxl_pages_add(
            pages, (struct pxl_page){(uint64_t)pages->count, .delay = frame.duration * tick}, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_list_jxl(const struct pxl_input *input, struct pxl_pages *pages, pixcl_error *err)
{
    struct pxl_jxl_stream stream = {0};
    TRY(pxl_library_load(&lib_library, err));
    pixcl_status status = pxl_jxl_start(&stream, input, JXL_DEC_BASIC_INFO | JXL_DEC_FRAME, err);
    if (status == PIXCL_OK)
        status = list_frames(&stream, pages, err);
    pxl_jxl_close(&stream);
    return status;
}
