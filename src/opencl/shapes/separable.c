/* The kernels of separable filters. */
#include "opencl/shapes/shape.h"

/* Past these, an unrolled kernel would take too long to compile. */
enum { LONGEST_UNROLLED_FILTER = 129, MOST_UNROLLED_TERMS = 4 * 65, MOST_DILATED_TAPS = 9 };

static int add_weights(struct pxl_text *list, const struct pxl_axis *axis)
{
    const int first = pxl_cl_add_words(list, axis->weights, axis->weights ? (size_t)axis->taps : 0);
    for (int k = 0; !axis->weights && k < axis->taps; k++)
        pxl_cl_add_words(list, &(float){0}, 1);
    return first;
}

/* The length for which an axis's kernel is written. */
static int padded_taps(const struct pxl_cl_request *request, const struct pxl_axis *axis)
{
    if (!request->pads || !axis->weights || axis->taps == 1)
        return axis->taps;
    static const int lengths[] = {2 * PXL_WIDEST_PAIR + 1, 41, 65, LONGEST_UNROLLED_FILTER};
    for (int i = 0; i < COUNT(lengths); i++)
        if (axis->taps <= lengths[i])
            return lengths[i];
    return axis->taps;
}

/* Pairs are padded on both sides, and other sums at their end. */
static void add_padded_weights(struct pxl_cl_recipe *recipe, struct pxl_launch_axis *to,
                               const struct pxl_axis *axis, int taps)
{
    const int before = axis->paired ? (taps - axis->taps) / 2 : 0;
    for (int k = -before; k < taps - before; k++)
        pxl_cl_add_words(&recipe->words,
                         &(float){axis->weights && k >= 0 && k < axis->taps ? axis->weights[k] : 0},
                         1);
    to->first -= before;
}

static bool shape_unrolled(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_axis *x = &pass->core->separable.x, *y = &pass->core->separable.y;
    const int taps_x = padded_taps(request, x), taps_y = padded_taps(request, y);
    const int needed = PXL_MAX(2 * (taps_x - 1), 1); /* so that at most half is halo */
    const int rows = tiled_group(recipe, request, 16, 0) >= needed && taps_x * taps_y > 9 ? 16 : 8;
    const int group = tiled_group(recipe, request, rows, 0);
    const int longer = PXL_MAX(taps_x, taps_y);
    if (longer > LONGEST_UNROLLED_FILTER ||
        longer * pass->load.output_count > MOST_UNROLLED_TERMS || group < needed)
        return false;
    recipe->group = group;
    const int runs = group / rows, run = (group - (taps_x - 1)) / runs;
    add_padded_weights(recipe, &recipe->launch.x, x, taps_x);
    add_padded_weights(recipe, &recipe->launch.y, y, taps_y);
    define(recipe, "IS_PADDED", request->pads);
    define(recipe, "TAPS_X", taps_x);
    define(recipe, "TAPS_Y", taps_y);
    define(recipe, "RUN", run);
    use_template(recipe, "separable", rows, pixels_at_once(pass->store.cost), run * runs);
    return true;
}

static bool shape_dilated(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    enum { ROWS = 4 };
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_axis *x = &pass->core->separable.x, *y = &pass->core->separable.y;
    const int group = tiled_group(recipe, request, ROWS, 0), halo = (x->taps - 1) * x->step;
    if (x->paired || y->paired || PXL_MAX(x->taps, y->taps) > MOST_DILATED_TAPS ||
        PXL_MAX(halo, y->step) > group / 2)
        return false;
    recipe->group = group;
    recipe->interleaved = y->step;
    add_weights(&recipe->words, x);
    add_weights(&recipe->words, y);
    define(recipe, "TAPS_X", x->taps);
    define(recipe, "TAPS_Y", y->taps);
    use_template(recipe, "dilated", ROWS, PXL_MIN(ROWS, pixels_at_once(pass->store.cost)),
                 group - halo);
    return true;
}

void pxl_cl_shape_separable(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_separable *filter = &pass_of(request)->core->separable;
    const struct pxl_axis *x = &filter->x, *y = &filter->y;
    set_axis(&recipe->launch.x, x->taps, x->first, x->step);
    set_axis(&recipe->launch.y, y->taps, y->first, y->step);
    define_fold(recipe, filter->fold, x->paired, y->paired);
    if (x->step > 1 || y->step > 1
            ? shape_dilated(recipe, request)
            : shape_unrolled(recipe, request) || pxl_cl_shape_as_runs(recipe, request))
        return;
    recipe->launch.x.weights = add_weights(request->tables, x);
    recipe->launch.y.weights = add_weights(request->tables, y);
    use_direct_filter(recipe, "SEPARABLE");
}
