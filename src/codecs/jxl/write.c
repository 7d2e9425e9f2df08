/* Writing JPEG XL. */
#include <jxl/encode.h>
#include <math.h>
#include <stdlib.h>

#include "base/library.h"
#include "codecs/jxl/colors.h"
#include "codecs/jxl/jxl.h"
#include "codecs/jxl/threads.h"
#include "codecs/whole/write.h"

#define FUNCTIONS(X)                    \
    X(JxlEncoderCreate)                 \
    X(JxlEncoderDestroy)                \
    X(JxlEncoderGetError)               \
    X(JxlEncoderSetParallelRunner)      \
    X(JxlEncoderInitBasicInfo)          \
    X(JxlEncoderSetBasicInfo)           \
    X(JxlEncoderSetColorEncoding)       \
    X(JxlEncoderSetICCProfile)          \
    X(JxlEncoderUseBoxes)               \
    X(JxlEncoderAddBox)                 \
    X(JxlEncoderFrameSettingsCreate)    \
    X(JxlEncoderFrameSettingsSetOption) \
    X(JxlEncoderSetFrameLossless)       \
    X(JxlEncoderSetFrameDistance)       \
    X(JxlEncoderInitFrameHeader)        \
    X(JxlEncoderSetFrameHeader)         \
    X(JxlEncoderAddImageFrame)          \
    X(JxlEncoderCloseInput)             \
    X(JxlEncoderProcessOutput)
PXL_LIBRARY(lib, PXL_FILE_JXL, PXL_JXL_PACKAGE, FUNCTIONS);

#define CHECK(call) TRY((call) == JXL_ENC_SUCCESS ? PIXCL_OK : failure(book, err))

enum { TICKS_A_SECOND = 1000 };

struct book {
    struct pxl_whole_book whole;
    JxlEncoder *encoder;
    JxlEncoderFrameSettings *settings; /* which the encoder owns */
    struct pxl_jxl_threads threads;
};

static pixcl_status failure(const struct book *book, pixcl_error *err)
{
    const JxlEncoderError error = lib.JxlEncoderGetError(book->encoder);
    if (error == JXL_ENC_ERR_OOM)
        return pxl_out_of_memory(err);
    return pxl_fail(err, PIXCL_ERR_FORMAT, "cannot encode: libjxl refuses %s",
                    error == JXL_ENC_ERR_BAD_INPUT ? "the colour profile" : "the picture");
}

/* 0 is lossless. The scale of qualities is that of libjxl's own program, and of libvips. */
static float distance_of(const struct pxl_encoding *encoding)
{
    enum { DEFAULT_QUALITY = 75 };
    const struct pxl_jxl_settings *settings = encoding->settings;
    if (settings->distance >= 0)
        return settings->distance ? (float)fmax(settings->distance, 0.1) : 0;
    if (pxl_wants_lossless(encoding, settings->quality, settings->compress))
        return 0;
    const double quality = settings->quality ? settings->quality : DEFAULT_QUALITY;
    return (float)(quality >= 30 ? 0.1 + (100 - quality) * 0.09
                                 : (53.0 / 3000 * quality - 23.0 / 20) * quality + 25);
}

static pixcl_status put_info(struct book *book, const struct pxl_encoding *encoding,
                             struct pxl_layout layout, bool is_lossless, pixcl_error *err)
{
    const struct pxl_tags *tags = encoding->tags;
    JxlBasicInfo info;
    lib.JxlEncoderInitBasicInfo(&info);
    info.xsize = (uint32_t)encoding->width;
    info.ysize = (uint32_t)encoding->height;
    info.bits_per_sample = encoding->bits ? (uint32_t)encoding->bits : 8 * layout.sample;
    info.exponent_bits_per_sample = layout.sample == PXL_F32 ? 8 : 0;
    info.num_color_channels = layout.channels < 3 ? 1 : 3;
    if (layout.channels % 2 == 0) {
        info.num_extra_channels = 1;
        info.alpha_bits = info.bits_per_sample;
        info.alpha_exponent_bits = info.exponent_bits_per_sample;
    }
    info.uses_original_profile = is_lossless;
    info.orientation = tags->pending ? (JxlOrientation)tags->pending : JXL_ORIENT_IDENTITY;
    info.have_animation = book->whole.animates;
    info.animation = (JxlAnimationHeader){TICKS_A_SECOND, 1, (uint32_t)tags->timing.plays};
    CHECK(lib.JxlEncoderSetBasicInfo(book->encoder, &info));
    return PIXCL_OK;
}

/* A lossless file keeps its very profile. */
static pixcl_status put_colors(struct book *book, const struct pxl_tags *tags, bool is_gray,
                               bool is_lossless, pixcl_error *err)
{
    JxlColorEncoding colors;
    if (pxl_jxl_from_code_points(pxl_code_points_of(tags), is_gray, &colors) ||
        (!is_lossless && pxl_jxl_from_profile(tags->icc, is_gray, &colors)))
        CHECK(lib.JxlEncoderSetColorEncoding(book->encoder, &colors));
    else
        CHECK(lib.JxlEncoderSetICCProfile(book->encoder, tags->icc.bytes, tags->icc.size));
    return PIXCL_OK;
}

/* `padding` is for EXIF, which starts with the distance to its TIFF header. */
static pixcl_status put_box(struct book *book, const char *type, size_t padding,
                            struct pxl_blob tag, pixcl_error *err)
{
    if (!tag.size)
        return PIXCL_OK;
    uint8_t *body = calloc(padding + tag.size, 1);
    if (!body)
        return pxl_out_of_memory(err);
    memcpy(body + padding, tag.bytes, tag.size);
    const JxlEncoderStatus status =
        lib.JxlEncoderAddBox(book->encoder, type, body, padding + tag.size, JXL_FALSE);
    free(body);
    CHECK(status);
    return PIXCL_OK;
}

static pixcl_status start(struct book *book, const struct pxl_encoding *encoding,
                          struct pxl_layout layout, pixcl_error *err)
{
    const struct pxl_jxl_settings *given = encoding->settings;
    const struct pxl_tags *tags = encoding->tags;
    const float distance = distance_of(encoding);
    book->threads = (struct pxl_jxl_threads){encoding->pool, encoding->threads};
    CHECK(lib.JxlEncoderSetParallelRunner(book->encoder, pxl_jxl_run, &book->threads));
    if (tags->exif.size || tags->xmp.size)
        CHECK(lib.JxlEncoderUseBoxes(book->encoder));
    TRY(put_info(book, encoding, layout, distance == 0, err));
    TRY(put_colors(book, tags, layout.channels < 3, distance == 0, err));
    TRY(put_box(book, "Exif", 4, tags->exif, err));
    TRY(put_box(book, "xml ", 0, tags->xmp, err));
    book->settings = lib.JxlEncoderFrameSettingsCreate(book->encoder, NULL);
    if (!book->settings)
        return pxl_out_of_memory(err);
    CHECK(lib.JxlEncoderFrameSettingsSetOption(book->settings, JXL_ENC_FRAME_SETTING_EFFORT,
                                               given->effort));
    CHECK(lib.JxlEncoderSetFrameDistance(book->settings, distance));
    CHECK(lib.JxlEncoderSetFrameLossless(book->settings, distance == 0));
    return PIXCL_OK;
}

/* Encodes and writes what the encoder has been given. */
static pixcl_status drain(struct book *book, pixcl_error *err)
{
    JxlEncoderStatus status;
    do {
        uint8_t bytes[1 << 14], *end = bytes;
        status = lib.JxlEncoderProcessOutput(book->encoder, &end, &(size_t){sizeof bytes});
        TRY(pxl_output_write(book->whole.output, bytes, (size_t)(end - bytes), err));
    } while (status == JXL_ENC_NEED_MORE_OUTPUT);
    CHECK(status);
    return PIXCL_OK;
}

/* A frame says whether it is the last, so it waits for the next, or for the end. */
static pixcl_status take(struct pxl_whole_book *whole, const struct pxl_encoding *encoding,
                         const struct pxl_pixels *pixels, pixcl_error *err)
{
    struct book *book = (struct book *)whole;
    TRY(whole->count ? drain(book, err) : start(book, encoding, pixels->layout, err));
    if (whole->animates) { /* a frame that takes no time would be only a layer of the next */
        const double ticks = round(encoding->tags->timing.delay * TICKS_A_SECOND);
        JxlFrameHeader frame;
        lib.JxlEncoderInitFrameHeader(&frame);
        frame.duration = (uint32_t)PXL_CLAMP(ticks, 1, INT32_MAX);
        CHECK(lib.JxlEncoderSetFrameHeader(book->settings, &frame));
    }
    const JxlPixelFormat format = pxl_jxl_format(pixels->layout);
    CHECK(lib.JxlEncoderAddImageFrame(book->settings, &format, pixels->data,
                                      pixels->stride * (size_t)encoding->height));
    return PIXCL_OK;
}

static pixcl_status finish(struct pxl_book *base, pixcl_error *err)
{
    struct book *book = (struct book *)base;
    lib.JxlEncoderCloseInput(book->encoder);
    return drain(book, err);
}

static void close_book(struct pxl_book *base)
{
    struct book *book = (struct book *)base;
    if (book->encoder)
        lib.JxlEncoderDestroy(book->encoder);
    free(book);
}

pixcl_status pxl_open_jxl_book(struct pxl_output *output, struct pxl_book **out, pixcl_error *err)
{
    TRY(pxl_library_load(&lib_library, err));
    struct book *book = malloc(sizeof *book);
    if (!book)
        return pxl_out_of_memory(err);
    *book = (struct book){{{pxl_add_whole, finish, close_book}, output, take, .animates = true},
                          lib.JxlEncoderCreate(NULL)};
    *out = &book->whole.book;
    return book->encoder ? PIXCL_OK : pxl_out_of_memory(err);
}

pixcl_status pxl_encode_jxl(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                            pixcl_error *err)
{
    return pxl_encode_whole(pxl_open_jxl_book, encoding, encoder, err);
}
