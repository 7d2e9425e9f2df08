#include "graph/checkpoint.h"

#include <stdlib.h>

enum {
    /* A checkpoint holds a whole picture of floats, which the usual one or two are not worth. */
    SURVEYS_BETWEEN = 2,
    /* Each is computed from within the next, and takes its share of the stack. */
    MOST_CHECKPOINTS = 64,
};

struct checkpoint {
    struct pxl_source source;
    struct pxl_goal goal;
};

static void destroy(struct pxl_source *source)
{
    for (int c = 0; c < source->goal->layout.channels; c++)
        pxl_node_release(source->goal->channels[c].node);
    free(source);
}

static struct pxl_source *source_of(const struct pxl_distinct *lanes, struct pxl_rect area)
{
    struct checkpoint *checkpoint = malloc(sizeof *checkpoint);
    if (!checkpoint)
        return NULL;
    const struct pxl_layout layout = {PXL_F32, lanes->count};
    *checkpoint = (struct checkpoint){
        {1, destroy, {.layout = layout, .rect = area}, .goal = &checkpoint->goal}, {area, layout}};
    for (int c = 0; c < lanes->count; c++) {
        checkpoint->goal.channels[c] = lanes->values[c];
        pxl_node_retain(lanes->values[c].node);
    }
    return &checkpoint->source;
}

pxl_picture pxl_before_survey(struct pxl_builder *b, pxl_picture picture)
{
    pxl_value varying[4] = {{0}};
    int checkpoints = 0, surveys = 0, depth = 0;
    for (int c = PXL_R; c <= PXL_A; c++) {
        const struct pxl_node *node = picture.ch[c].node;
        if (node) {
            varying[c] = picture.ch[c];
            checkpoints = PXL_MAX(checkpoints, node->checkpoints);
            surveys = PXL_MAX(surveys, node->surveys);
            depth = PXL_MAX(depth, node->depth);
        }
    }
    if (surveys < SURVEYS_BETWEEN || checkpoints == MOST_CHECKPOINTS)
        return picture;

    struct pxl_distinct lanes;
    pxl_distinct_find(&lanes, varying, COUNT(varying));
    struct pxl_source *source = source_of(&lanes, pxl_bounds(&picture));
    if (!source) {
        pxl_refuse(b, PIXCL_ERR_MEMORY, "out of memory");
        return picture;
    }
    pxl_read_source(b, source, lanes.values);
    pxl_source_release(source);
    if (lanes.values[0].node) {
        lanes.values[0].node->checkpoints = checkpoints + 1;
        lanes.values[0].node->depth = depth;
    }
    /* Behind a view, nothing takes it for pixels that are stored already. */
    pxl_clip(b, pxl_bounds(&picture), lanes.values, lanes.count, lanes.values);
    pxl_distinct_spread(&lanes, varying);
    for (int c = PXL_R; c <= PXL_A; c++)
        picture.ch[c] = picture.ch[c].node ? varying[c] : picture.ch[c];
    return picture;
}
