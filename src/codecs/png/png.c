#include "codecs/png/png.h"

enum {
    PNG8 = PXL_STORE_PALETTE | PXL_STORE_CUT_ALPHA | PXL_STORE_8_BITS,
    PNG24 = PXL_STORE_RGB | PXL_STORE_8_BITS,
    PNG32 = PNG24 | PXL_STORE_ALPHA,
    PNG48 = PXL_STORE_RGB | PXL_STORE_16_BITS,
    PNG64 = PNG48 | PXL_STORE_ALPHA
};

static const struct pxl_keyword formats[] = {{"png00", 0},
                                             {"png8", PNG8},
                                             {"png24", PNG24},
                                             {"png32", PNG32},
                                             {"png48", PNG48},
                                             {"png64", PNG64},
                                             {0}};
static const struct pxl_keyword color_types[] = {{"0", PXL_STORE_GRAY},
                                                 {"2", PXL_STORE_RGB},
                                                 {"3", PXL_STORE_PALETTE},
                                                 {"4", PXL_STORE_GRAY | PXL_STORE_ALPHA},
                                                 {"6", PXL_STORE_RGB | PXL_STORE_ALPHA},
                                                 {0}};
static const struct pxl_keyword depths[] = {{"1", 1}, {"2", 2},   {"4", 4},
                                            {"8", 8}, {"16", 16}, {0}};

#define FIELD(name) offsetof(struct pxl_png_settings, name)

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct pxl_png_settings,
        "The tens are the deflate level: 10 is the fastest and 90 the smallest. By default each "
        "part of the picture gets the fastest level that keeps it near libpng's size"),
    PXL_COMPRESS_PARAM(struct pxl_png_settings, "None stores the rows uncompressed"),
    PXL_INTERLACE_PARAM(struct pxl_png_settings,
                        "Any but None stores a still picture in seven passes"),
    PXL_DITHER_PARAM(struct pxl_png_settings),
    {"color_type", &pxl_choice, FIELD(storage), .keywords = color_types,
     .setting = "-define png:color-type",
     .help = "0 is grey, 2 RGB, 3 a palette, and 4 and 6 the first two with alpha. A still picture "
             "is converted to it"},
    {"png_format", &pxl_choice, FIELD(storage), .keywords = formats,
     .setting = "-define png:format", .help = "The same as such a prefix"},
    {"bit_depth", &pxl_choice, FIELD(bits), .keywords = depths, .setting = "-define png:bit-depth",
     .help = "Of a sample or an index. Colour with fewer than 8 gets a palette"},
    {"compression_level", &pxl_integer, FIELD(level), .min = -1, .max = 9, .initial = "-1",
     .setting = "-define png:compression-level",
     .help = "The deflate level; -1 leaves it to the quality"},
    {"compression_filter", &pxl_integer, FIELD(filter), .max = 9, .initial = "5",
     .setting = "-define png:compression-filter",
     .help =
         "0 is None, 1 Sub, 2 Up, 3 Average and 4 Paeth; from 5 on, each row gets what suits it"},
    {"compression_strategy", &pxl_integer, FIELD(ignored_number), .max = 4,
     .setting = "-define png:compression-strategy",
     .help = "Has no effect, since only zlib has strategies"},
    {"exclude_chunk", &pxl_string, FIELD(excluded), .setting = "-define png:exclude-chunk",
     .help = "Tags' chunks to leave out, as in iCCP,tEXt; or all"},
    {"exclude_chunks", &pxl_string, FIELD(excluded), .setting = "-define png:exclude-chunks",
     .help = "The same"},
    {"include_chunk", &pxl_string, FIELD(included), .setting = "-define png:include-chunk",
     .help = "Tags' chunks to write even so; none,pHYs writes only that one"},
    {"include_chunks", &pxl_string, FIELD(included), .setting = "-define png:include-chunks",
     .help = "The same"},
    {"preserve_colormap", &pxl_boolean, FIELD(ignored_flag),
     .setting = "-define png:preserve-colormap",
     .help = "Has no effect: a palette keeps its colours, but not their order"},
    {"preserve_iccp", &pxl_boolean, FIELD(ignored_flag), .setting = "-define png:preserve-iCCP",
     .help = "Has no effect, since a profile is always kept as it is"},
};

static enum pxl_sample deepest_with(const void *given)
{
    const struct pxl_png_settings *settings = given;
    const bool is_shallow = settings->storage & (PXL_STORE_8_BITS | PXL_STORE_PALETTE) ||
                            (settings->bits && settings->bits <= 8);
    return is_shallow ? PXL_U8 : PXL_U16;
}

static pixcl_status encode(const struct pxl_encoding *encoding, struct pxl_encoder **encoder,
                           pixcl_error *err)
{
    const struct pxl_png_settings *settings = encoding->settings;
    return pxl_encode_png(encoding, settings->storage, encoder, err);
}

#define SHARED                                                                                \
    .carries = "ICC profile, EXIF, XMP, IPTC, resolution and any text", .list = pxl_list_png, \
    .decode = pxl_decode_png, PXL_PARAMS(struct pxl_png_settings, params), .color = true,     \
    .alpha = true, .profile = true

#define ANY_FORM                                                                        \
    .encode = encode, .open_book = pxl_open_png_book, .animates = true, .layers = true, \
    .deepest = PXL_U16, .deepest_with = deepest_with

const struct pxl_codec pxl_codec_png = {
    .name = "PNG",
    .extensions = {"png", "png00"},
    .signatures = {PXL_STARTS("\x89PNG\r\n\x1a\n")},
    .reads = "Every kind, and animations. tRNS becomes alpha; sBIT and bKGD are ignored",
    .writes = "Grey or RGB, and alpha, in up to 16 bits; with a palette, fewer bits or tRNS "
              "wherever that loses nothing; and animations",
    SHARED,
    ANY_FORM,
    .gray = true,
    .palette = true,
};

const struct pxl_codec pxl_codec_apng = {
    .name = "APNG",
    .extensions = {"apng"},
    .reads = "As PNG",
    .writes = "Animations, as RGBA of 8 or 16 bits",
    SHARED,
    ANY_FORM,
};

/* The prefixes that name one form. */
#define FORM(bits, sample, what)                                                      \
    static pixcl_status encode_##bits(const struct pxl_encoding *encoding,            \
                                      struct pxl_encoder **encoder, pixcl_error *err) \
    {                                                                                 \
        return pxl_encode_png(encoding, PNG##bits, encoder, err);                     \
    }                                                                                 \
    const struct pxl_codec pxl_codec_png##bits = {                                    \
        "PNG" #bits, {"png" #bits},           .reads = "As PNG",  .writes = (what),   \
        SHARED,      .encode = encode_##bits, .deepest = (sample)};

FORM(8, PXL_U8, "Up to 256 colours, with alpha cut at a half")
FORM(24, PXL_U8, "RGB of 8 bits. Alpha is lost, unless one clear colour can stand for it")
FORM(32, PXL_U8, "RGBA of 8 bits")
FORM(48, PXL_U16, "RGB of 16 bits, without alpha")
FORM(64, PXL_U16, "RGBA of 16 bits")
