/* The planner's first phase: list the goal's nodes, and find which lanes are needed where. */
#include <stdlib.h>

#include "graph/planner/state.h"
#include "graph/region.h"

static const struct pxl_node *as_planned(const struct pxl_planner *planner,
                                         const struct pxl_node *node)
{
    const struct pxl_stand_in *stand_in = planner->plan->goal.stand_ins;
    while (stand_in && stand_in->node != node)
        stand_in = stand_in->next;
    return stand_in ? stand_in->source : node;
}

static struct pxl_entry **find_slot(const struct pxl_planner *planner, const struct pxl_node *node)
{
    size_t slot = (size_t)(((uintptr_t)node * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    for (;; slot++) {
        struct pxl_entry **entry = &planner->index[slot & planner->index_mask];
        if (!*entry || (*entry)->node == node)
            return entry;
    }
}

struct pxl_entry *pxl_planner_entry(const struct pxl_planner *planner, const struct pxl_node *node)
{
    return *find_slot(planner, as_planned(planner, node));
}

static void reindex(struct pxl_planner *planner)
{
    memset(planner->index, 0, (planner->index_mask + 1) * sizeof(struct pxl_entry *));
    for (int i = 0; i < planner->entry_count; i++)
        *find_slot(planner, planner->entries[i].node) = &planner->entries[i];
}

/* There is room for half as many entries as the index has slots. */
static bool make_room(struct pxl_planner *planner)
{
    const size_t count = (size_t)planner->entry_count;
    if (count < planner->index_mask / 2)
        return true;
    const size_t slots = planner->index ? 4 * (planner->index_mask + 1) : 64;
    struct pxl_entry *entries = PXL_NEW(&planner->arena, struct pxl_entry, slots / 2);
    struct pxl_entry **index = PXL_NEW(&planner->arena, struct pxl_entry *, slots);
    if (!entries || !index)
        return false;
    if (count)
        memcpy(entries, planner->entries, count * sizeof *entries);
    planner->entries = entries;
    planner->index = index;
    planner->index_mask = slots - 1;
    reindex(planner);
    return true;
}

static bool add_nodes(struct pxl_planner *planner, const pxl_value *values, int count)
{
    for (int i = 0; i < count; i++) {
        if (!make_room(planner))
            return false;
        const struct pxl_node *node = as_planned(planner, values[i].node);
        struct pxl_entry **slot = find_slot(planner, node);
        if (!node || *slot)
            continue;
        *slot = &planner->entries[planner->entry_count];
        (*slot)->node = node;
        (*slot)->pass = planner->entry_count++; /* borrowed, to keep the sort stable */
    }
    return true;
}

static int by_depth(const void *a, const void *b)
{
    const struct pxl_entry *first = a, *second = b;
    const int deeper = first->node->depth - second->node->depth;
    return deeper ? deeper : second->pass - first->pass;
}

bool pxl_input_is_live(const struct pxl_entry *entry, int input)
{
    const struct pxl_node *node = entry->node;
    int group = input, lanes = 1;
    if (node->kind == PXL_NODE_POINT) {
        group = input / node->call.stage->inputs;
        lanes = node->call.stage->outputs;
    } else if (pxl_is_window(node)) {
        lanes = node->stencil.tap_count;
    } else if (pxl_is_core(node) && input >= node->filtered) {
        return entry->live != 0;
    } else if (input == 0 && pxl_total_count(node) && entry->live >> node->filtered) {
        return true; /* a gather reads something, even for its totals alone */
    } else if (node->kind == PXL_NODE_VIEW &&
               pxl_rect_empty(pxl_rect_intersect(entry->needed, node->view.clip))) {
        return false;
    }
    return (entry->live >> (group * lanes) & UINT64_MAX >> (64 - lanes)) != 0;
}

struct pxl_entry *pxl_live_input(const struct pxl_planner *planner, const struct pxl_entry *entry,
                                 int input)
{
    const struct pxl_node *node = entry->node->inputs[input].node;
    if (!node || !pxl_input_is_live(entry, input))
        return NULL;
    struct pxl_entry *found = pxl_planner_entry(planner, node);
    return found->live ? found : NULL;
}

struct pxl_view pxl_view_inside(struct pxl_view outer, const struct pxl_entry *entry)
{
    const struct pxl_view *view = &entry->node->view;
    if (pxl_view_clips(entry))
        outer.clip =
            pxl_rect_intersect(outer.clip, pxl_rect_shift(view->clip, -outer.dx, -outer.dy));
    outer.dx += view->dx;
    outer.dy += view->dy;
    return outer;
}

static struct pxl_rect input_region(const struct pxl_entry *entry, int input)
{
    const struct pxl_node *node = entry->node;
    if (node->kind == PXL_NODE_VIEW)
        return pxl_rect_shift(pxl_rect_intersect(entry->needed, node->view.clip), node->view.dx,
                              node->view.dy);
    return input < node->filtered ? pxl_core_region(node, entry->needed) : entry->needed;
}

static void need(struct pxl_planner *planner, pxl_value value, struct pxl_rect region)
{
    if (!value.node || pxl_rect_empty(region))
        return;
    struct pxl_entry *entry = pxl_planner_entry(planner, value.node);
    entry->live |= UINT64_C(1) << value.lane;
    entry->needed = pxl_rect_union(entry->needed, region);
}

static const struct pxl_survey *survey_ahead(const struct pxl_planner *planner,
                                             const struct pxl_node *node)
{
    return planner->looks_ahead && node->kind == PXL_NODE_POINT && !node->surveyed
               ? node->call.survey
               : NULL;
}

static void need_ahead(struct pxl_planner *planner, struct pxl_entry *entry)
{
    const struct pxl_node *node = entry->node;
    const struct pxl_survey *survey = survey_ahead(planner, node);
    for (int i = 0; survey && i < survey->tally_count; i++)
        need(planner, survey->tallies[i].value, survey->area);
    if (pxl_comes_first(node)) {
        entry->live = pxl_all_lanes(node);
        entry->needed = pxl_rect_union(entry->needed, pxl_resampled_area(node));
    }
}

static bool list_nodes(struct pxl_planner *planner)
{
    if (!make_room(planner) || !add_nodes(planner, planner->wanted, planner->wanted_count))
        return false;
    for (int i = 0; i < planner->entry_count; i++) {
        const struct pxl_node *node = planner->entries[i].node;
        if (!add_nodes(planner, node->inputs, node->input_count))
            return false;
        const struct pxl_survey *survey = survey_ahead(planner, node);
        for (int k = 0; survey && k < survey->tally_count; k++)
            if (!add_nodes(planner, &survey->tallies[k].value, 1))
                return false;
    }
    qsort(planner->entries, (size_t)planner->entry_count, sizeof *planner->entries, by_depth);
    reindex(planner);
    return true;
}

struct pxl_planner pxl_planner_begin(struct pxl_plan *plan)
{
    const struct pxl_goal *goal = &plan->goal;
    struct pxl_planner planner = {.plan = plan};
    for (int i = 0; i < goal->layout.channels; i++)
        planner.wanted[planner.wanted_count++] = goal->channels[i];
    for (int i = 0; i < goal->tally_count; i++)
        planner.wanted[planner.wanted_count++] = goal->tallies[i].value;
    return planner;
}

bool pxl_planner_walk(struct pxl_planner *planner)
{
    if (!list_nodes(planner))
        return false;
    for (int i = 0; i < planner->wanted_count; i++)
        need(planner, planner->wanted[i], planner->plan->goal.area);
    for (int i = 0; planner->looks_ahead && i < planner->entry_count; i++)
        need_ahead(planner, &planner->entries[i]);
    for (int i = planner->entry_count - 1; i >= 0; i--) {
        const struct pxl_entry *entry = &planner->entries[i];
        for (int input = 0; input < entry->node->input_count; input++)
            if (pxl_input_is_live(entry, input))
                need(planner, entry->node->inputs[input], input_region(entry, input));
    }
    return true;
}
