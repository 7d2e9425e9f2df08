/* What the files that choose kernels' shapes share. */
#ifndef PXL_OPENCL_SHAPES_SHAPE_H
#define PXL_OPENCL_SHAPES_SHAPE_H

#include "opencl/recipe.h"

enum {
    /* In a narrower tile, most of the columns would be halo. */
    NARROWEST_TILED_GROUP = 64,
    LONGEST_FIXED_LOOP = 5,
};

typedef void pxl_cl_shaper(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request);
pxl_cl_shaper pxl_cl_shape_separable, pxl_cl_shape_resample, pxl_cl_shape_stencil,
    pxl_cl_shape_window, pxl_cl_shape_median;

/* Shapes a long separable sum as a resampling that keeps the scale, if that kernel can hold it. */
bool pxl_cl_shape_as_runs(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request);

static inline void define(struct pxl_cl_recipe *recipe, const char *name, int value)
{
    pxl_text_printf(&recipe->shape, "#define %s %d\n", name, value);
}

static inline const struct pxl_pass *pass_of(const struct pxl_cl_request *request)
{
    return &request->plan->passes[request->pass];
}

/* The widest group whose tile of `rows` fits the local memory, or 0 if that is too narrow. */
static inline int tiled_group(const struct pxl_cl_recipe *recipe,
                              const struct pxl_cl_request *request, int rows, size_t more_bytes)
{
    const int lanes = pass_of(request)->load.output_count;
    const size_t column = (size_t)rows * sizeof(float) * (size_t)lanes;
    for (int group = recipe->group; group >= NARROWEST_TILED_GROUP; group /= 2)
        if (column * (size_t)(group + 1) + more_bytes <= request->local_memory)
            return group;
    return 0;
}

/* Each work-item runs the store program on `at_once` of the group's `rows` at a time. */
static inline void use_template(struct pxl_cl_recipe *recipe, const char *template, int rows,
                                int at_once, int group_width)
{
    recipe->template = template;
    recipe->group_height = rows;
    recipe->launch.group_width = group_width;
    define(recipe, "GROUP", recipe->group);
    define(recipe, "ROWS", rows);
    define(recipe, "AT_ONCE", at_once);
}

/* A cheap program waits for memory, so it takes several pixels at once; a dear one would only grow.
 */
static inline int pixels_at_once(int cost)
{
    return cost <= 48 ? 8 : cost <= 200 ? 4 : cost <= 400 ? 2 : 1;
}

static inline void use_points(struct pxl_cl_recipe *recipe, int at_once, int columns)
{
    define(recipe, "COLUMNS", columns);
    use_template(recipe, "point", at_once * recipe->group / columns, at_once, columns);
}

static inline void use_direct_core(struct pxl_cl_recipe *recipe, const char *kind)
{
    define(recipe, kind, 1);
    use_points(recipe, 1, recipe->group);
}

/* A short loop is part of the shape, and unrolled. A longer one takes its length as an argument. */
static inline void define_length(struct pxl_cl_recipe *recipe, const char *name, int length,
                                 const char *argument)
{
    if (length <= LONGEST_FIXED_LOOP)
        define(recipe, name, length);
    else
        pxl_text_printf(&recipe->shape, "#define %s launch->%s\n", name, argument);
}

static inline void use_direct_filter(struct pxl_cl_recipe *recipe, const char *kind)
{
    define_length(recipe, "TAPS_X", recipe->launch.x.taps, "x.taps");
    define_length(recipe, "TAPS_Y", recipe->launch.y.taps, "y.taps");
    use_direct_core(recipe, kind);
}

static inline void set_axis(struct pxl_launch_axis *to, int taps, int first, int step)
{
    to->taps = taps;
    to->first = first;
    to->step = step;
    to->tap_pitch = 1;
}

static inline void define_fold(struct pxl_cl_recipe *recipe, enum pxl_fold fold, bool paired_x,
                               bool paired_y)
{
    define(recipe, "FOLD", (int)fold);
    define(recipe, "PAIRED_X", paired_x);
    define(recipe, "PAIRED_Y", paired_y);
}

#endif
