#include "graph/node.h"

#include <stdlib.h>

void pxl_node_retain(struct pxl_node *node)
{
    if (node)
        atomic_fetch_add(&node->references, 1);
}

static void drop(struct pxl_node *node, struct pxl_node **to_free)
{
    if (node && atomic_fetch_sub(&node->references, 1) == 1) {
        node->next_to_free = *to_free;
        *to_free = node;
    }
}

/* A list instead of recursion, since chains can be long. */
void pxl_node_release(struct pxl_node *node)
{
    struct pxl_node *to_free = NULL;
    drop(node, &to_free);
    while (to_free) {
        struct pxl_node *dead = to_free;
        to_free = dead->next_to_free;
        for (int i = 0; i < dead->input_count; i++)
            drop(dead->inputs[i].node, &to_free);
        if (dead->kind == PXL_NODE_SOURCE)
            pxl_source_release(dead->source);
        if (dead->kind == PXL_NODE_POINT && dead->call.survey)
            for (int i = 0; i < dead->call.survey->tally_count; i++)
                drop(dead->call.survey->tallies[i].value.node, &to_free);
        free(dead->surveyed);
        pxl_arena_free(&dead->arena);
        free(dead);
    }
}
