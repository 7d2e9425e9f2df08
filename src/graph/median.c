#include "graph/median.h"

#include "graph/median_stages.maths.h"

const struct pxl_stage *pxl_median_stage(int count)
{
    const int side = pxl_median_side(count);
    return side == 3 ? &stage_median_of_9 : side == 5 ? &stage_median_of_25 : &stage_median_of_49;
}
