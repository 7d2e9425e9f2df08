#ifndef PXL_OPS_PHOTO_EFFECTS_MATHS_H
#define PXL_OPS_PHOTO_EFFECTS_MATHS_H

#include "graph/stage.maths.h"

/* The direction of the light. */
struct shade {
    float x, y, z;
};

/* The surface's normal across and down, where its height is 2. */
PXL_STAGE_WITH(shade, 2, 1, 24)
{
    const float lit = pxl_fma(in[0], p->x, pxl_fma(in[1], p->y, 2.0f * p->z));
    out[0] = pxl_max(lit, 0.0f) / pxl_sqrt(pxl_fma(in[0], in[0], pxl_fma(in[1], in[1], 4.0f)));
}

struct raised_edge {
    float width, height; /* of the picture */
    float across, down;  /* the thickness of the edges */
    float light;         /* of the top and the left: 1, or 0 if it is sunken */
};

/* x and y. Gives the edge's colour, and its share. */
PXL_STAGE_WITH(raised_edge, 2, 2, 20)
{
    const float x = in[0], y = in[1], from_bottom = p->height - y;
    const bool is_top = y < p->down, is_row = is_top | (from_bottom <= p->down);
    const float mitre = is_top ? y : from_bottom, side = is_row ? mitre : p->across;
    const bool is_left = x < side, is_side = is_left | (x >= p->width - side);
    const float dark = 1.0f - p->light, of_row = is_row ? 120.0f / 255.0f : 0.0f;
    out[0] = (is_left | (is_top & !is_side)) ? p->light : dark;
    out[1] = is_side ? 65.0f / 255.0f : of_row;
}

PXL_STAGE(intensity_bin, 1, 1, 4)
{
    out[0] = pxl_rint(255.0f * pxl_saturate(in[0]));
}

/* The number of the first of `count` values with which the commonest has been seen so often. */
#define PXL_COMMONEST_STAGE(name, count)              \
    PXL_STAGE(name, count, 1, (count) * (count))      \
    {                                                 \
        float most = -1.0f, found = 0.0f;             \
        PXL_UNROLL                                    \
        for (int k = 0; k < (count); k++) {           \
            float seen = 0.0f;                        \
            PXL_UNROLL                                \
            for (int j = 0; j < k; j++)               \
                seen += in[j] == in[k] ? 1.0f : 0.0f; \
            found = seen > most ? (float)k : found;   \
            most = pxl_max(most, seen);               \
        }                                             \
        out[0] = found;                               \
    }

PXL_COMMONEST_STAGE(commonest_of_9, 9)
PXL_COMMONEST_STAGE(commonest_of_25, 25)
PXL_COMMONEST_STAGE(commonest_of_49, 49)

struct window_sample {
    float radius;
};

/* A gather's map: the sample's number, x, y and a place in the window around them, row by row. */
PXL_STAGE_WITH(window_sample, 4, 3, 14)
{
    const float side = pxl_fma(2.0f, p->radius, 1.0f), row = pxl_floor((in[3] + 0.5f) / side);
    out[0] = in[1] + (pxl_fma(-row, side, in[3]) - p->radius);
    out[1] = in[2] + (row - p->radius);
    out[2] = 1.0f;
}

struct spread_sample {
    float radius;
};

/* A gather's map: the sample's number, x, y and two random numbers. */
PXL_STAGE_WITH(spread_sample, 5, 3, 8)
{
    const float side = pxl_fma(2.0f, p->radius, 1.0f), last = side - 1.0f;
    out[0] = in[1] + (pxl_min(pxl_floor(in[3] * side), last) - p->radius);
    out[1] = in[2] + (pxl_min(pxl_floor(in[4] * side), last) - p->radius);
    out[2] = 1.0f;
}

#endif
