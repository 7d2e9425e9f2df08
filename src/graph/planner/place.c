/* The planner's second phase: fusion. Going from the goal backwards, each node joins the program
 * that reads it if it can, and otherwise becomes the result of a new pass. */
#include "graph/planner/state.h"
#include "graph/region.h"

enum {
    LOAD_COST = 4,
    /* Up to here, computing a value again beats storing it and reading it back. */
    CHEAP_COST = 24,
    /* A load program also runs on the halo, so a dearer one becomes a pass of its own. */
    DEAREST_LOAD = 40,
    /* Keeps a kernel quick to compile. */
    LARGEST_PASS = 96,
    /* Any device takes 120 buffers as arguments. This leaves room for a core's own inputs. */
    MOST_READS = 88,
};

static bool repeats_earlier_input(const struct pxl_entry *entry, int input)
{
    const pxl_value *inputs = entry->node->inputs;
    for (int i = 0; i < input; i++)
        if (inputs[i].node == inputs[input].node && pxl_input_is_live(entry, i))
            return true;
    return false;
}

static void estimate(const struct pxl_planner *planner, struct pxl_entry *entry, bool fuse)
{
    const struct pxl_node *node = entry->node;
    if (node->input_count == 0 || pxl_is_core(node)) {
        entry->cost = LOAD_COST;
        entry->cheap = node->input_count == 0;
        return;
    }
    int cost = 1;
    bool cheap = fuse;
    for (int i = 0; i < node->input_count; i++) {
        if (node->kind == PXL_NODE_POINT && i % node->call.stage->inputs == 0 &&
            pxl_input_is_live(entry, i))
            cost += node->call.stage->cost;
        const struct pxl_entry *input = pxl_live_input(planner, entry, i);
        if (input && !repeats_earlier_input(entry, i)) {
            cost += input->was_stored ? LOAD_COST : input->cost;
            cheap &= input->cheap;
        }
    }
    entry->cost = PXL_MIN(cost, 1 << 20);
    entry->cheap = cheap && cost <= CHEAP_COST;
}

/* How many more buffers a pass may read if it computes the entry instead of reading it. Those
 * behind a cheap entry are counted when its reader is placed. */
static int added_reads(const struct pxl_planner *planner, const struct pxl_entry *entry)
{
    if (entry->cheap)
        return 0;
    int reads = -1;
    for (int i = 0; i < entry->node->input_count; i++) {
        const struct pxl_entry *input = pxl_live_input(planner, entry, i);
        if (input && !repeats_earlier_input(entry, i))
            reads += input->cheap ? PXL_MAX(input->cost / LOAD_COST, 1) : 1;
    }
    return reads;
}

static void offer_site(struct pxl_entry *entry, struct pxl_site site)
{
    if (entry->site_count == 0) {
        entry->site = site;
        entry->site_count = 1;
    } else if (entry->site.pass != site.pass || entry->site.in_load != site.in_load ||
               !pxl_view_equal(entry->site.view, site.view)) {
        entry->site_count = 2;
    }
}

/* The core that must run in the same pass as `node`: itself, or the window that it reads. */
static const struct pxl_node *core_of(const struct pxl_entry *entry)
{
    const struct pxl_node *node = entry->node;
    for (int i = 0; i < node->input_count; i++)
        if (pxl_is_window(node->inputs[i].node) && pxl_input_is_live(entry, i))
            return node->inputs[i].node;
    return pxl_is_core(node) ? node : NULL;
}

static bool has_room_for_core(const struct pxl_planner *planner, struct pxl_site site)
{
    const bool has_tallies = site.pass == 0 && planner->plan->goal.tally_count > 0;
    return !site.in_load && !has_tallies && !planner->drafts[site.pass].core &&
           pxl_rect_equal(site.view.clip, PXL_EVERYWHERE);
}

/* The source of 8-bit RGBA whose colours the node premultiplies, or else the node. */
static const struct pxl_node *before_premultiplying(const struct pxl_planner *planner,
                                                    const struct pxl_node *node)
{
    if (!node || node->kind != PXL_NODE_POINT || node->input_count != 4 ||
        strcmp(node->call.stage->name, "premultiply") != 0)
        return node;
    const struct pxl_node *source = node->inputs[0].node;
    const struct pxl_entry *entry = pxl_planner_entry(planner, node);
    bool is_rgba8 = entry->node == node && entry->cheap && source &&
                    source->kind == PXL_NODE_SOURCE &&
                    source->source->pixels.layout.sample == PXL_U8;
    for (int c = 0; c < 4; c++)
        is_rgba8 &= node->inputs[c].node == source && node->inputs[c].lane == c;
    return is_rgba8 ? source : node;
}

/* Whether a gather can read all that its bundle holds from inside one interleaved source. */
static bool is_plain_source(const struct pxl_planner *planner, const struct pxl_entry *bundle,
                            const struct pxl_gather *gather)
{
    const pxl_value *lanes = bundle->node->inputs;
    const struct pxl_node *first = lanes[0].node,
                          *source =
                              gather->only_moves ? first : before_premultiplying(planner, first);
    for (int i = 0; i < bundle->node->input_count; i++)
        if (!source || (lanes[i].node != first && (lanes[i].node != source || lanes[i].lane != 3)))
            return false;
    return source && source->kind == PXL_NODE_SOURCE && !source->source->pixels.plane_stride &&
           pxl_rect_contains(source->source->pixels.rect, bundle->needed);
}

static bool must_store(const struct pxl_planner *planner, const struct pxl_entry *entry, bool fuse,
                       bool weigh_loads)
{
    const struct pxl_draft *draft = &planner->drafts[entry->site.pass];
    if (entry->node->input_count == 0 || pxl_is_window(entry->node))
        return false;
    if (entry->site.in_load && draft->core->inputs[0].node == entry->node) {
        if (pxl_core_kind(draft->core)->gathers)
            return !is_plain_source(planner, entry, &draft->core->gather);
        /* A window's load program runs on a device's tile and its halo, or else for each tap. */
        const int runs = pxl_is_window(draft->core) ? draft->core->stencil.tap_count / 3 + 1 : 1;
        return weigh_loads && entry->cost * runs > DEAREST_LOAD;
    }
    if (entry->cheap)
        return false;
    return !fuse || entry->site_count > 1 || draft->size > LARGEST_PASS ||
           draft->reads + added_reads(planner, entry) > MOST_READS ||
           (core_of(entry) && !has_room_for_core(planner, entry->site));
}

static void place(struct pxl_planner *planner, struct pxl_entry *entry, bool fuse, bool weigh_loads)
{
    const struct pxl_node *node = entry->node;
    entry->stored = must_store(planner, entry, fuse, weigh_loads);
    if (entry->stored) {
        entry->pass = planner->draft_count++;
        planner->drafts[entry->pass] = (struct pxl_draft){.result = entry, .reads = 1};
        entry->site = (struct pxl_site){.pass = entry->pass, .view = PXL_PLAIN_VIEW};
    }

    struct pxl_site site = entry->site;
    struct pxl_draft *draft = &planner->drafts[site.pass];
    draft->size++;
    draft->reads += added_reads(planner, entry);
    if (core_of(entry)) {
        draft->core = core_of(entry);
        draft->core_dx = site.view.dx;
        draft->core_dy = site.view.dy;
    }
    if (node->kind == PXL_NODE_VIEW)
        site.view = pxl_view_inside(site.view, entry);
    const struct pxl_site load = {.pass = site.pass, .in_load = true, .view = PXL_PLAIN_VIEW};
    for (int i = 0; i < node->input_count; i++) {
        struct pxl_entry *input = pxl_live_input(planner, entry, i);
        if (input) {
            draft->size += input->site_count == 0 && input->cheap;
            offer_site(input, i < node->filtered ? load : site);
        }
    }
}

static void place_all(struct pxl_planner *planner, bool fuse, bool weigh_loads)
{
    for (int i = 0; i < planner->entry_count; i++) {
        struct pxl_entry *entry = &planner->entries[i];
        entry->was_stored = entry->stored;
        entry->site_count = 0;
        estimate(planner, entry, fuse);
    }
    planner->drafts[0] = (struct pxl_draft){.reads = planner->wanted_count};
    planner->draft_count = 1;
    for (int i = 0; i < planner->wanted_count; i++)
        if (planner->wanted[i].node)
            offer_site(pxl_planner_entry(planner, planner->wanted[i].node),
                       (struct pxl_site){.view = PXL_PLAIN_VIEW});
    for (int i = planner->entry_count - 1; i >= 0; i--)
        if (planner->entries[i].live)
            place(planner, &planner->entries[i], fuse, weigh_loads);
}

bool pxl_planner_place(struct pxl_planner *planner, bool fuse)
{
    planner->drafts = PXL_NEW(&planner->arena, struct pxl_draft, planner->entry_count + 1);
    if (!planner->drafts)
        return false;
    /* What a load program costs depends on what is stored anyway, which the first round finds. */
    place_all(planner, fuse, false);
    place_all(planner, fuse, true);
    return true;
}
