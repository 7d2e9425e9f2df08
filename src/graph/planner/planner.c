#include "graph/planner/planner.h"

#include "graph/planner/state.h"

pixcl_status pxl_plan_make(struct pxl_plan *plan, const struct pxl_goal *goal, bool fuse,
                           pixcl_error *err)
{
    *plan = (struct pxl_plan){.goal = *goal};
    struct pxl_planner planner = pxl_planner_begin(plan);
    const bool made = pxl_planner_walk(&planner) && pxl_planner_place(&planner, fuse) &&
                      pxl_planner_write(&planner);
    pxl_arena_free(&planner.arena);
    return made ? PIXCL_OK : pxl_out_of_memory(err);
}
