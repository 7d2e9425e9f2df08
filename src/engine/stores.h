/* Nodes whose values are held as floats, so that later plans read those instead. */
#ifndef PXL_ENGINE_STORES_H
#define PXL_ENGINE_STORES_H

#include "graph/planner/cuts.h"

/* Their stand-ins go in front of an inherited list. */
struct pxl_stores {
    const struct pxl_stand_in *first, *inherited;
    struct pxl_node *spare; /* the last that was dropped, since fresh pages are slow */
};

static inline struct pxl_stores pxl_stores_before(const struct pxl_stand_in *inherited)
{
    return (struct pxl_stores){inherited, inherited};
}

/* If the node is stored, that now lasts until the time `expiry`. */
bool pxl_stores_renew(struct pxl_stores *stores, const struct pxl_node *node, int expiry);

/* Puts a store first, and returns its pixels to be filled; or NULL if memory ran out. */
const struct pxl_pixels *pxl_stores_add(struct pxl_stores *stores, const struct pxl_cut *cut,
                                        int expiry);

/* Drops those that last no longer than until `now`. */
void pxl_stores_expire(struct pxl_stores *stores, int now);

void pxl_stores_free(struct pxl_stores *stores);

#endif
