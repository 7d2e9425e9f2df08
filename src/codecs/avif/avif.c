#include "codecs/avif/avif.h"

#include "codecs/files/boxes.h"
#include "codecs/heif/settings.h"

static bool recognizes(const char *start, size_t size)
{
    return pxl_has_brand(start, size, "avifavis");
}

const struct pxl_codec pxl_codec_avif = {
    .name = "AVIF",
    .extensions = {"avif", "avifs"},
    .recognizes = recognizes,
    .reads = "Pictures and grids, as pages, and animations. Gain maps are left out",
    .writes = "Grey or RGB, and alpha; lossy or lossless, in 8, 10 or 12 bits; and animations",
    .carries = "ICC profile or code points, EXIF and XMP",
    .list = pxl_list_avif,
    .is_shown_upright = true,
    .decode = pxl_decode_avif,
    .encode = pxl_encode_avif,
    .open_book = pxl_open_avif_book,
    .animates = true,
    PXL_PARAMS(struct pxl_heif_settings, pxl_heif_params),
    .deepest = PXL_U16,
    .gray = true,
    .color = true,
    .alpha = true,
    .profile = true,
    .longest_side = 16384, /* past which libavif would not read it back */
};
