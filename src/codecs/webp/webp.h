/* WebP: its settings, its chunks, and the functions of its codec. */
#ifndef PXL_CODECS_WEBP_WEBP_H
#define PXL_CODECS_WEBP_WEBP_H

#include <webp/mux_types.h>

#include "codecs/codec.h"

struct pxl_webp_settings {
    int quality;
    enum pxl_compression compress;
    enum pxl_switch lossless, exact;

    /* As libwebp has them */
    int method, near_lossless, image_hint, target_size, pass;
    double target_psnr;
    int alpha_quality, alpha_compression, alpha_filtering;
    int filter_strength, filter_sharpness, filter_type, sns_strength, segments;
    int preprocessing, partitions, partition_limit;
    bool auto_filter, use_sharp_yuv, emulate_jpeg_size, low_memory, thread_level;
};

enum { PXL_WEBP_CHUNK_HEAD_BYTES = 8, PXL_WEBP_FRAME_HEAD_BYTES = 16 };

/* A frame's flags */
enum { PXL_WEBP_CLEARS = 1, PXL_WEBP_REPLACES = 2 };

/* The chunks that hold tags. The first comes before the pixels, and the others after them. */
static const struct {
    const char *name;
    size_t offset;
    WebPFeatureFlags flag;
} pxl_webp_tags[] = {{"ICCP", offsetof(struct pxl_tags, icc), ICCP_FLAG},
                     {"EXIF", offsetof(struct pxl_tags, exif), EXIF_FLAG},
                     {"XMP ", offsetof(struct pxl_tags, xmp), XMP_FLAG}};

static inline struct pxl_blob pxl_webp_tag(const struct pxl_tags *tags, int index)
{
    return *(const struct pxl_blob *)((const char *)tags + pxl_webp_tags[index].offset);
}

pxl_list_fn pxl_list_webp;
pxl_decode_fn pxl_decode_webp;
pxl_encode_fn pxl_encode_webp;
pxl_open_book_fn pxl_open_webp_animation;

#endif
