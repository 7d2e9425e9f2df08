/* BMP files, which are a short header and a bitmap. */
#include "base/bytes.h"
#include "codecs/bmp/dib.h"

/* Many a text starts with "BM", so the size of the bitmap's header must be plausible too. */
static bool recognizes(const char *start, size_t size)
{
    const uint32_t header_size =
        size < PXL_BMP_FILE_BYTES + 4
            ? 0
            : pxl_get_number((const uint8_t *)start + PXL_BMP_FILE_BYTES, 4, false);
    return header_size >= PXL_DIB_CORE && header_size <= PXL_DIB_V5 && memcmp(start, "BM", 2) == 0;
}

static pixcl_status decode(const struct pxl_decoding *decoding, struct pxl_header *header,
                           struct pxl_reader **reader, pixcl_error *err)
{
    uint8_t head[PXL_BMP_FILE_BYTES];
    TRY(pxl_input_read(decoding->input, 0, head, sizeof head, err));
    const struct pxl_dib_place place = {sizeof head, pxl_get_number(head + 10, 4, false),
                                        pxl_input_size(decoding->input)};
    return pxl_dib_decode(decoding, place, header, reader, err);
}

struct settings {
    enum pxl_compression compress;
    int header_size;
};

static pixcl_status encode_with(const struct pxl_encoding *encoding, int header_size,
                                struct pxl_encoder **encoder, pixcl_error *err)
{
    const struct settings *settings = encoding->settings;
    const struct pxl_dib_style style = {PXL_MIN(header_size, settings->header_size),
                                        .may_have_runs = settings->compress != PXL_COMPRESS_NONE,
                                        encoding->tags->x_dpi, encoding->tags->y_dpi};
    return pxl_dib_encode(encoding, style, encoder, err);
}

static pixcl_status encode(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                           pixcl_error *err)
{
    return encode_with(encoding, PXL_DIB_V5, encoder, err);
}

static pixcl_status encode_info(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                                pixcl_error *err)
{
    return encode_with(encoding, PXL_DIB_INFO, encoder, err);
}

static pixcl_status encode_core(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                                pixcl_error *err)
{
    return encode_with(encoding, PXL_DIB_CORE, encoder, err);
}

static const struct pxl_keyword versions[] = {
    {"bmp2", PXL_DIB_CORE}, {"bmp3", PXL_DIB_INFO}, {"bmp4", PXL_DIB_V5}, {0}};

static const struct pxl_param params[] = {
    PXL_COMPRESS_PARAM(struct settings, "None never stores runs"),
    {"bmp_format", &pxl_choice, offsetof(struct settings, header_size), .keywords = versions,
     .initial = "bmp4", .setting = "-define bmp:format",
     .help = "The header: bmp4 is version 5. The older two drop alpha"},
};

#define SHARED \
    .decode = decode, PXL_PARAMS(struct settings, params), .deepest = PXL_U8, .color = true

const struct pxl_codec pxl_codec_bmp = {
    .name = "BMP",
    .extensions = {"bmp"},
    .recognizes = recognizes,
    .reads = "Every header; 1 to 32 bits, bit fields and runs; an embedded ICC profile",
    .writes = "A header of version 5; RGB in 24 bits, RGBA in 32, or a palette of 1, 4 or 8 where "
              "that loses nothing",
    .carries = "Resolution",
    SHARED,
    .encode = encode,
    .alpha = true,
};

const struct pxl_codec pxl_codec_bmp3 = {"BMP3",
                                         {"bmp3"},
                                         .reads = "As BMP",
                                         .writes = "Windows 3's header, without alpha",
                                         .carries = "Resolution",
                                         SHARED,
                                         .encode = encode_info};

const struct pxl_codec pxl_codec_bmp2 = {"BMP2",
                                         {"bmp2"},
                                         .reads = "As BMP",
                                         .writes = "OS/2's header, without alpha or runs",
                                         SHARED,
                                         .encode = encode_core};
