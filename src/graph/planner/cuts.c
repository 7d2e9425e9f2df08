#include "graph/planner/cuts.h"

#include <stdlib.h>

#include "graph/planner/state.h"

enum {
    /* Each is a whole picture of floats. */
    MOST_CUTS_BEHIND = 4,
    FILES_A_PART = 16,
    /* A part weighs as much as this many files, so that few parts are held at once. */
    PART_WEIGHT = 4,
};

/* What is found out about each of the planner's entries. */
struct note {
    bool is_behind, is_cut;
    uint64_t files;         /* a bit for each that it reads, by their numbers modulo 64 */
    int last_file;          /* the greatest of those numbers */
    int64_t largest;        /* the most pixels that are read of one */
    int place, last_reader; /* among the cuts */
};

struct cutter {
    struct pxl_plan plan;
    struct pxl_planner planner;
    struct note *notes;
};

#define EACH_INPUT(input, cutter, entry)                                                        \
    for (int index_ = 0; index_ < (entry)->node->input_count; index_++)                         \
        for (const struct pxl_entry *input = pxl_live_input(&(cutter)->planner, entry, index_); \
             input; input = NULL)

static struct note *note_of(const struct cutter *cutter, const struct pxl_entry *entry)
{
    return &cutter->notes[entry - cutter->planner.entries];
}

static bool begin(struct cutter *cutter, const struct pxl_goal *goal, bool looks_ahead)
{
    struct pxl_planner *planner = &cutter->planner;
    cutter->plan = (struct pxl_plan){.goal = *goal};
    *planner = pxl_planner_begin(&cutter->plan);
    planner->looks_ahead = looks_ahead;
    return pxl_planner_walk(planner) &&
           (cutter->notes = PXL_NEW(&planner->arena, struct note, planner->entry_count));
}

static bool can_be_stored(const struct pxl_entry *entry)
{
    return entry->live && entry->node->lanes <= 4 && !pxl_is_window(entry->node);
}

static struct pxl_cuts list_cuts(const struct cutter *cutter, struct pxl_arena *arena)
{
    const struct pxl_planner *planner = &cutter->planner;
    int count = 0;
    for (int i = 0; i < planner->entry_count; i++)
        count += cutter->notes[i].is_cut;
    struct pxl_cuts cuts = {PXL_NEW(arena, struct pxl_cut, count)};
    for (int i = 0; cuts.items && i < planner->entry_count; i++) {
        const struct pxl_entry *entry = &planner->entries[i];
        if (cutter->notes[i].is_cut)
            cuts.items[cuts.count++] =
                (struct pxl_cut){entry->node, entry->live, entry->needed, count};
    }
    return cuts;
}

static void mark_frontier(struct cutter *cutter, const struct pxl_node *last)
{
    const struct pxl_planner *planner = &cutter->planner;
    for (int i = planner->entry_count - 1; i >= 0; i--) {
        const struct pxl_entry *entry = &planner->entries[i];
        const bool is_behind = cutter->notes[i].is_behind |= entry->node == last;
        EACH_INPUT (input, cutter, entry)
            note_of(cutter, input)->is_behind |= is_behind;
    }
    for (int i = 0; i < planner->entry_count; i++)
        EACH_INPUT (input, cutter, &planner->entries[i])
            note_of(cutter, input)->is_cut |= note_of(cutter, input)->is_behind &&
                                              !cutter->notes[i].is_behind && input->node->surveys &&
                                              can_be_stored(input);
}

struct pxl_cuts pxl_cut_behind(const struct pxl_goal *goal, const struct pxl_node *last,
                               struct pxl_arena *arena)
{
    struct cutter cutter;
    struct pxl_cuts cuts = {0};
    if (begin(&cutter, goal, true)) {
        mark_frontier(&cutter, last);
        cuts = list_cuts(&cutter, arena);
    }
    pxl_arena_free(&cutter.planner.arena);
    return cuts.count <= MOST_CUTS_BEHIND ? cuts : (struct pxl_cuts){0};
}

static uint64_t next_bits(int *number, int count)
{
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits |= UINT64_C(1) << ((*number)++ % 64);
    return bits;
}

/* A node is worth storing if it merges many files into about the size of one. Files that lie side
 * by side are better left to stream. */
static void mark_parts(struct cutter *cutter)
{
    const struct pxl_planner *planner = &cutter->planner;
    for (int i = 0, number = 0; i < planner->entry_count; i++) {
        const struct pxl_entry *entry = &planner->entries[i];
        struct note *note = &cutter->notes[i];
        if (entry->node->kind == PXL_NODE_SOURCE && entry->node->source->coding.speed)
            *note = (struct note){
                .files = next_bits(&number, 1), .last_file = i, pxl_rect_area(entry->needed)};
        EACH_INPUT (input, cutter, entry) {
            const struct note *read = note_of(cutter, input);
            note->files |= read->files;
            note->last_file = PXL_MAX(note->last_file, read->last_file);
            note->largest = PXL_MAX(note->largest, read->largest);
        }
        note->is_cut = __builtin_popcountll(note->files) >= FILES_A_PART &&
                       entry->node->kind == PXL_NODE_POINT && can_be_stored(entry) &&
                       pxl_rect_area(entry->needed) <= 2 * note->largest;
        for (int k = 0; k < planner->wanted_count; k++)
            note->is_cut &= entry->node != planner->wanted[k].node;
        if (note->is_cut)
            note->files = next_bits(&number, PART_WEIGHT);
    }
}

/* For as long as they are sorted, `last_reader` holds a cut's last file. In that order a tree is
 * gone through depth first, which holds the fewest parts. */
static int by_last_file(const void *a, const void *b)
{
    const struct pxl_cut *first = a, *second = b;
    const int later = first->last_reader - second->last_reader;
    return later ? later : first->node->depth - second->node->depth;
}

static void order_parts(struct cutter *cutter, struct pxl_cuts cuts)
{
    const struct pxl_planner *planner = &cutter->planner;
    for (int i = 0; i < cuts.count; i++)
        cuts.items[i].last_reader =
            note_of(cutter, pxl_planner_entry(planner, cuts.items[i].node))->last_file;
    qsort(cuts.items, (size_t)cuts.count, sizeof *cuts.items, by_last_file);
    for (int i = 0; i < cuts.count; i++)
        note_of(cutter, pxl_planner_entry(planner, cuts.items[i].node))->place = i;

    for (int i = 0; i < planner->wanted_count; i++)
        if (planner->wanted[i].node)
            note_of(cutter, pxl_planner_entry(planner, planner->wanted[i].node))->last_reader =
                cuts.count;
    for (int i = planner->entry_count - 1; i >= 0; i--) {
        const struct note *note = &cutter->notes[i];
        if (note->is_cut)
            cuts.items[note->place].last_reader = note->last_reader;
        EACH_INPUT (input, cutter, &planner->entries[i]) {
            int *reader = &note_of(cutter, input)->last_reader;
            *reader = PXL_MAX(*reader, note->is_cut ? note->place : note->last_reader);
        }
    }
}

struct pxl_cuts pxl_cut_stack(const struct pxl_goal *goal, struct pxl_arena *arena)
{
    struct cutter cutter;
    struct pxl_cuts cuts = {0};
    if (begin(&cutter, goal, false)) {
        mark_parts(&cutter);
        cuts = list_cuts(&cutter, arena);
    }
    if (cuts.count)
        order_parts(&cutter, cuts);
    pxl_arena_free(&cutter.planner.arena);
    return cuts;
}
