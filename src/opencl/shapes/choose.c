/* Choosing a pass's kernel template and its sizes, from the filter and the device's limits. */
#include "graph/curves.h"
#include "opencl/shapes/shape.h"

enum {
    /* Wider groups gain nothing, and leave a small picture too few of them. */
    WIDEST_GROUP = 256,
    /* So many share the cost of computing a group's curves. */
    CURVE_ROWS = 8,
    /* A gather that reads across rows stays within fewer cache lines if its groups are patches. */
    PATCH_COLUMNS = 16,
    /* A column of 2^24 each in this many rows fits an int. */
    TALLIED_ROWS = 64,
    /* With these, the columns' tallies and a histogram's slots fit 32 KiB of local memory. */
    WIDEST_TALLYING_GROUP = 128,
    MOST_HISTOGRAM_SLOTS = 2048,
};

static void shape_point(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_program *program = &pass_of(request)->store;
    const struct pxl_instruction *load =
        pxl_curves_load(request->plan, request->pass, request->area);
    if (!load || request->local_memory < (size_t)load->outputs * 256 * sizeof(float)) {
        use_points(recipe, pixels_at_once(program->cost), recipe->group);
        return;
    }
    define(recipe, "FIRST_BYTE", load->first_output);
    use_template(recipe, "curves", CURVE_ROWS, 1, recipe->group);
}

static int gathered_at_once(const struct pxl_pass *pass)
{
    const struct pxl_gather *gather = &pass->core->gather;
    const int cost = pass->store.cost + gather->map.stage->cost;
    if (gather->side == 2) /* RGBA takes one read and one register a pixel, and RGB three */
        return pixels_at_once(pxl_gather_premultiplies(pass) ? cost / 2 : cost * 2);
    return gather->samples > 1 ? 1 : pixels_at_once(cost);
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
    define(recipe, "SIDE", gather->side);
    define(recipe, "ONLY_MOVES", gather->only_moves);
    define(recipe, "TOTALS", pxl_total_count(pass->core));
    define(recipe, "CONTROLS", map->inputs - 1);
    use_points(recipe, gathered_at_once(pass),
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

static pxl_cl_shaper *const shapers[] = {
    [PXL_NODE_SEPARABLE] = pxl_cl_shape_separable, [PXL_NODE_RESAMPLE] = pxl_cl_shape_resample,
    [PXL_NODE_STENCIL] = pxl_cl_shape_stencil,     [PXL_NODE_WINDOW] = pxl_cl_shape_window,
    [PXL_NODE_MEDIAN] = pxl_cl_shape_median,       [PXL_NODE_GATHER] = shape_gather,
};

void pxl_cl_choose_shape(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_layout layout = request->plan->buffers[request->pass].layout;
    recipe->interleaved = 1;
    recipe->group = WIDEST_GROUP;
    while (recipe->group > 1 && recipe->group > request->largest_group)
        recipe->group /= 2;
    define(recipe, "IS_GPU", pxl_cl_is_gpu(request->device));
    define(recipe, "SAMPLE", (int)layout.sample);
    define(recipe, "CHANNELS", layout.channels);
    define(recipe, "LANES", pass->load.output_count);
    define(recipe, "RESULTS",
           pass->load.output_count *
               (pxl_is_window(pass->core) ? pass->core->stencil.tap_count : 1));
    define(recipe, "REGISTERS", pass->store.register_count);
    define(recipe, "OUTPUTS", pass->store.output_count);

    const struct pxl_node *core = pass->core;
    if (!core) {
        if (pass->store.output_count > layout.channels)
            shape_reduce(recipe, request);
        else
            shape_point(recipe, request);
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
