#ifndef PXL_OPS_GEOMETRY_PIECES_MATHS_H
#define PXL_OPS_GEOMETRY_PIECES_MATHS_H

#include "graph/stage.maths.h"

/* The one of two values that is not zero, with all its bits. */
PXL_STAGE(either_piece, 2, 1, 1)
{
    out[0] = pxl_from_bits(pxl_bits(in[0]) | pxl_bits(in[1]));
}

/* A value, whether a piece covers it, and what lies there otherwise. */
PXL_STAGE(piece_or_gap, 3, 1, 1)
{
    out[0] = in[1] == 0.0f ? in[2] : in[0];
}

#endif
