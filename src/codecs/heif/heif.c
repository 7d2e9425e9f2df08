#include "codecs/heif/heif.h"

#include "codecs/files/boxes.h"
#include "codecs/heif/settings.h"

/* AVIF has the general brands too. */
static bool recognizes(const char *start, size_t size)
{
    return pxl_has_brand(start, size, "heicheixheimheishevchevxmif1mif2msf1") &&
           !pxl_has_brand(start, size, "avifavis");
}

const struct pxl_codec pxl_codec_heic = {
    .name = "HEIC",
    .extensions = {"heic", "heif", "hif"},
    .recognizes = recognizes,
    .reads = "Pictures and grids that are coded by HEVC, as pages; no sequences or overlays. "
             "Thumbnails and maps of depth or gain are left out",
    .writes =
        "Grey or RGB, and alpha; lossy or lossless, in 8, 10 or 12 bits, if libheif has an encoder",
    .carries = "ICC profile or code points, EXIF and XMP",
    .list = pxl_list_heic,
    .is_shown_upright = true,
    .decode = pxl_decode_heic,
    .encode = pxl_encode_heic,
    .open_book = pxl_open_heic_book,
    PXL_PARAMS(struct pxl_heif_settings, pxl_heif_params),
    .deepest = PXL_U16,
    .gray = true,
    .color = true,
    .alpha = true,
    .profile = true,
    .longest_side = 16384,
};
