#include "codecs/jpeg/jpeg.h"

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct pxl_jpeg_settings,
        "By default that of the input if it is a JPEG, and else 92. Chroma is halved below 90, but "
        "a JPEG's sampling is kept, unless it is full and such a quality is given"),
    {"optimize", &pxl_boolean, offsetof(struct pxl_jpeg_settings, optimize), .initial = "true",
     .setting = "-define jpeg:optimize-coding",
     .help = "Fit the Huffman tables to the picture, for a smaller file with the same pixels"},
};

const struct pxl_codec pxl_codec_jpeg = {
    .name = "JPEG",
    .extensions = {"jpg", "jpeg", "jpe", "jfif"},
    .signatures = {PXL_STARTS("\xff\xd8\xff")},
    .reads = "Baseline, progressive and arithmetic; grey, YCbCr, RGB, CMYK and YCCK; 8 bits",
    .writes = "Baseline",
    .carries = "ICC profile, EXIF, XMP, IPTC, resolution and comments",
    .list = pxl_list_jpeg,
    .decode = pxl_decode_jpeg,
    .encode = pxl_encode_jpeg,
    PXL_PARAMS(struct pxl_jpeg_settings, params),
    .shrinks = true,
    .deepest = PXL_U8,
    .gray = true,
    .color = true,
    .profile = true,
    .longest_side = 65500,
};
