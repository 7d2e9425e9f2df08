/* Arithmetic between two values. */
#ifndef PXL_OPS_COMPOSE_ARITHMETIC_MATHS_H
#define PXL_OPS_COMPOSE_ARITHMETIC_MATHS_H

#include "graph/stage.maths.h"

PXL_STAGE(value_plus, 2, 1, 1)
{
    out[0] = in[0] + in[1];
}

PXL_STAGE(value_minus, 2, 1, 1)
{
    out[0] = in[0] - in[1];
}

PXL_STAGE(value_times, 2, 1, 1)
{
    out[0] = in[0] * in[1];
}

PXL_STAGE(value_over, 2, 1, 8)
{
    out[0] = in[0] / in[1];
}

/* As C's pow(), for finite numbers. */
PXL_STAGE(value_to_the, 2, 1, 50)
{
    const float size = pxl_abs(in[0]), halved = in[1] * 0.5f;
    const float at_zero = in[1] > 0    ? 0
                          : in[1] == 0 ? 1
                                       : pxl_from_bits(0x7f800000),
                power = pxl_pow(size, in[1]);
    const float result = size == 0 ? at_zero : power;
    const float of_negative = in[1] != pxl_floor(in[1])     ? pxl_from_bits(0x7fc00000)
                              : halved != pxl_floor(halved) ? -result
                                                            : result;
    out[0] = in[0] < 0 ? of_negative : in[0] == in[0] ? result : in[0];
}

PXL_STAGE(value_least, 2, 1, 1)
{
    out[0] = pxl_min(in[0], in[1]);
}

PXL_STAGE(value_greatest, 2, 1, 1)
{
    out[0] = pxl_max(in[0], in[1]);
}

PXL_STAGE(value_distance, 2, 1, 2)
{
    out[0] = pxl_abs(in[0] - in[1]);
}

#endif
