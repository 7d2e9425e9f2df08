/* A pass made ready for a device: its kernel's text, and the numbers to launch it with. */
#ifndef PXL_OPENCL_RECIPE_H
#define PXL_OPENCL_RECIPE_H

#include "graph/plan.h"
#include "opencl/devices.h"
#include "opencl/launch.maths.h"

/* Two words that say where a buffer lies, which depends on the piece being computed. */
struct pxl_cl_placement {
    int word, buffer, dx, dy;
};

/* Lists of 4-byte words are kept in a pxl_text, for its growth and its one check at the end. */
struct pxl_cl_recipe {
    struct pxl_text shape; /* #define lines */
    struct pxl_text words;
    struct pxl_launch launch;
    bool by_value; /* the launch and its words are an argument, and not a buffer */
    const char *template;
    int group, group_height; /* work-items in a group, and the rows that they compute */
    int interleaved;         /* so many groups take turns at the same rows */

    int *buffers; /* that the kernel takes, in order */
    int buffer_count;
    struct pxl_cl_placement *placements;
    int placement_count;
    struct pxl_arena arena;
};

/* What a recipe is written for. The job's tables are added to. */
struct pxl_cl_request {
    const struct pxl_cl_device *device;
    const struct pxl_plan *plan;
    int pass;
    struct pxl_rect area; /* all that the job needs of the pass */
    int largest_group;
    size_t local_memory; /* that the template may ask for */
    struct pxl_text *tables;
    bool pads; /* a filter to one of a few lengths, so that its kernel serves others too */
};

/* Appends `count` words, and returns the index of the first. */
static inline int pxl_cl_add_words(struct pxl_text *list, const void *words, size_t count)
{
    const int first = (int)(list->length / 4);
    if (count)
        pxl_text_append(list, words, 4 * count);
    return first;
}

/* shapes/: chooses the template and its sizes, and adds the core's numbers. */
void pxl_cl_choose_shape(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request);

/* generate.c: the kernel's text, which the caller frees; NULL if memory ran out. Free the recipe
 * even then. */
char *pxl_cl_write_recipe(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request);
void pxl_cl_recipe_free(struct pxl_cl_recipe *recipe);

#endif
