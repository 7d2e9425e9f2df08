/* Choosing a pass's kernel template and its sizes, from the filter and the device's limits. */
#include "opencl/recipe.h"

enum {
    /* Wider groups gain nothing, and leave a small picture too few of them. */
    WIDEST_GROUP = 256,
    /* In a narrower tile, most of the columns would be halo. */
    NARROWEST_TILED_GROUP = 64,
    /* A gather that reads across rows stays within fewer cache lines if its groups are patches. */
    PATCH_COLUMNS = 16,
    /* A column of 2^24 each in this many rows fits an int. */
    TALLIED_ROWS = 64,
    /* With these, the columns' tallies and a histogram's slots fit 32 KiB of local memory. */
    WIDEST_TALLYING_GROUP = 128,
    MOST_HISTOGRAM_SLOTS = 2048,
    /* Past these, an unrolled kernel would take too long to compile. */
    LONGEST_UNROLLED_FILTER = 65,
    LARGEST_UNROLLED_STENCIL = 121,
    LONGEST_FIXED_LOOP = 5,
    RESAMPLED_ROWS = 8,
    MOST_RESAMPLED_SPAN = 256,
};

static void define(struct pxl_cl_recipe *recipe, const char *name, int value)
{
    pxl_text_printf(&recipe->shape, "#define %s %d\n", name, value);
}

static const struct pxl_pass *pass_of(const struct pxl_cl_request *request)
{
    return &request->plan->passes[request->pass];
}

/* The widest group whose tile of `rows` fits the local memory, or 0 if that is too narrow. */
static int tiled_group(const struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request,
                       int rows, size_t more_bytes)
{
    const int lanes = pass_of(request)->load.output_count;
    const size_t column = (size_t)rows * sizeof(float) * (size_t)(lanes == 3 ? 4 : lanes);
    for (int group = recipe->group; group >= NARROWEST_TILED_GROUP; group /= 2)
        if (column * (size_t)(group + 1) + more_bytes <= request->local_memory)
            return group;
    return 0;
}

/* Each work-item runs the store program on `at_once` of the group's `rows` at a time. */
static void use_template(struct pxl_cl_recipe *recipe, const char *template, int rows, int at_once,
                         int group_width)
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
static int pixels_at_once(int cost)
{
    return cost <= 48 ? 8 : cost <= 200 ? 4 : cost <= 400 ? 2 : 1;
}

static void use_points(struct pxl_cl_recipe *recipe, int at_once, int columns)
{
    define(recipe, "COLUMNS", columns);
    use_template(recipe, "point", at_once * recipe->group / columns, at_once, columns);
}

static void use_direct_core(struct pxl_cl_recipe *recipe, const char *kind, int value, int at_once)
{
    define(recipe, kind, value);
    use_points(recipe, at_once, recipe->group);
}

/* A short loop is part of the shape, and unrolled. A longer one takes its length as an argument. */
static void define_length(struct pxl_cl_recipe *recipe, const char *name, int length,
                          const char *argument)
{
    if (length <= LONGEST_FIXED_LOOP)
        define(recipe, name, length);
    else
        pxl_text_printf(&recipe->shape, "#define %s launch->%s\n", name, argument);
}

static void use_direct_filter(struct pxl_cl_recipe *recipe, const char *kind)
{
    define_length(recipe, "TAPS_X", recipe->launch.x.taps, "x.taps");
    define_length(recipe, "TAPS_Y", recipe->launch.y.taps, "y.taps");
    use_direct_core(recipe, kind, 1, 1);
}

static int add_weights(struct pxl_text *list, const struct pxl_axis *axis)
{
    const int first = pxl_cl_add_words(list, axis->weights, axis->weights ? (size_t)axis->taps : 0);
    for (int k = 0; !axis->weights && k < axis->taps; k++)
        pxl_cl_add_words(list, &(float){0}, 1);
    return first;
}

static void set_axis(struct pxl_launch_axis *to, int taps, int first, int step)
{
    to->taps = taps;
    to->first = first;
    to->step = step;
}

static void define_fold(struct pxl_cl_recipe *recipe, enum pxl_fold fold, bool paired_x,
                        bool paired_y)
{
    define(recipe, "FOLD", (int)fold);
    define(recipe, "PAIRED_X", paired_x);
    define(recipe, "PAIRED_Y", paired_y);
}

/* The length for which an axis's kernel is written. */
static int padded_taps(const struct pxl_cl_request *request, const struct pxl_axis *axis)
{
    if (!request->pads || !axis->weights || axis->taps == 1)
        return axis->taps;
    int taps = 2 * PXL_WIDEST_PAIR + 1;
    while (taps < axis->taps)
        taps = 2 * taps - 1;
    return taps;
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

static void shape_separable(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_separable *filter = &pass_of(request)->core->separable;
    const struct pxl_axis *x = &filter->x, *y = &filter->y;
    set_axis(&recipe->launch.x, x->taps, x->first, x->step);
    set_axis(&recipe->launch.y, y->taps, y->first, y->step);
    define_fold(recipe, filter->fold, x->paired, y->paired);

    const int taps_x = padded_taps(request, x), taps_y = padded_taps(request, y);
    const int needed = PXL_MAX(2 * (taps_x - 1), 1); /* so that at most half is halo */
    const int rows = tiled_group(recipe, request, 16, 0) >= needed && taps_x * taps_y > 9 ? 16 : 8;
    const int group = tiled_group(recipe, request, rows, 0);
    if (x->step > 1 || y->step > 1 || PXL_MAX(taps_x, taps_y) > LONGEST_UNROLLED_FILTER ||
        group < needed) {
        recipe->launch.x.weights = add_weights(request->tables, x);
        recipe->launch.y.weights = add_weights(request->tables, y);
        use_direct_filter(recipe, "SEPARABLE");
        return;
    }
    recipe->group = group;
    const int runs = group / rows, run = (group - (taps_x - 1)) / runs;
    add_padded_weights(recipe, &recipe->launch.x, x, taps_x);
    add_padded_weights(recipe, &recipe->launch.y, y, taps_y);
    define(recipe, "IS_PADDED", request->pads);
    define(recipe, "TAPS_X", taps_x);
    define(recipe, "TAPS_Y", taps_y);
    define(recipe, "RUN", run);
    use_template(recipe, "separable", rows, pixels_at_once(pass_of(request)->store.cost),
                 run * runs);
}

static void add_runs(struct pxl_launch_axis *axis, const struct pxl_runs *runs,
                     struct pxl_text *tables)
{
    set_axis(axis, runs->taps, 0, 1);
    axis->origin = runs->origin;
    axis->length = runs->length;
    axis->starts = pxl_cl_add_words(tables, runs->starts, (size_t)runs->length);
    axis->weights =
        pxl_cl_add_words(tables, runs->weights, (size_t)runs->length * (size_t)runs->taps);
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

static void shape_resample(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_resample *filter = &pass_of(request)->core->resample;
    add_runs(&recipe->launch.x, &filter->x, request->tables);
    add_runs(&recipe->launch.y, &filter->y, request->tables);

    const int span =
        outputs_within(&filter->y, 64, RESAMPLED_ROWS) == RESAMPLED_ROWS ? 64 : MOST_RESAMPLED_SPAN;
    const int group =
        tiled_group(recipe, request, RESAMPLED_ROWS, (size_t)span * RESAMPLED_ROWS * sizeof(float));
    const int columns = outputs_within(&filter->x, group, 4 * group);
    if (columns == 0 || outputs_within(&filter->y, span, RESAMPLED_ROWS) < RESAMPLED_ROWS) {
        define_fold(recipe, PXL_FOLD_SUM, false, false);
        use_direct_filter(recipe, "RESAMPLE");
        return;
    }
    recipe->group = group;
    int split = 1;
    while (split < RESAMPLED_ROWS && 2 * split * columns <= recipe->group)
        split *= 2;
    define(recipe, "SPAN", span);
    define(recipe, "SPLIT", split);
    use_template(recipe, "resample", RESAMPLED_ROWS,
                 PXL_MIN(RESAMPLED_ROWS / split, pixels_at_once(pass_of(request)->store.cost)),
                 columns > recipe->group ? columns / recipe->group * recipe->group : columns);
}

static void shape_window(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_stencil *stencil = &pass->core->stencil;
    for (int k = 0; k < stencil->tap_count; k++)
        pxl_cl_add_words(&recipe->words, (const int[]){stencil->taps[k].dx, stencil->taps[k].dy},
                         2);
    use_direct_core(recipe, "WINDOW", stencil->tap_count,
                    pixels_at_once(pass->store.cost + stencil->tap_count * pass->load.cost));
}

static void shape_stencil(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    enum { ROWS = 8 };
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_stencil *stencil = &pass->core->stencil;
    const int width = pxl_rect_width(stencil->extent), height = pxl_rect_height(stencil->extent);
    const int group = tiled_group(recipe, request, ROWS + height - 1, 0);
    if (stencil->dense && stencil->tap_count <= LARGEST_UNROLLED_STENCIL && width <= group / 4) {
        recipe->group = group;
        for (int k = 0; k < stencil->tap_count; k++)
            pxl_cl_add_words(&recipe->words, &stencil->taps[k].weight, 1);
        set_axis(&recipe->launch.x, width, stencil->extent.x0, 1);
        set_axis(&recipe->launch.y, height, stencil->extent.y0, 1);
        define(recipe, "TAPS_X", width);
        define(recipe, "TAPS_Y", height);
        use_template(recipe, "stencil", ROWS, pixels_at_once(pass->store.cost),
                     recipe->group - (width - 1));
    } else {
        _Static_assert(sizeof(struct pxl_tap) == 3 * sizeof(int), "a tap is three words");
        recipe->launch.count = stencil->tap_count;
        recipe->launch.table =
            pxl_cl_add_words(request->tables, stencil->taps, 3 * (size_t)stencil->tap_count);
        use_direct_core(recipe, "STENCIL", 1, 1);
    }
}

static void shape_gather(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_gather *gather = &pass->core->gather;
    const struct pxl_stage *map = gather->map.stage;
    pxl_cl_add_words(&recipe->words, gather->map.params, map->params_size / 4);
    recipe->launch.count = gather->samples;
    recipe->launch.table =
        pxl_cl_add_words(request->tables, gather->map.table, gather->map.table_length);
    pxl_text_printf(&recipe->shape, "#define MAP %s_pixel\n", map->name);
    define_length(recipe, "SAMPLES", gather->samples, "count");
    define(recipe, "ONLY_MOVES", gather->only_moves);
    define(recipe, "TOTALS", pxl_total_count(pass->core));
    define(recipe, "CONTROLS", map->inputs - 1);
    use_points(recipe, gather->samples > 1 ? 1 : pixels_at_once(pass->store.cost + map->cost),
               pxl_gather_keeps_to_rows(gather) ? recipe->group
                                                : PXL_MIN(recipe->group, PATCH_COLUMNS));
}

/* The local memory that reduce.cl declares. */
static size_t tallying_bytes(int tallies, int group, int slots)
{
    const size_t each =
        (size_t)(group + 1) * sizeof(int) + (size_t)PXL_MIN(group, 8) * sizeof(int64_t);
    return (size_t)tallies * each + 2 * (size_t)slots * sizeof(uint32_t);
}

static void shape_reduce(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_goal *goal = &request->plan->goal;
    uint32_t kinds = 0;
    bool histograms = false;
    for (int i = 0; i < goal->tally_count; i++) {
        kinds |= (uint32_t)goal->tallies[i].kind << 2 * i;
        histograms |= goal->tallies[i].kind == PXL_TALLY_HISTOGRAM;
    }
    pxl_text_printf(&recipe->shape, "#define KINDS %uu\n", kinds);
    define(recipe, "TALLIES", goal->tally_count);
    define(recipe, "HISTOGRAMS", histograms);
    /* It stores nothing, so its loads alone must keep the bus busy. */
    const int at_once = pixels_at_once(pass_of(request)->store.cost / 2);
    int group = PXL_MIN(recipe->group, WIDEST_TALLYING_GROUP);
    int slots = histograms ? MOST_HISTOGRAM_SLOTS : 1;
    while (group * slots > 1 &&
           tallying_bytes(goal->tally_count, group, slots) > request->local_memory) {
        if (slots > group)
            slots /= 2;
        else
            group /= 2;
    }
    recipe->group = group;
    define(recipe, "SLOTS", slots);
    use_template(recipe, "reduce", TALLIED_ROWS, at_once, recipe->group);
}

static void (*const shapers[])(struct pxl_cl_recipe *, const struct pxl_cl_request *) = {
    [PXL_NODE_SEPARABLE] = shape_separable, [PXL_NODE_RESAMPLE] = shape_resample,
    [PXL_NODE_STENCIL] = shape_stencil,     [PXL_NODE_WINDOW] = shape_window,
    [PXL_NODE_GATHER] = shape_gather,
};

void pxl_cl_choose_shape(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_layout layout = request->plan->buffers[request->pass].layout;
    recipe->group = WIDEST_GROUP;
    while (recipe->group > 1 && recipe->group > request->largest_group)
        recipe->group /= 2;
    define(recipe, "IS_GPU", pxl_cl_is_gpu(request->device));
    define(recipe, "SAMPLE", (int)layout.sample);
    define(recipe, "CHANNELS", layout.channels);
    define(recipe, "LANES", pass->load.output_count);
    define(recipe, "REGISTERS", pass->store.register_count);
    define(recipe, "OUTPUTS", pass->store.output_count);

    const struct pxl_node *core = pass->core;
    if (!core) {
        if (pass->store.output_count > layout.channels)
            shape_reduce(recipe, request);
        else
            use_points(recipe, pixels_at_once(pass->store.cost), recipe->group);
        return;
    }
    const struct pxl_rect domain = core->border.domain;
    recipe->launch.x = (struct pxl_launch_axis){
        .to_core = pass->core_dx, .domain_begin = domain.x0, .domain_end = domain.x1};
    recipe->launch.y = (struct pxl_launch_axis){
        .to_core = pass->core_dy, .domain_begin = domain.y0, .domain_end = domain.y1};
    define(recipe, "EDGE_X",
           core->border.x == PXL_EDGE_OPEN ? PXL_EDGE_CLAMP : (int)core->border.x);
    define(recipe, "EDGE_Y",
           core->border.y == PXL_EDGE_OPEN ? PXL_EDGE_CLAMP : (int)core->border.y);
    shapers[core->kind](recipe, request);
}
