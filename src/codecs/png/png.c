#include "codecs/png/png.h"

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct pxl_png_settings,
        "The tens are the deflate level: 10 is the fastest and 90 the smallest. By default each "
        "part of the picture gets the fastest level that keeps it near libpng's size"),
    PXL_COMPRESS_PARAM(struct pxl_png_settings, "None stores the rows uncompressed"),
};

const struct pxl_codec pxl_codec_png = {
    .name = "PNG",
    .extensions = {"png"},
    .signatures = {PXL_STARTS("\x89PNG\r\n\x1a\n")},
    .reads = "Every kind, and animations. tRNS becomes alpha; sBIT and bKGD are ignored",
    .writes = "Not interlaced",
    .carries = "ICC profile, EXIF, XMP, IPTC, resolution and any text",
    .list = pxl_list_png,
    .decode = pxl_decode_png,
    .encode = pxl_encode_png,
    PXL_PARAMS(struct pxl_png_settings, params),
    .deepest = PXL_U16,
    .gray = true,
    .color = true,
    .alpha = true,
    .profile = true,
    .palette = true,
};
