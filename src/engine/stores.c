#include "engine/stores.h"

#include <limits.h>
#include <stdlib.h>

#include "graph/builder.h"

struct store {
    struct pxl_stand_in stand_in;
    int expiry;
};

bool pxl_stores_renew(struct pxl_stores *stores, const struct pxl_node *node, int expiry)
{
    const struct pxl_stand_in *item = stores->first;
    while (item != stores->inherited && item->node != node)
        item = item->next;
    if (item != stores->inherited)
        ((struct store *)item)->expiry = expiry;
    return item != stores->inherited;
}

/* A source node with room for the cut's values; or NULL. */
static struct pxl_node *take_room(struct pxl_stores *stores, const struct pxl_cut *cut)
{
    struct pxl_node *spare = stores->spare;
    stores->spare = NULL;
    if (spare && spare->lanes == cut->node->lanes &&
        pxl_rect_equal(spare->source->pixels.rect, cut->area))
        return spare;
    pxl_node_release(spare);

    struct pxl_source *source = pxl_source_own(
        pxl_pixels_alloc((struct pxl_layout){PXL_F32, cut->node->lanes}, cut->area, 0));
    struct pxl_builder b = {0};
    pxl_value lanes[4] = {{0}};
    if (source)
        pxl_read_source(&b, source, lanes);
    pxl_source_release(source);
    pxl_node_retain(lanes[0].node);
    pxl_builder_finish(&b, NULL);
    return lanes[0].node;
}

const struct pxl_pixels *pxl_stores_add(struct pxl_stores *stores, const struct pxl_cut *cut,
                                        int expiry)
{
    struct store *store = malloc(sizeof *store);
    struct pxl_node *room = store ? take_room(stores, cut) : NULL;
    if (!room) {
        free(store);
        return NULL;
    }
    *store = (struct store){{stores->first, cut->node, room}, expiry};
    stores->first = &store->stand_in;
    return &room->source->pixels;
}

void pxl_stores_expire(struct pxl_stores *stores, int now)
{
    for (const struct pxl_stand_in **link = &stores->first; *link != stores->inherited;) {
        struct store *store = (struct store *)*link;
        if (store->expiry > now) {
            link = &store->stand_in.next;
            continue;
        }
        *link = store->stand_in.next;
        pxl_node_release(stores->spare);
        stores->spare = store->stand_in.source;
        free(store);
    }
}

void pxl_stores_free(struct pxl_stores *stores)
{
    pxl_stores_expire(stores, INT_MAX);
    pxl_node_release(stores->spare);
}
