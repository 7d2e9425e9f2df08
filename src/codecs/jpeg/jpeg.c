#include "codecs/jpeg/jpeg.h"

static const struct pxl_keyword transforms[] = {{"default"}, {"islow"}, {"ifast"},
                                                {"fastest"}, {"float"}, {NULL}};
static const struct pxl_keyword color_spaces[] = {{"RGB"}, {"sRGB"}, {"YCbCr"},
                                                  {"2"},   {"3"},    {NULL}};

#define AT(field) offsetof(struct pxl_jpeg_settings, field)

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct pxl_jpeg_settings,
        "By default that of the input if it is a JPEG, and else 92. Chroma is halved below 90, but "
        "a JPEG's sampling is kept, unless it is full and such a quality is given"),
    {"optimize", &pxl_boolean, offsetof(struct pxl_jpeg_settings, optimize), .initial = "true",
     .setting = "-define jpeg:optimize-coding",
     .help = "Fit the Huffman tables to the picture, for a smaller file with the same pixels"},
    PXL_INTERLACE_PARAM(struct pxl_jpeg_settings, "Any but None makes it progressive"),
    {"sampling_factor", &pxl_jpeg_sampling, AT(sampling), .setting = "-sampling-factor",
     .help = "How colour is sampled: a ratio such as 4:2:0, or factors such as 2x2 or 2x1,1x1,1x1"},
    {"jpeg_sampling_factor", &pxl_jpeg_sampling, AT(defined_sampling),
     .setting = "-define jpeg:sampling-factor", .help = "The same, unless that is given"},
    {"extent", &pxl_jpeg_extent, AT(extent), .setting = "-define jpeg:extent",
     .help = "The most bytes, such as 300kB. The quality is the highest that fits, up to any that "
             "is given"},
    {"arithmetic_coding", &pxl_switch, AT(arithmetic), .setting = "-define jpeg:arithmetic-coding",
     .help = "A smaller file with the same pixels, which browsers do not read"},
    {"restart_interval", &pxl_integer, AT(restart_interval), .max = UINT16_MAX,
     .setting = "-define jpeg:restart-interval",
     .help = "The MCUs between restart markers, or 0 for none"},
    {"jpeg_size", &pxl_string, AT(decoded_size), .setting = "-define jpeg:size",
     .help = "A hint, which is ignored: -thumbnail shrinks a JPEG as it is decoded"},
    {"dct_method", &pxl_choice, AT(hint), .keywords = transforms,
     .setting = "-define jpeg:dct-method",
     .help = "A hint, which is ignored: the transform is always the accurate one in integers"},
    {"fancy_upsampling", &pxl_switch, AT(hint), .setting = "-define jpeg:fancy-upsampling",
     .help = "A hint, which is ignored: chroma is always interpolated"},
    {"block_smoothing", &pxl_switch, AT(hint), .setting = "-define jpeg:block-smoothing",
     .help = "A hint, which is ignored: it concerns only files that lack scans"},
    {"jpeg_colorspace", &pxl_choice, AT(hint), .keywords = color_spaces,
     .setting = "-define jpeg:colorspace",
     .help = "A hint, which is ignored: RGB is always stored as YCbCr"},
};

#define WHAT_IT_HOLDS                                                                  \
    PXL_PARAMS(struct pxl_jpeg_settings, params),                                      \
        .deepest = PXL_U8, .gray = true, .color = true, .profile = true, .inks = true, \
        .longest_side = 65500, .carries = "ICC profile, EXIF, XMP, IPTC, resolution and comments"

const struct pxl_codec pxl_codec_jpeg = {
    .name = "JPEG",
    .extensions = {"jpg", "jpeg", "jpe", "jfif"},
    .signatures = {PXL_STARTS("\xff\xd8\xff")},
    .reads = "Baseline, progressive and arithmetic; grey, YCbCr, RGB, CMYK and YCCK; 8 bits",
    .writes = "Baseline, progressive or arithmetic; grey, YCbCr with any sampling, or CMYK as "
              "YCCK; 8 bits",
    .list = pxl_list_jpeg,
    .decode = pxl_decode_jpeg,
    .encode = pxl_encode_fitted_jpeg,
    .shrinks = true,
    WHAT_IT_HOLDS,
};

const struct pxl_codec pxl_codec_pjpeg = {
    .name = "Progressive JPEG",
    .extensions = {"pjpeg"},
    .reads = "As JPEG",
    .writes = "As JPEG, and always progressive",
    .list = pxl_list_jpeg,
    .decode = pxl_decode_jpeg,
    .encode = pxl_encode_progressive_jpeg,
    WHAT_IT_HOLDS,
};

const struct pxl_codec pxl_codec_mpo = {
    .name = "MPO",
    .extensions = {"mpo"},
    .reads = "As JPEG",
    .writes = "Several JPEG pictures with an index, as a stereo camera does",
    .list = pxl_list_jpeg,
    .decode = pxl_decode_jpeg,
    .encode = pxl_encode_fitted_jpeg,
    .open_book = pxl_open_mpo,
    WHAT_IT_HOLDS,
};
