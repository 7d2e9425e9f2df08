/* The mean and the extremes of a rectangle around each pixel, and medians. */
#ifndef PXL_OPS_PHOTO_RANK_H
#define PXL_OPS_PHOTO_RANK_H

#include "ops/core/quad.h"

/* The parameters of "WxH", for the fields `int width, height`. */
#define PXL_WINDOW_PARAMS(type, start)                                                   \
    {"width",     &pxl_integer,       offsetof(type, width),                             \
     .max = 4096, .initial = (start), .help = "Of the window around each pixel"},        \
    {                                                                                    \
        "height", &pxl_integer, offsetof(type, height), .max = 4096, .initial = (start), \
                                                        .help = "Of the window"          \
    }

/* The offsets that a window of this size covers. A side of 0 is 1. */
struct pxl_rect pxl_centered_window(int width, int height);

/* Of each channel by itself, with the picture's edge repeated. PXL_FOLD_SUM gives the mean. */
pxl_quad pxl_fold_window(struct pxl_builder *b, const pxl_picture *picture, struct pxl_rect window,
                         enum pxl_fold fold);

/* Of each channel, among at most 49 pictures. */
pxl_quad pxl_median_of(struct pxl_builder *b, const pxl_quad *quads, int count);

#endif
