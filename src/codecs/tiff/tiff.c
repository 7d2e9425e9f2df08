#include "codecs/tiff/tiff.h"

static enum pxl_sample deepest_with(const void *settings)
{
    const bool is_jpeg =
        ((const struct pxl_tiff_settings *)settings)->compress == PXL_COMPRESS_JPEG;
    return is_jpeg ? PXL_U8 : PXL_F32;
}

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(struct pxl_tiff_settings,
                      "The quality of JPEG compression, or ten times the level of Zip"),
    PXL_COMPRESS_PARAM(struct pxl_tiff_settings, "None (the default), Zip, LZW, RLE, Zstd or JPEG"),
};

const struct pxl_codec pxl_codec_tiff = {
    .name = "TIFF",
    .extensions = {"tif", "tiff"},
    .signatures = {PXL_STARTS("II*\0"), PXL_STARTS("MM\0*"), PXL_STARTS("II+\0"),
                   PXL_STARTS("MM\0+")},
    .reads = "Strips or tiles, interleaved or planar, BigTIFF, and every compression that libtiff "
             "has; grey, palette, RGB, YCbCr, CMYK, and Lab of 8 or 16 bits; unsigned samples of 1 "
             "to 16 bits, signed or unsigned ones of up to 64, and floats of 16, 32 or 64",
    .writes = "Strips, which keep a signed or wider type, or BigTIFF when the size needs it",
    .carries = "ICC profile, EXIF, XMP, IPTC, resolution, and a comment as its description",
    .list = pxl_list_tiff,
    .decode = pxl_decode_tiff,
    .encode = pxl_encode_tiff,
    PXL_PARAMS(struct pxl_tiff_settings, params),
    .deepest = PXL_F32,
    .deepest_with = deepest_with,
    .gray = true,
    .color = true,
    .alpha = true,
    .profile = true,
    .patches = true,
};
