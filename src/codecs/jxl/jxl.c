#include "codecs/jxl/jxl.h"

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct pxl_jxl_settings,
        "100 is lossless. By default lossless if the input is a lossless JPEG XL, and else 75"),
    PXL_COMPRESS_PARAM(struct pxl_jxl_settings, "Lossless"),
    {"effort", &pxl_integer, offsetof(struct pxl_jxl_settings, effort), .min = 1, .max = 9,
     .initial = "7", .setting = "-define jxl:effort",
     .help = "From 1, the fastest, to 9, for the smallest file"},
    {"distance", &pxl_number, offsetof(struct pxl_jxl_settings, distance), .min = -1, .max = 25,
     .initial = "-1", .setting = "-define jxl:distance",
     .help = "In place of a quality, unless it is negative: 0 is lossless, and 1 looks it"},
};

const struct pxl_codec pxl_codec_jxl = {
    .name = "JPEG XL",
    .extensions = {"jxl"},
    .signatures = {PXL_STARTS("\xff\x0a"), PXL_STARTS("\0\0\0\x0cJXL \r\n\x87\n")},
    .reads = "Grey and RGB, as integers or floats, and animations",
    .writes = "Grey or RGB, and alpha; lossy or lossless, in up to 32 bits; and animations",
    .carries = "ICC profile, which a lossy file gives as numbers if it can, EXIF and XMP",
    .list = pxl_list_jxl,
    .is_shown_upright = true,
    .decode = pxl_decode_jxl,
    .encode = pxl_encode_jxl,
    .open_book = pxl_open_jxl_book,
    .animates = true,
    PXL_PARAMS(struct pxl_jxl_settings, params),
    .deepest = PXL_F32,
    .gray = true,
    .color = true,
    .alpha = true,
    .profile = true,
};
