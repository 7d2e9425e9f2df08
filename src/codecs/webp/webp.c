#include "codecs/webp/webp.h"

#include <webp/encode.h>

static const struct pxl_keyword hints[] = {{"default", WEBP_HINT_DEFAULT},
                                           {"photo", WEBP_HINT_PHOTO},
                                           {"picture", WEBP_HINT_PICTURE},
                                           {"graph", WEBP_HINT_GRAPH},
                                           {NULL}};

#define AT(field) offsetof(struct pxl_webp_settings, field)
/* clang-format off */
#define NUMBER(field, key, least, most, usual, meaning)                                \
    {#field, &pxl_integer, AT(field), .min = (least), .max = (most), .initial = #usual, \
     .setting = "-define webp:" key, .help = (meaning)}
#define FLAG(field, key, meaning) \
    {#field, &pxl_boolean, AT(field), .initial = "false", .setting = "-define webp:" key, .help = (meaning)}
/* clang-format on */

static const struct pxl_param params[] = {
    PXL_QUALITY_PARAM(
        struct pxl_webp_settings,
        "100 is lossless. By default lossless if the input is a lossless WebP, and else 75"),
    PXL_COMPRESS_PARAM(struct pxl_webp_settings, "Lossless"),
    {"lossless", &pxl_switch, AT(lossless), .setting = "-define webp:lossless",
     .help = "Whether every pixel that shows is kept; the quality is then an effort"},
    {"exact", &pxl_switch, AT(exact), .setting = "-define webp:exact",
     .help =
         "Keep the colours of clear pixels; by default only if it is lossless without that key"},
    NUMBER(method, "method", 0, 6, 4, "The effort: a higher one is slower, for a smaller file"),
    NUMBER(near_lossless, "near-lossless", 0, 100, 100,
           "Below 100, pixels are rounded before lossless coding"),
    {"image_hint", &pxl_choice, AT(image_hint), .keywords = hints,
     .setting = "-define webp:image-hint", .help = "What kind of picture it is"},
    NUMBER(target_size, "target-size", 0, INT32_MAX, 0,
           "The bytes to aim for, in place of a quality"),
    {"target_psnr", &pxl_number, AT(target_psnr), .max = 99, .setting = "-define webp:target-psnr",
     .help = "The decibels to aim for, in place of a quality"},
    {"passes", &pxl_integer, AT(pass), .min = 1, .max = 10, .setting = "-define webp:pass",
     .help = "The most attempts at either; by default 6"},
    NUMBER(alpha_quality, "alpha-quality", 0, 100, 100, "Below 100, alpha has fewer levels"),
    NUMBER(alpha_compression, "alpha-compression", 0, 1, 1, "0 leaves alpha uncompressed"),
    NUMBER(alpha_filtering, "alpha-filtering", 0, 2, 1, "How hard alpha is predicted"),
    FLAG(use_sharp_yuv, "use-sharp-yuv", "Keep coloured edges sharper, which is slower"),
    FLAG(auto_filter, "auto-filter", "Fit the deblocking filter's strength to the picture"),
    NUMBER(filter_strength, "filter-strength", 0, 100, 60, "Of the deblocking filter"),
    NUMBER(filter_sharpness, "filter-sharpness", 0, 7, 0, "Of that filter; 0 is the sharpest"),
    NUMBER(filter_type, "filter-type", 0, 1, 1, "0 for the simple one, and 1 for the strong"),
    NUMBER(sns_strength, "sns-strength", 0, 100, 50,
           "How far bits move from busy areas to calm ones"),
    NUMBER(segments, "segments", 1, 4, 4, "The kinds of area that have quantisers of their own"),
    NUMBER(preprocessing, "preprocessing", 0, 2, 0, "1 smooths the map of those, and 2 dithers"),
    NUMBER(partitions, "partitions", 0, 3, 0, "The logarithm of the number of partitions"),
    NUMBER(partition_limit, "partition-limit", 0, 100, 0,
           "The quality that may be given up to fit the first in 512 kB"),
    FLAG(emulate_jpeg_size, "emulate-jpeg-size", "Aim for the size of a JPEG of that quality"),
    FLAG(low_memory, "low-memory", "Take less memory, and longer"),
    FLAG(thread_level, "thread-level", "Let libwebp start a thread of its own"),
};

const struct pxl_codec pxl_codec_webp = {
    .name = "WebP",
    .extensions = {"webp"},
    .signatures = {PXL_STARTS("RIFF????WEBP")},
    .reads = "Lossy and lossless, and animations",
    .writes = "RGB and alpha in 8 bits; lossy or lossless; and animations",
    .carries = "ICC profile, EXIF and XMP",
    .list = pxl_list_webp,
    .decode = pxl_decode_webp,
    .encode = pxl_encode_webp,
    .open_book = pxl_open_webp_animation,
    .animates = true,
    PXL_PARAMS(struct pxl_webp_settings, params),
    .deepest = PXL_U8,
    .color = true,
    .alpha = true,
    .profile = true,
    .longest_side = 16383,
};
