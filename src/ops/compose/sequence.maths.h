#ifndef PXL_OPS_COMPOSE_SEQUENCE_MATHS_H
#define PXL_OPS_COMPOSE_SEQUENCE_MATHS_H

#include "graph/stage.maths.h"

struct sum_of_two {
    float scale;
};

PXL_STAGE_WITH(sum_of_two, 2, 1, 2)
{
    out[0] = (in[0] + in[1]) * p->scale;
}

PXL_STAGE(sum_of_four, 4, 1, 3)
{
    out[0] = (in[0] + in[1]) + (in[2] + in[3]);
}

#endif
