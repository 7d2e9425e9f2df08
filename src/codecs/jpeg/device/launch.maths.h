/* What the host and the kernels agree on. */
#ifndef PXL_CODECS_JPEG_DEVICE_LAUNCH_MATHS_H
#define PXL_CODECS_JPEG_DEVICE_LAUNCH_MATHS_H

#include "codecs/jpeg/scan.maths.h"

enum {
    PXL_JPEG_GROUP = 256,
    /* A group that settles spans walks these before its own, so as to enter them in step. */
    PXL_JPEG_LEAD = 32,
    PXL_JPEG_OWN = PXL_JPEG_GROUP - PXL_JPEG_LEAD,
    /* In a flat area the bits repeat, so a wrong guess stays wrong and the truth gains only a span
     * a round. What is left after these is walked by the host. */
    PXL_JPEG_ROUNDS = 32,
    PXL_JPEG_PIXELS_AN_ITEM = 4, /* which make whole words */
};

/* One of the pictures that a decoder's launches cover. Each has a row of the grid, and a part of
 * each buffer. */
struct pxl_jpeg_picture {
    struct pxl_jpeg_frame frame;
    struct pxl_jpeg_scan scan;
    uint32_t table_count, entries, bytes; /* the last two are offsets in what was uploaded */
    uint32_t bits, span_bits, span_count;
    uint32_t first_span, first_group, first_block; /* a block also has 64 bytes among the samples */
    int left, top, columns, rows;                  /* the MCUs that are wanted */
    int rect[4];                                   /* and the pixels */
    uint32_t first_word;                           /* of those, in their buffer */
};

/* What the kernels found. It starts as zero. */
struct pxl_jpeg_outcome {
    uint32_t is_unsettled, is_damaged;
    uint32_t end_bit; /* of the last MCU */
};

/* Whether a walk of a picture's scan could be in this state as it passes the bit `boundary`.
 * Nothing that another kernel left is followed unless so, since that kernel may have failed. */
PXL_INLINE bool pxl_jpeg_can_pass(const struct pxl_jpeg_scan *scan, struct pxl_jpeg_state state,
                                  uint32_t boundary)
{
    return state.bit - boundary <= 8 * PXL_JPEG_LONGEST_STEP &&
           state.place < pxl_jpeg_last_place(scan) && !(state.place & PXL_JPEG_BLOCK);
}

#endif
