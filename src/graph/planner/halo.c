/* How far a picture reaches into its input. */
#include "graph/planner/planner.h"
#include "graph/planner/state.h"

/* A wide blur's reach depends on a pixel's place in its coarse grid, and an edge's mirror adds to
 * it. Stripes this wide at both ends and in the middle meet every case. */
enum { PROBES = 1024 };

static const char *obstacle(const struct pxl_node *node)
{
    if (node->kind == PXL_NODE_POINT && node->call.survey)
        return "its curve depends on the whole picture";
    const struct pxl_gather *g = &node->gather;
    if (node->kind == PXL_NODE_GATHER &&
        (g->margin == PXL_FAR || g->xx != 1 || g->xy || g->yx || g->yy != 1))
        return "a pixel may come from anywhere in the picture";
    return NULL;
}

/* Makes the halo cover what the goal's area reads of `node` within `bounds`. */
static void widen(int *halo, const struct pxl_planner *planner, const struct pxl_node *node,
                  struct pxl_rect bounds)
{
    const struct pxl_entry *entry = pxl_planner_entry(planner, node);
    if (!entry)
        return;
    const struct pxl_rect area = planner->plan->goal.area;
    const struct pxl_rect read = pxl_rect_intersect(entry->needed, bounds);
    const int reaches[] = {area.x0 - read.x0, read.x1 - area.x1, area.y0 - read.y0,
                           read.y1 - area.y1};
    for (int i = 0; i < COUNT(reaches) && !pxl_rect_empty(read); i++)
        *halo = PXL_MAX(*halo, reaches[i]);
}

static pixcl_status measure(const struct pxl_planner *planner, const pxl_picture *input, int *halo,
                            pixcl_error *err)
{
    for (int i = 0; i < planner->entry_count; i++) {
        const char *why = planner->entries[i].live ? obstacle(planner->entries[i].node) : NULL;
        if (why)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "it cannot be split into blocks, since %s",
                            why);
    }
    for (int c = PXL_R; c <= PXL_A; c++)
        for (pxl_value value = input->ch[c]; value.node; value = pxl_before_conversion(value))
            widen(halo, planner, value.node, pxl_bounds(input));
    return PIXCL_OK;
}

static pixcl_status probe(const pxl_picture *picture, const pxl_picture *input,
                          struct pxl_rect area, int *halo, pixcl_error *err)
{
    struct pxl_plan plan = {.goal.area = area};
    struct pxl_planner planner = {.plan = &plan, .wanted_count = 4};
    memcpy(planner.wanted, picture->ch, sizeof picture->ch);
    const pixcl_status status =
        pxl_planner_walk(&planner) ? measure(&planner, input, halo, err) : pxl_out_of_memory(err);
    pxl_arena_free(&planner.arena);
    return status;
}

/* The position after `at` to probe, on an axis of `length` pixels. */
static int next_probe(int at, int length)
{
    if (++at == PROBES)
        at = PXL_MAX(at, (length - PROBES) / 2);
    return at == (length + PROBES) / 2 ? PXL_MAX(at, length - PROBES) : at;
}

pixcl_status pxl_picture_halo(const pxl_picture *picture, const pxl_picture *input, int *halo,
                              pixcl_error *err)
{
    const int width = picture->width, height = picture->height;
    *halo = 0;
    if (width != input->width || height != input->height)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                        "it cannot be split into blocks, since it changes the size");
    for (int x = 0; x < width; x = next_probe(x, width))
        TRY(probe(picture, input, (struct pxl_rect){x, 0, x + 1, height}, halo, err));
    for (int y = 0; y < height; y = next_probe(y, height))
        TRY(probe(picture, input, (struct pxl_rect){0, y, width, y + 1}, halo, err));
    return PIXCL_OK;
}
