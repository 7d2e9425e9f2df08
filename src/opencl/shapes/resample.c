/* The kernels of resamplings. */
#include "graph/region.h"
#include "opencl/shapes/shape.h"

enum { ROWS = 8, SHORT_SPAN = 64, LONG_SPAN = 256, LARGEST_FACTOR = 4, MOST_EVEN_TAPS = 32 };

/* A resampling's axis. If it `repeats`, all its runs have the first one's weights. */
struct axis {
    struct pxl_runs runs;
    bool repeats;
};

static const float *weights_of(const struct axis *axis, int run)
{
    return axis->runs.weights + (axis->repeats ? 0 : (size_t)run * (size_t)axis->runs.taps);
}

/* Each tap's weights lie side by side, as neighbouring work-items read them. */
static void add_runs(struct pxl_launch_axis *to, const struct axis *axis, struct pxl_text *tables)
{
    const struct pxl_runs *runs = &axis->runs;
    set_axis(to, runs->taps, 0, 1);
    to->origin = runs->origin;
    to->length = runs->length;
    to->run_pitch = !axis->repeats;
    to->tap_pitch = axis->repeats ? 1 : runs->length;
    to->starts = pxl_cl_add_words(tables, runs->starts, (size_t)runs->length);
    const size_t taps = (size_t)runs->taps, count = (size_t)to->tap_pitch;
    to->weights = pxl_cl_add_words(tables, runs->weights, count * taps);
    if (tables->failed)
        return;
    float *turned = (float *)tables->chars + to->weights;
    for (size_t run = 0; run < count; run++)
        for (size_t k = 0; k < taps; k++)
            turned[k * count + run] = runs->weights[run * taps + k];
}

/* The most neighbouring outputs, up to `most`, that read at most `span` inputs wherever they start.
 */
static int outputs_within(const struct pxl_runs *runs, int span, int most)
{
    for (int first = 0; first < runs->length && most > 0; first++)
        while (most > 0 && runs->starts[PXL_MIN(first + most, runs->length) - 1] + runs->taps -
                                   runs->starts[first] >
                               span)
            most--;
    return most;
}

/* Whether the run has these weights, and starts there. */
static bool is_like(const struct pxl_runs *runs, int run, const float *weights, int start)
{
    const size_t taps = (size_t)runs->taps;
    return run >= 0 && run < runs->length && runs->starts[run] == start &&
           memcmp(runs->weights + (size_t)run * taps, weights, taps * sizeof *weights) == 0;
}

/* Finds the runs around the middle that have these weights and lie `factor` apart. */
static void find_even(struct pxl_launch_axis *to, const struct pxl_runs *runs, const float *weights,
                      int factor)
{
    const int middle = runs->length / 2, origin = runs->starts[middle] - middle * factor;
    to->even_begin = to->even_end = middle;
    while (is_like(runs, to->even_end, weights, origin + to->even_end * factor))
        to->even_end++;
    while (to->even_end > middle &&
           is_like(runs, to->even_begin - 1, weights, origin + (to->even_begin - 1) * factor))
        to->even_begin--;
}

/* A shrink by a small whole factor has most of its weights among the words. */
static void shape_even(struct pxl_cl_recipe *recipe, const struct axis *x, const struct axis *y,
                       int columns)
{
    const int middle = y->runs.length / 2, taps = y->runs.taps;
    const int factor = middle ? y->runs.starts[middle] - y->runs.starts[middle - 1] : 0;
    const float *weights = weights_of(y, middle);
    if (factor >= 2 && factor <= LARGEST_FACTOR && taps <= MOST_EVEN_TAPS)
        find_even(&recipe->launch.y, &y->runs, weights, factor);
    const bool is_even = recipe->launch.y.even_end - recipe->launch.y.even_begin >= 2 * ROWS;
    const int run = is_even ? pxl_ceil_div(ROWS, PXL_MAX(factor, 1)) : 1;
    if (is_even && x->runs.taps == taps && columns <= run * (recipe->group / ROWS))
        find_even(&recipe->launch.x, &x->runs, weights, factor);
    pxl_cl_add_words(&recipe->words, weights, is_even ? (size_t)taps : 0);
    define(recipe, "FACTOR", is_even ? factor : 0);
    define(recipe, "EVEN_TAPS", is_even ? taps : 0);
    define(recipe, "RUN", run);
}

static bool shape_tiled(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request,
                        const struct axis *x, const struct axis *y)
{
    const int span = outputs_within(&y->runs, SHORT_SPAN, ROWS) == ROWS ? SHORT_SPAN : LONG_SPAN;
    /* The weights, and a few cells after the tile. */
    const size_t more = ((size_t)span + 4) * ROWS * sizeof(float);
    const int widest = tiled_group(recipe, request, ROWS, more);
    /* Smaller groups wait less at their barriers, but more of them is halo. */
    const int group = x->runs.taps <= 16 ? PXL_MIN(widest, 128) : widest;
    const int columns = outputs_within(&x->runs, group, 4 * group);
    if (columns == 0 || outputs_within(&y->runs, span, ROWS) < ROWS)
        return false;
    recipe->group = group;
    int split = 1;
    while (split < ROWS && 2 * split * columns <= group)
        split *= 2;
    shape_even(recipe, x, y, columns);
    define(recipe, "SPAN", span);
    define(recipe, "SPLIT", split);
    define(recipe, "BATCH", y->runs.taps <= 8 ? 2 : 4);
    define_length(recipe, "TAPS_X", x->runs.taps, "x.taps");
    use_template(recipe, "resample", ROWS,
                 PXL_MIN(ROWS / split, pixels_at_once(pass_of(request)->store.cost)),
                 columns > group ? columns / group * group : columns);
    return true;
}

void pxl_cl_shape_resample(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_resample *filter = &pass_of(request)->core->resample;
    const struct axis x = {filter->x}, y = {filter->y};
    add_runs(&recipe->launch.x, &x, request->tables);
    add_runs(&recipe->launch.y, &y, request->tables);
    if (shape_tiled(recipe, request, &x, &y))
        return;
    define_fold(recipe, PXL_FOLD_SUM, false, false);
    use_direct_filter(recipe, "RESAMPLE");
}

/* Without starts if memory ran out. */
static struct axis as_runs(struct pxl_arena *arena, const struct pxl_axis *axis, int low, int high)
{
    int *starts = PXL_NEW(arena, int, high - low);
    for (int i = 0; starts && i < high - low; i++)
        starts[i] = low + i + axis->first;
    return (struct axis){{low, high - low, axis->taps, starts, axis->weights}, true};
}

bool pxl_cl_shape_as_runs(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_separable *filter = &pass_of(request)->core->separable;
    if (filter->fold != PXL_FOLD_SUM || filter->x.paired || filter->y.paired)
        return false;
    const struct pxl_rect output = pxl_core_output(pass_of(request), request->area);
    const struct axis x = as_runs(&recipe->arena, &filter->x, output.x0, output.x1),
                      y = as_runs(&recipe->arena, &filter->y, output.y0, output.y1);
    request->tables->failed |= !x.runs.starts || !y.runs.starts;
    if (request->tables->failed || !shape_tiled(recipe, request, &x, &y))
        return false;
    add_runs(&recipe->launch.x, &x, request->tables);
    add_runs(&recipe->launch.y, &y, request->tables);
    return true;
}
