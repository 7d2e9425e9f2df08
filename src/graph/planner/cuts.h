/* Where to cut a graph, so that what lies behind the cut is computed first and then stood in for.
 * A cut changes only the time and the memory that a goal takes, and never its pixels. */
#ifndef PXL_GRAPH_PLANNER_CUTS_H
#define PXL_GRAPH_PLANNER_CUTS_H

#include "graph/plan.h"

struct pxl_cut {
    const struct pxl_node *node;
    uint64_t lanes;       /* that are read */
    struct pxl_rect area; /* and where */
    int last_reader;      /* among the cuts, or their count for the goal */
};

/* Each comes after those that it reads. */
struct pxl_cuts {
    struct pxl_cut *items;
    int count;
};

/* Both give none if memory ran out. */

/* Cuts off `last` and all the surveys before it, from the goal and from the surveys to come. */
struct pxl_cuts pxl_cut_behind(const struct pxl_goal *goal, const struct pxl_node *last,
                               struct pxl_arena *arena);

/* Cuts a stack of many files into parts that each read a few. Its surveys must have been taken. */
struct pxl_cuts pxl_cut_stack(const struct pxl_goal *goal, struct pxl_arena *arena);

#endif
