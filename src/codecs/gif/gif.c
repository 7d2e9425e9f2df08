#include "codecs/gif/gif.h"

static const struct pxl_param params[] = {
    PXL_DITHER_PARAM(struct pxl_gif_settings),
    PXL_INTERLACE_PARAM(struct pxl_gif_settings, "Any but None stores the rows in four passes"),
};

const struct pxl_codec pxl_codec_gif = {
    .name = "GIF",
    .extensions = {"gif"},
    .signatures = {PXL_STARTS("GIF87a"), PXL_STARTS("GIF89a")},
    .reads = "Every kind, and animations",
    .writes = "Up to 256 colours a frame, with alpha cut at a half; and animations",
    .carries = "Comments",
    .list = pxl_list_gif,
    .decode = pxl_decode_gif,
    .encode = pxl_encode_gif,
    .open_book = pxl_open_gif_book,
    .animates = true,
    .layers = true,
    PXL_PARAMS(struct pxl_gif_settings, params),
    .deepest = PXL_U8,
    .color = true,
    .alpha = true,
    .longest_side = UINT16_MAX,
};
