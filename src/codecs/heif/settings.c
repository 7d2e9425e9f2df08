#include "codecs/heif/settings.h"

static const struct pxl_keyword chromas[] = {{"420", 420}, {"422", 422}, {"444", 444}, {NULL}};

const struct pxl_param pxl_heif_params[] = {
    PXL_QUALITY_PARAM(struct pxl_heif_settings, "100 is lossless. By default lossless if the input "
                                                "is a lossless file of this format, and else 50"),
    PXL_COMPRESS_PARAM(struct pxl_heif_settings, "Lossless"),
    {"speed", &pxl_integer, offsetof(struct pxl_heif_settings, speed), .max = 9, .initial = "6",
     .setting = "-define heic:speed", .help = "From 0, for the smallest file, to 9, the fastest"},
    {"chroma", &pxl_choice, offsetof(struct pxl_heif_settings, chroma), .keywords = chromas,
     .initial = "420", .setting = "-define heic:chroma",
     .help = "How finely colour is sampled, unless it is lossless"},
};

/* Both formats have 8, 10 and 12. */
static int bits_for(const struct pxl_encoding *encoding, bool is_lossless)
{
    const int wanted = encoding->bits ? encoding->bits : encoding->tags->bits;
    if (wanted > 8)
        return wanted > 10 ? 12 : 10;
    return is_lossless ? 12 : 10;
}

struct pxl_heif_coding pxl_heif_coding(const struct pxl_encoding *encoding,
                                       struct pxl_layout layout)
{
    enum { DEFAULT_QUALITY = 50 };
    const struct pxl_heif_settings *settings = encoding->settings;
    const bool is_lossless = pxl_wants_lossless(encoding, settings->quality, settings->compress);
    const struct pxl_code_points points = pxl_code_points_of(encoding->tags);
    return (struct pxl_heif_coding){
        .is_lossless = is_lossless,
        .quality = is_lossless         ? 100
                   : settings->quality ? settings->quality
                                       : DEFAULT_QUALITY,
        .speed = settings->speed,
        .chroma = is_lossless ? 444 : settings->chroma,
        .bits = layout.sample == PXL_U8 ? 8 : bits_for(encoding, is_lossless),
        .points = points,
        .matrix = is_lossless && layout.channels >= 3        ? PXL_NO_MATRIX
                  : points.primaries == PXL_BT2020_PRIMARIES ? PXL_BT2020_MATRIX
                                                             : PXL_BT601_MATRIX,
        .icc = pxl_is_hdr(points) ? (struct pxl_blob){0} : encoding->tags->icc,
    };
}

void pxl_fill_plane(uint8_t *plane, size_t stride, int bits, const struct pxl_pixels *pixels,
                    int channel)
{
    const uint32_t top = (1u << bits) - 1;
    const ptrdiff_t step = pixels->layout.channels;
    for (int y = 0; y < pixels->rect.y1; y++, plane += stride) {
        const uint8_t *row = pxl_pixel_at(pixels, 0, y);
        for (ptrdiff_t x = 0, i = channel; x < pixels->rect.x1; x++, i += step) {
            if (bits == 8)
                plane[x] = row[i];
            else
                ((uint16_t *)plane)[x] =
                    (uint16_t)((((const uint16_t *)row)[i] * top + UINT16_MAX / 2) / UINT16_MAX);
        }
    }
}
