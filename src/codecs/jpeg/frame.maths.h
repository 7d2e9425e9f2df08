/* The shape of a picture in JPEG's terms. It is cut into MCUs, each of which holds up to four
 * blocks of luma and then one of each chroma. */
#ifndef PXL_CODECS_JPEG_FRAME_MATHS_H
#define PXL_CODECS_JPEG_FRAME_MATHS_H

#include "base/scalar.maths.h"

enum { PXL_JPEG_BLOCK = 64, PXL_JPEG_MOST_BLOCKS = 6 };

struct pxl_jpeg_frame {
    int width, height, channels; /* of the pixels, after any shrinking */
    int columns, rows;           /* of MCUs */
    int across, down;            /* luma blocks in an MCU: 1 or 2 */
    int blocks;                  /* all those in an MCU */
    int luma_side, chroma_side;  /* the samples a side that a block stands for: 8 unless shrunk */

    int chroma_width, chroma_height; /* without what only fills out a block */
    int halved_x, halved_y;          /* 1 if chroma has half as many samples as there are pixels */
    int smooth;                      /* 1 if it is then interpolated, and 0 if it is repeated */

    int steps[3][PXL_JPEG_BLOCK]; /* of each component's quantiser, row by row */
};

/* 0 for luma, and 1 or 2 for chroma. */
PXL_INLINE int pxl_jpeg_component(int luma_blocks, int block)
{
    return block < luma_blocks ? 0 : block - luma_blocks + 1;
}

/* Whether a block of the MCU at (column, row) lies outside a picture that is not shrunk, and only
 * fills out the MCU. */
PXL_INLINE bool pxl_jpeg_is_filler(const struct pxl_jpeg_frame *frame, int column, int row,
                                   int block)
{
    const int right = block & (frame->across - 1), lower = block >> (frame->across - 1);
    return block < frame->across * frame->down &&
           (8 * (column * frame->across + right) >= frame->width ||
            8 * (row * frame->down + lower) >= frame->height);
}

/* Chroma is enlarged by mixing each sample with a neighbour, 3 to 1, down and then along. Along an
 * axis that is not smoothed, the neighbour is the sample itself. */
PXL_INLINE int pxl_jpeg_neighbor(int pixel, int halved, int smooth, int length)
{
    const int other = (pixel >> halved) + (halved & smooth) * (pixel & 1 ? 1 : -1);
    return other < 0 ? 0 : other < length ? other : length - 1;
}

#define PXL_JPEG_MIX(own, neighbor) (3 * (own) + (neighbor))

/* What is added to the sixteenths that result. It alternates, so that rounding has no drift. */
PXL_INLINE int pxl_jpeg_enlarging_bias(int halved_x, int halved_y, int x, int y)
{
    return halved_x & halved_y ? 8 - (x & 1) : 4 + 4 * ((halved_x ? x : y) & 1);
}

/* What is added to the sum of the samples that become the one at `x`, before it is divided. */
PXL_INLINE int pxl_jpeg_shrinking_bias(int halved_x, int halved_y, int x)
{
    return halved_y + (halved_x & x);
}

/* Where each coefficient lies in a block, in the order in which they are coded. */
/* clang-format off */
#define PXL_JPEG_ZIGZAG                                                 \
    { 0,  1,  8, 16,  9,  2,  3, 10, 17, 24, 32, 25, 18, 11,  4,  5,    \
     12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13,  6,  7, 14, 21, 28,    \
     35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,    \
     58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63}
/* clang-format on */

#endif
