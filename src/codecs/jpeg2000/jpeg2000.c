/* JPEG 2000, which is read through OpenJPEG. */
#include <math.h>
#include <openjpeg.h>

#include "base/cancel.h"
#include "base/library.h"
#include "codecs/jpeg2000/header.h"
#include "codecs/whole/read.h"
#include "codecs/whole/samples.h"

#define FUNCTIONS(X)                      \
    X(opj_create_decompress)              \
    X(opj_destroy_codec)                  \
    X(opj_set_error_handler)              \
    X(opj_set_warning_handler)            \
    X(opj_set_default_decoder_parameters) \
    X(opj_setup_decoder)                  \
    X(opj_codec_set_threads)              \
    X(opj_stream_create)                  \
    X(opj_stream_destroy)                 \
    X(opj_stream_set_user_data)           \
    X(opj_stream_set_user_data_length)    \
    X(opj_stream_set_read_function)       \
    X(opj_stream_set_skip_function)       \
    X(opj_stream_set_seek_function)       \
    X(opj_read_header)                    \
    X(opj_decode)                         \
    X(opj_end_decompress)                 \
    X(opj_image_destroy)
PXL_LIBRARY(lib, PXL_FILE_OPENJP2, "libopenjp2-7", FUNCTIONS);

enum { BUFFER_BYTES = 1 << 16, MOST_BITS = 31 };

struct file {
    const struct pxl_input *input;
    uint64_t offset;
    pixcl_error error; /* the first, of the input or the library */
    bool has_boxes;
    struct pxl_jp2_boxes boxes;
    opj_codec_t *codec;
    opj_stream_t *stream;
    opj_image_t *image;
};

static OPJ_SIZE_T read_bytes(void *bytes, OPJ_SIZE_T size, void *user)
{
    struct file *f = user;
    size = PXL_MIN(size, pxl_input_size(f->input) - f->offset);
    if (!size || pxl_is_cancelled() || pxl_input_read(f->input, f->offset, bytes, size, &f->error))
        return (OPJ_SIZE_T)-1;
    f->offset += size;
    return size;
}

static OPJ_BOOL seek(OPJ_OFF_T offset, void *user)
{
    struct file *f = user;
    if ((uint64_t)offset > pxl_input_size(f->input))
        return false;
    f->offset = (uint64_t)offset;
    return true;
}

static OPJ_OFF_T skip(OPJ_OFF_T size, void *user)
{
    return seek((OPJ_OFF_T)(((struct file *)user)->offset + (uint64_t)size), user) ? size : -1;
}

static void note_error(const char *message, void *user)
{
    struct file *f = user;
    if (f->error.status == PIXCL_OK)
        pxl_error_set(&f->error, PIXCL_ERR_FORMAT, "bad JPEG 2000: %.*s",
                      (int)strcspn(message, "\n"), message);
}

/* A download that stopped may leave zeros, which are decoded as if they were pixels. */
static void note_warning(const char *message, void *user)
{
    if (strstr(message, "does not end with EOC"))
        note_error(message, user);
}

static pixcl_status failure(struct file *f, pixcl_error *err)
{
    note_error("the data is damaged", f);
    return pxl_fail(err, f->error.status, "%s", f->error.message);
}

static void close_file(void *file)
{
    struct file *f = file;
    if (f->image)
        lib.opj_image_destroy(f->image);
    if (f->stream)
        lib.opj_stream_destroy(f->stream);
    if (f->codec)
        lib.opj_destroy_codec(f->codec);
    f->image = NULL;
    f->stream = NULL;
    f->codec = NULL;
}

/* From the file's start, since threads can be asked for only before its header. */
static pixcl_status start(struct file *f, int threads, pixcl_error *err)
{
    close_file(f);
    f->offset = 0;
    f->codec = lib.opj_create_decompress(f->has_boxes ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K);
    f->stream = lib.opj_stream_create(BUFFER_BYTES, true);
    if (!f->codec || !f->stream)
        return pxl_out_of_memory(err);
    lib.opj_stream_set_user_data(f->stream, f, NULL);
    lib.opj_stream_set_user_data_length(f->stream, pxl_input_size(f->input));
    lib.opj_stream_set_read_function(f->stream, read_bytes);
    lib.opj_stream_set_skip_function(f->stream, skip);
    lib.opj_stream_set_seek_function(f->stream, seek);
    lib.opj_set_error_handler(f->codec, note_error, f);
    lib.opj_set_warning_handler(f->codec, note_warning, f);
    opj_dparameters_t parameters;
    lib.opj_set_default_decoder_parameters(&parameters);
    if (!lib.opj_setup_decoder(f->codec, &parameters))
        return failure(f, err);
    lib.opj_codec_set_threads(f->codec, threads > 1 ? threads : 0);
    return lib.opj_read_header(f->stream, f->codec, &f->image) ? PIXCL_OK : failure(f, err);
}

static pixcl_status describe(struct file *f, struct pxl_header *header, pixcl_error *err)
{
    const opj_image_t *image = f->image;
    const bool has_palette = f->boxes.palette_channels;
    const int channels = has_palette ? f->boxes.palette_channels : (int)image->numcomps;
    int bits = f->boxes.palette_bits;
    for (OPJ_UINT32 c = 0; c < image->numcomps && !has_palette; c++)
        bits = PXL_MAX(bits, (int)image->comps[c].prec);
    const bool has_inks = f->boxes.space == PXL_JP2_CMYK;
    if (channels > 4 || (has_inks && channels != 4))
        return pxl_fail(err, PIXCL_ERR_FORMAT, "JPEG 2000 with %d channels is not supported",
                        channels);
    /* A bare code stream does not say, but only chroma is ever coarser than the first channel. */
    if (!f->has_boxes && channels >= 3 &&
        image->comps[1].w * 1ull * image->comps[1].h < image->comps[0].w * 1ull * image->comps[0].h)
        f->boxes.space = PXL_JP2_YCC;
    header->width = image->comps[0].w;
    header->height = image->comps[0].h;
    header->layout = (struct pxl_layout){bits > 8 ? PXL_U16 : PXL_U8, channels};
    header->inks = has_inks ? PXL_CMYK : PXL_NO_INKS;
    header->premultiplied = f->boxes.is_premultiplied && channels % 2 == 0 && !has_inks;
    header->coding = (struct pxl_coding){2e7, .is_parallel = true};
    header->tags.bits = bits < 16 && bits != 8 ? bits : 0;
    /* Other channels could be far larger than the first, whose size alone is checked. */
    if (image->comps[0].dx > 2 || image->comps[0].dy > 2)
        return pxl_fail(err, PIXCL_ERR_FORMAT,
                        "JPEG 2000 with a coarse first channel is not supported");
    return PIXCL_OK;
}

static pixcl_status open_file(void *file, const struct pxl_decoding *decoding,
                              struct pxl_header *header, pixcl_error *err)
{
    struct file *f = file;
    uint8_t first;
    f->input = decoding->input;
    TRY(pxl_library_load(&lib_library, err));
    TRY(pxl_input_read(f->input, 0, &first, 1, err));
    f->has_boxes = first == 0;
    TRY(f->has_boxes ? pxl_jp2_read_boxes(f->input, &f->boxes, &header->tags, err) : PIXCL_OK);
    TRY(start(f, 1, err));
    return describe(f, header, err);
}

/* A channel's sample, from 0 to 1, at a place in the first channel. */
static float sample_at(const opj_image_t *image, int channel, uint64_t x, uint64_t y)
{
    const opj_image_comp_t *first = image->comps, *own = first + channel;
    if (own->dx != first->dx)
        x = x * first->dx / own->dx;
    if (own->dy != first->dy)
        y = y * first->dy / own->dy;
    const int64_t stored = own->data[PXL_MIN(y, own->h - 1) * own->w + PXL_MIN(x, own->w - 1)];
    const int64_t half = (int64_t)1 << (own->prec - 1);
    return (float)(stored + (own->sgnd ? half : 0)) / (float)(2 * half - 1);
}

/* By BT.601's matrix, as in JPEG. */
static void ycc_to_rgb(float pixel[3], OPJ_UINT32 chroma_bits)
{
    const float half = ldexpf(1, (int)chroma_bits - 1), neutral = half / (2 * half - 1);
    const float luma = pixel[0], blue = pixel[1] - neutral, red = pixel[2] - neutral;
    pixel[0] = luma + 1.402f * red;
    pixel[1] = luma - 0.344136f * blue - 0.714136f * red;
    pixel[2] = luma + 1.772f * blue;
}

static void convert_row(const struct file *f, const struct pxl_pixels *pixels, int y)
{
    const struct pxl_layout layout = pixels->layout;
    uint8_t *row = pxl_pixel_at(pixels, 0, y);
    for (int x = 0, i = 0; x < pixels->rect.x1; x++) {
        float pixel[4];
        for (int c = 0; c < layout.channels; c++)
            pixel[c] = sample_at(f->image, c, (uint64_t)x, (uint64_t)y);
        if (f->boxes.space == PXL_JP2_YCC && layout.channels >= 3)
            ycc_to_rgb(pixel, f->image->comps[1].prec);
        for (int c = 0; c < layout.channels; c++)
            pxl_put_share(row, i++, layout.sample, pixel[c]);
    }
}

static pixcl_status decode(void *file, const struct pxl_whole_job *job, pixcl_error *err)
{
    struct file *f = file;
    TRY(start(f, job->threads, err));
    if (!lib.opj_decode(f->codec, f->stream, f->image) ||
        !lib.opj_end_decompress(f->codec, f->stream))
        return failure(f, err);
    if (f->error.status || (int)f->image->numcomps != job->pixels.layout.channels)
        return failure(f, err);
    for (int c = 0; c < job->pixels.layout.channels; c++) {
        const opj_image_comp_t *own = &f->image->comps[c];
        if (!own->data || !own->w || !own->h || !own->prec || own->prec > MOST_BITS)
            return failure(f, err);
    }
    for (int y = 0; y < job->pixels.rect.y1; y++) {
        TRY(pxl_check_cancelled(err));
        convert_row(f, &job->pixels, y);
    }
    return PIXCL_OK;
}

static pixcl_status decode_whole(const struct pxl_decoding *decoding, struct pxl_header *header,
                                 struct pxl_reader **reader, pixcl_error *err)
{
    static const struct pxl_whole_decoder decoder = {sizeof(struct file), open_file, decode,
                                                     close_file};
    return pxl_decode_whole(&decoder, decoding, header, reader, err);
}

const struct pxl_codec pxl_codec_jpeg2000 = {
    .name = "JPEG 2000",
    .extensions = {"jp2", "j2k", "j2c", "jpc", "jpf"},
    .signatures = {PXL_STARTS("\0\0\0\x0cjP  "), PXL_STARTS("\xff\x4f\xff\x51")},
    .reads =
        "Grey, RGB, YCC, CMYK and palettes, in boxes or bare; past 16 bits are rounded to those",
    .writes = "Nothing",
    .carries = "ICC profile, EXIF, XMP and resolution",
    .decode = decode_whole,
};
