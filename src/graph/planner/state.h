/* What the planner's phases share: walk.c lists the nodes and finds what is needed of each, place.c
 * decides in which pass each is computed, and program.c writes the passes' programs. */
#ifndef PXL_GRAPH_PLANNER_STATE_H
#define PXL_GRAPH_PLANNER_STATE_H

#include "graph/plan.h"

/* Where a node is computed: in one of a pass's programs, seen through the views on the way there.
 */
struct pxl_site {
    int pass;
    bool in_load;
    struct pxl_view view;
};

struct pxl_entry {
    const struct pxl_node *node;
    uint64_t live;          /* the lanes that something reads */
    struct pxl_rect needed; /* and where */

    int cost;        /* of computing it in line from stored pixels */
    bool cheap;      /* it is computed again wherever it is read */
    bool stored;     /* it is the result of a pass */
    bool was_stored; /* in the planner's first round */
    int site_count;  /* 0, 1, or 2 for any more */
    struct pxl_site site;
    int pass;   /* that stores it */
    int buffer; /* of a source, once a program reads it; else 0 */

    struct pxl_emitted *emitted; /* into the program being written */
};

/* A pass as it is placed. These are numbered from the goal backwards. */
struct pxl_draft {
    struct pxl_entry *result; /* NULL for the goal */
    const struct pxl_node *core;
    int core_dx, core_dy;
    int size;  /* roughly, its instructions */
    int reads; /* no fewer than its buffers */
};

struct pxl_planner {
    struct pxl_plan *plan;
    struct pxl_arena arena;
    pxl_value wanted[4 + PXL_MAX_TALLIES];
    int wanted_count;
    bool looks_ahead; /* to what must be computed before the goal, and needs that too */

    struct pxl_entry *entries; /* each after its inputs */
    int entry_count;
    struct pxl_entry **index; /* a hash table of them, by node */
    size_t index_mask;

    struct pxl_draft *drafts;
    int draft_count;
};

/* For the plan's goal. Free its arena afterwards. */
struct pxl_planner pxl_planner_begin(struct pxl_plan *plan);

/* Each phase returns false if memory ran out. */
bool pxl_planner_walk(struct pxl_planner *planner);
bool pxl_planner_place(struct pxl_planner *planner, bool fuse);
bool pxl_planner_write(struct pxl_planner *planner);

struct pxl_entry *pxl_planner_entry(const struct pxl_planner *planner, const struct pxl_node *node);

/* Whether a live lane of the entry's node reads that input. */
bool pxl_input_is_live(const struct pxl_entry *entry, int input);

/* The entry of an input, or NULL if it is constant or not read. */
struct pxl_entry *pxl_live_input(const struct pxl_planner *planner, const struct pxl_entry *entry,
                                 int input);

/* Whether a view's clip cuts off anything that is needed. */
static inline bool pxl_view_clips(const struct pxl_entry *entry)
{
    return !pxl_rect_contains(entry->node->view.clip, entry->needed);
}

/* How a view's inputs are seen, if the view itself is seen through `outer`. */
struct pxl_view pxl_view_inside(struct pxl_view outer, const struct pxl_entry *entry);

static inline bool pxl_view_equal(struct pxl_view a, struct pxl_view b)
{
    return a.dx == b.dx && a.dy == b.dy && pxl_rect_equal(a.clip, b.clip);
}

#define PXL_PLAIN_VIEW ((struct pxl_view){.clip = PXL_EVERYWHERE})

#endif
