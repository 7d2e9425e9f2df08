#include "codecs/tags/code_points.h"

static bool is_among(int code, const char *codes)
{
    return code > 0 && code <= INT8_MAX && strchr(codes, code);
}

/* BT.709's curve, under its several numbers. Browsers and phones show such a picture as sRGB. */
static bool is_video_curve(int transfer)
{
    return is_among(transfer, (const char[]){1, 6, 7, 11, 12, 14, 15, 0});
}

const char *pxl_take_code_points(struct pxl_tags *tags, struct pxl_code_points points)
{
    const bool is_described =
        points.primaries > PXL_UNSPECIFIED || points.transfer > PXL_UNSPECIFIED;
    if (!is_described || (tags->icc.size && !pxl_is_hdr(points)))
        return NULL;
    if (points.primaries <= PXL_UNSPECIFIED)
        points.primaries = PXL_SRGB_PRIMARIES;
    if (points.transfer <= PXL_UNSPECIFIED || is_video_curve(points.transfer))
        points.transfer = PXL_SRGB_TRANSFER;
    if (points.primaries == PXL_SRGB_PRIMARIES && points.transfer == PXL_SRGB_TRANSFER)
        return NULL;
    if (!is_among(points.primaries, (const char[]){1, 4, 5, 6, 7, 8, 9, 11, 12, 22, 0}) ||
        !is_among(points.transfer, (const char[]){4, 5, 8, 13, 16, 18, 0}))
        return "its primaries or its transfer curve are not supported, and it is taken for sRGB";
    memcpy(tags->cicp, (uint8_t[]){(uint8_t)points.primaries, (uint8_t)points.transfer, 0, 1},
           PXL_CICP_BYTES);
    return NULL;
}

struct pxl_code_points pxl_code_points_of(const struct pxl_tags *tags)
{
    const bool is_full_range = tags->cicp[PXL_CICP_BYTES - 1];
    if (!tags->icc.size)
        return (struct pxl_code_points){PXL_SRGB_PRIMARIES, PXL_SRGB_TRANSFER};
    if (is_full_range && !is_video_curve(tags->cicp[1]))
        return (struct pxl_code_points){tags->cicp[0], tags->cicp[1]};
    return (struct pxl_code_points){PXL_UNSPECIFIED, PXL_UNSPECIFIED};
}
