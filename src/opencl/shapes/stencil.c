/* The kernels of stencils, windows and medians. */
#include "graph/median.h"
#include "opencl/shapes/shape.h"

/* Larger ones would take too long to compile. */
enum { LARGEST_UNROLLED_STENCIL = 121, TALLEST_WINDOW = 65 };

static void set_extent(struct pxl_cl_recipe *recipe, struct pxl_rect extent)
{
    set_axis(&recipe->launch.x, pxl_rect_width(extent), extent.x0, 1);
    set_axis(&recipe->launch.y, pxl_rect_height(extent), extent.y0, 1);
}

static bool only_loads_bytes(const struct pxl_cl_request *request)
{
    const struct pxl_program *load = &pass_of(request)->load;
    return load->length == 1 && load->code->opcode == PXL_DO_LOAD &&
           request->plan->buffers[load->code->buffer].layout.sample == PXL_U8;
}

/* Chooses window.cl, for taps that are at most `height` rows apart, if its tile fits. */
static bool use_planes(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request, int rows,
                       int height)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_rect extent = pass->core->stencil.extent;
    const int lanes = pass->load.output_count;
    const bool are_bytes =
        pass->core->kind == PXL_NODE_STENCIL && lanes > 2 && only_loads_bytes(request);
    const size_t column =
        (size_t)(rows + height - 1) * (size_t)(are_bytes ? 1 : lanes) * sizeof(float);
    int group = recipe->group;
    while (group >= NARROWEST_TILED_GROUP && column * (size_t)group > request->local_memory)
        group /= 2;
    if (group < NARROWEST_TILED_GROUP || pxl_rect_width(extent) > group / 2 ||
        height > TALLEST_WINDOW)
        return false;
    recipe->group = group;
    set_extent(recipe, extent);
    define(recipe, "ARE_BYTES", are_bytes);
    define(recipe, "TAPS_Y", height);
    use_template(recipe, "window", rows, PXL_MIN(rows, pixels_at_once(pass->store.cost)),
                 (group - (pxl_rect_width(extent) - 1)) / 8 * 8);
    return true;
}

static int offset_in_tile(const struct pxl_cl_recipe *recipe, struct pxl_tap tap)
{
    return (tap.dy - recipe->launch.y.first) * recipe->group + tap.dx - recipe->launch.x.first;
}

void pxl_cl_shape_window(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_stencil *stencil = &pass->core->stencil;
    const int at_once = pixels_at_once(pass->store.cost + stencil->tap_count * pass->load.cost);
    define(recipe, "WINDOW", stencil->tap_count);
    const bool tiled = use_planes(recipe, request, pixels_at_once(pass->store.cost),
                                  pxl_rect_height(stencil->extent));
    for (const struct pxl_tap *tap = stencil->taps; tap < stencil->taps + stencil->tap_count; tap++)
        if (tiled)
            pxl_cl_add_words(&recipe->words, &(int){offset_in_tile(recipe, *tap)}, 1);
        else
            pxl_cl_add_words(&recipe->words, (const int[]){tap->dx, tap->dy}, 2);
    if (!tiled)
        use_points(recipe, at_once, recipe->group);
}

void pxl_cl_shape_median(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    const struct pxl_stencil *stencil = &pass_of(request)->core->stencil;
    const int side = pxl_median_side(stencil->tap_count), height = pxl_rect_height(stencil->extent);
    define(recipe, "MEDIAN", side);
    define(recipe, "TAPS_X", pxl_rect_width(stencil->extent));
    if (use_planes(recipe, request, side == 3 ? 8 : side == 5 ? 4 : 2, height))
        return;
    set_extent(recipe, stencil->extent);
    define(recipe, "TAPS_Y", height);
    use_points(recipe, 1, recipe->group);
}

static bool shape_dense(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    enum { ROWS = 8 };
    const struct pxl_pass *pass = pass_of(request);
    const struct pxl_stencil *stencil = &pass->core->stencil;
    const int width = pxl_rect_width(stencil->extent), height = pxl_rect_height(stencil->extent);
    const int group = tiled_group(recipe, request, ROWS + height - 1, 0);
    if (!stencil->dense || stencil->tap_count > LARGEST_UNROLLED_STENCIL || width > group / 4)
        return false;
    recipe->group = group;
    for (int k = 0; k < stencil->tap_count; k++)
        pxl_cl_add_words(&recipe->words, &stencil->taps[k].weight, 1);
    set_extent(recipe, stencil->extent);
    define(recipe, "TAPS_X", width);
    define(recipe, "TAPS_Y", height);
    use_template(recipe, "stencil", ROWS, pixels_at_once(pass->store.cost), group - (width - 1));
    return true;
}

void pxl_cl_shape_stencil(struct pxl_cl_recipe *recipe, const struct pxl_cl_request *request)
{
    if (shape_dense(recipe, request))
        return;
    const struct pxl_stencil *stencil = &pass_of(request)->core->stencil;
    /* Rounded up, so that a trail that turns or grows needs few kernels. */
    const int height = pxl_round_up(pxl_rect_height(stencil->extent) - 1, 4) + 1;
    const bool tiled = use_planes(recipe, request, height > 8 ? 16 : 8, height);
    recipe->launch.count = stencil->tap_count;
    recipe->launch.table = pxl_cl_add_words(request->tables, NULL, 0);
    for (const struct pxl_tap *tap = stencil->taps; tap < stencil->taps + stencil->tap_count;
         tap++) {
        if (tiled)
            pxl_cl_add_words(request->tables, &(int){offset_in_tile(recipe, *tap)}, 1);
        else
            pxl_cl_add_words(request->tables, (const int[]){tap->dx, tap->dy}, 2);
        pxl_cl_add_words(request->tables, &tap->weight, 1);
    }
    if (!tiled)
        use_direct_core(recipe, "STENCIL");
}
