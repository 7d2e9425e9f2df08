#include "graph/plan.h"

#include "graph/planner/planner.h"

pixcl_status pxl_plan_make(struct pxl_plan *plan, const struct pxl_goal *goal, bool fuse,
                           pixcl_error *err)
{
    *plan = (struct pxl_plan){.goal = *goal};
    struct pxl_planner planner = {.plan = plan};
    for (int i = 0; i < goal->layout.channels; i++)
        planner.wanted[planner.wanted_count++] = goal->channels[i];
    for (int i = 0; i < goal->tally_count; i++)
        planner.wanted[planner.wanted_count++] = goal->tallies[i].value;

    const bool made = pxl_planner_walk(&planner) && pxl_planner_place(&planner, fuse) &&
                      pxl_planner_write(&planner);
    pxl_arena_free(&planner.arena);
    return made ? PIXCL_OK : pxl_out_of_memory(err);
}

void pxl_plan_free(struct pxl_plan *plan)
{
    pxl_arena_free(&plan->arena);
}

void pxl_totals_merge(const struct pxl_goal *goal, int64_t *totals, const int64_t *part)
{
    size_t at = 0;
    for (int i = 0; i < goal->tally_count; i++) {
        const bool largest = goal->tallies[i].kind == PXL_TALLY_MAX;
        for (const size_t end = pxl_totals_length(goal->tallies, i + 1); at < end; at++)
            totals[at] = largest ? PXL_MAX(totals[at], part[at]) : totals[at] + part[at];
    }
}
