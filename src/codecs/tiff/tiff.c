#include "codecs/tiff/tiff.h"

#include <tiff.h>

#include "params/geometry.h"

static enum pxl_sample deepest_with(const void *settings)
{
    const enum pxl_compression compress = ((const struct pxl_tiff_settings *)settings)->compress;
    const bool takes_bytes = compress == PXL_COMPRESS_JPEG || compress == PXL_COMPRESS_WEBP ||
                             compress == PXL_COMPRESS_FAX || compress == PXL_COMPRESS_GROUP4;
    return takes_bytes ? PXL_U8 : PXL_F32;
}

/* TIFF wants multiples of 16, to which the sides are rounded up. */
static void convert_tile(struct pxl_builder *b, const struct pxl_param *param, const pixcl_arg *arg,
                         void *field)
{
    enum { LONGEST_SIDE = 8192 };
    struct pxl_geometry size = {0};
    pxl_geometry.convert(b, param, arg, &size);
    const double width = size.width, height = size.height ? size.height : width;
    if (size.percent || size.area || width < 1 || height < 1 ||
        PXL_MAX(width, height) > LONGEST_SIDE)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT,
                   "expected a tile's size, such as 256x256, of up to %d pixels a side",
                   LONGEST_SIDE);
    else
        *(struct pxl_tiff_tile *)field =
            (struct pxl_tiff_tile){pxl_round_up((int)width, 16), pxl_round_up((int)height, 16)};
}

static const struct pxl_type tile_size = {"geometry", convert_tile};

static const struct pxl_keyword alphas[] = {{"unassociated", 1 + EXTRASAMPLE_UNASSALPHA},
                                            {"associated", 1 + EXTRASAMPLE_ASSOCALPHA},
                                            {"unspecified", 1 + EXTRASAMPLE_UNSPECIFIED},
                                            {NULL}};
static const struct pxl_keyword byte_orders[] = {
    {"LSB", TIFF_LITTLEENDIAN}, {"MSB", TIFF_BIGENDIAN}, {NULL}};
static const struct pxl_keyword fill_orders[] = {
    {"MSB", FILLORDER_MSB2LSB}, {"LSB", FILLORDER_LSB2MSB}, {NULL}};
static const struct pxl_keyword polarities[] = {{"min-is-black", 1 + PHOTOMETRIC_MINISBLACK},
                                                {"min-is-white", 1 + PHOTOMETRIC_MINISWHITE},
                                                {NULL}};
static const struct pxl_keyword sample_formats[] = {{"unsigned", SAMPLEFORMAT_UINT},
                                                    {"signed", SAMPLEFORMAT_INT},
                                                    {"floating-point", SAMPLEFORMAT_IEEEFP},
                                                    {NULL}};

#define AT(field) offsetof(struct pxl_tiff_settings, field)

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(struct pxl_tiff_settings, "The quality of JPEG or WebP compression (75 by "
                                                "default), or ten times the level of Zip or LZMA"),
    PXL_COMPRESS_PARAM(
        struct pxl_tiff_settings,
        "None, Zip, LZW, RLE, Zstd, LZMA, JPEG or WebP; or Group4 or Fax, which make "
        "it black and white. By default a TIFF input's, if that loses nothing, and else None"),
    {"depth", &pxl_integer, AT(depth), .min = 1, .max = 32, .setting = "-depth",
     .help = "Grey is stored in 1, 2 or 4 bits too. By default a TIFF of 1 bit stays so while it "
             "is grey"},
    {"preserve_compression", &pxl_switch, AT(keeps_compression),
     .setting = "-define tiff:preserve-compression",
     .help =
         "True keeps a TIFF input's compression even if it is JPEG or WebP, and false keeps none"},
    {"rows_per_strip", &pxl_integer, AT(strip_rows), .min = 1, .max = INT32_MAX,
     .setting = "-define tiff:rows-per-strip",
     .help = "By default a strip has about 256 kB of samples"},
    {"tile_geometry", &tile_size, AT(tile), .setting = "-define tiff:tile-geometry",
     .help = "Write tiles of this size, such as 256x256, in place of strips"},
    {"predictor", &pxl_integer, AT(predictor), .min = 1, .max = 3,
     .setting = "-define tiff:predictor",
     .help =
         "For Zip, LZW, Zstd and LZMA: 1 for none, 2 for differences, or 3 for those of floats"},
    {"extra_sample", &pxl_choice, AT(alpha), .keywords = alphas, .setting = "-define tiff:alpha",
     .help = "What alpha is declared as; colours are multiplied by one that is associated"},
    {"byte_order", &pxl_choice, AT(byte_order), .keywords = byte_orders,
     .setting = "-define tiff:endian",
     .help = "The byte that numbers start with; by default as in its EXIF, or else LSB"},
    {"fill_order", &pxl_choice, AT(fill_order), .keywords = fill_orders,
     .setting = "-define tiff:fill-order", .help = "The bit that bytes start with; by default MSB"},
    {"polarity", &pxl_choice, AT(polarity), .keywords = polarities,
     .setting = "-define quantum:polarity",
     .help = "What 0 means in grey of 1, 2 or 4 bits; by default white for Group4 and Fax, and "
             "else black"},
    {"sample_format", &pxl_choice, AT(sample_format), .keywords = sample_formats,
     .setting = "-define quantum:format",
     .help = "Refuse samples of any other kind; -depth 32 is what makes them floats"},
};

#define WHAT_IT_HOLDS                                                                  \
    PXL_PARAMS(struct pxl_tiff_settings, params),                                      \
        .deepest = PXL_F32, .deepest_with = deepest_with, .gray = true, .color = true, \
        .alpha = true, .profile = true, .inks = true, .patches = true,                 \
        .carries = "ICC profile, EXIF, XMP, IPTC, resolution, and a comment as its description"

const struct pxl_codec pxl_codec_tiff = {
    .name = "TIFF",
    .extensions = {"tif", "tiff"},
    .signatures = {PXL_STARTS("II*\0"), PXL_STARTS("MM\0*"), PXL_STARTS("II+\0"),
                   PXL_STARTS("MM\0+")},
    .reads = "Strips or tiles, interleaved or planar, BigTIFF, and every compression that libtiff "
             "has; grey, palette, RGB, YCbCr, CMYK, and Lab of 8 or 16 bits; unsigned samples of 1 "
             "to 16 bits, signed or unsigned ones of up to 64, and floats of 16, 32 or 64",
    .writes = "Any number of pages, in strips or tiles; grey from 1 bit, palette, RGB and CMYK, "
              "and alpha; up to 32 bits, and signed or wider types; BigTIFF when the size needs it",
    .list = pxl_list_tiff,
    .decode = pxl_decode_tiff,
    .encode = pxl_encode_tiff,
    .open_book = pxl_open_tiff_book,
    WHAT_IT_HOLDS,
};

const struct pxl_codec pxl_codec_tiff64 = {
    .name = "BigTIFF",
    .extensions = {"tiff64"},
    .reads = "As TIFF",
    .writes = "As TIFF, with offsets of 64 bits whatever the size",
    .list = pxl_list_tiff,
    .decode = pxl_decode_tiff,
    .encode = pxl_encode_big_tiff,
    .open_book = pxl_open_big_tiff_book,
    WHAT_IT_HOLDS,
};
