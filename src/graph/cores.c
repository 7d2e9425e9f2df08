#include "graph/cores.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "graph/median.h"

/* Past this many pixels a filter's two directions become two passes, since no tile would hold the
 * inputs of both. */
enum { LONGEST_JOINT_FILTER = 65, LONGEST_JOINT_RUN = 96 };

const struct pxl_axis pxl_identity_axis = {.taps = 1, .step = 1, .weights = (const float[]){1}};

/* Everything that a core needs but its lanes. `describe` copies `filter` into the node. */
struct core_request {
    enum pxl_node_kind kind;
    void (*describe)(struct pxl_builder *b, struct pxl_node *node, const void *filter);
    const void *filter;
    struct pxl_border border;
    bool sums;
    const pxl_value *controls;
    int control_count;
    int total_count;
};

static struct pxl_node *add_core(struct pxl_builder *b, const struct core_request *request,
                                 const pxl_value *in, int count, int lanes)
{
    if (pxl_rect_empty(request->border.domain))
        return NULL;
    struct pxl_node *bundle = pxl_node_new(b, PXL_NODE_VIEW, count, in, count);
    if (!bundle)
        return NULL;
    bundle->view.clip = PXL_EVERYWHERE;

    pxl_value inputs[2 * PXL_MAX_LANES];
    pxl_node_outputs(bundle, count, inputs);
    for (int i = 0; i < request->control_count; i++)
        inputs[count + i] = request->controls[i];
    struct pxl_node *node =
        pxl_node_new(b, request->kind, lanes, inputs, count + request->control_count);
    if (node) {
        node->filtered = count;
        node->border = request->border;
        request->describe(b, node, request->filter);
    }
    return pxl_failed(b) ? NULL : node;
}

static void filter_lanes(struct pxl_builder *b, const struct core_request *request,
                         const pxl_value *in, int count, pxl_value *out)
{
    struct pxl_distinct lanes;
    pxl_distinct_find(&lanes, in, count);
    if (request->sums)
        pxl_make_finite(b, lanes.values, lanes.count, lanes.values);
    if (request->total_count && !lanes.count) /* there must be a core to give them */
        lanes.values[lanes.count++] = pxl_constant(1);
    for (int first = 0; first < lanes.count; first += PXL_CORE_LANES) {
        const int some = PXL_MIN(PXL_CORE_LANES, lanes.count - first);
        pxl_value *values = &lanes.values[first];
        struct pxl_node *core = add_core(b, request, values, some, some + request->total_count);
        pxl_node_outputs(core, some, values);
        for (int i = 0; i < request->total_count; i++)
            out[count + i] = (pxl_value){.node = core, .lane = core ? some + i : 0};
    }
    pxl_distinct_spread(&lanes, out);
}

/* Whether the weights can never make a value noticeably larger than their inputs. */
static bool averages(const float *weights, int count)
{
    double total = 0;
    for (int i = 0; weights && i < count; i++)
        total += fabsf(weights[i]);
    return weights && total < 1.0001;
}

static bool pairs_up(const struct pxl_axis *axis)
{
    const int radius = axis->taps / 2;
    bool paired = axis->weights && axis->step == 1 && axis->taps % 2 && radius >= 1 &&
                  radius <= PXL_WIDEST_PAIR;
    for (int k = 0; paired && k < radius; k++)
        paired = axis->weights[k] == axis->weights[2 * radius - k];
    return paired;
}

static void describe_separable(struct pxl_builder *b, struct pxl_node *node, const void *filter)
{
    struct pxl_separable *separable = &node->separable;
    *separable = *(const struct pxl_separable *)filter;
    struct pxl_axis *axes[] = {&separable->x, &separable->y};
    node->finite = true;
    for (int i = 0; i < COUNT(axes); i++) {
        struct pxl_axis *axis = axes[i];
        axis->step = PXL_MAX(axis->step, 1);
        axis->weights =
            separable->fold != PXL_FOLD_SUM
                ? NULL
                : pxl_node_copy(b, node, axis->weights, (size_t)axis->taps, sizeof(float));
        axis->paired = pairs_up(axis);
        node->finite &= !axis->weights || averages(axis->weights, axis->taps);
    }
}

void pxl_separable(struct pxl_builder *b, struct pxl_separable filter, struct pxl_border border,
                   const pxl_value *in, int count, pxl_value *out)
{
    struct core_request request = {.kind = PXL_NODE_SEPARABLE,
                                   .describe = describe_separable,
                                   .filter = &filter,
                                   .border = border,
                                   .sums = true};
    const int longer = PXL_MAX(filter.x.taps * PXL_MAX(filter.x.step, 1),
                               filter.y.taps * PXL_MAX(filter.y.step, 1));
    if (longer > LONGEST_JOINT_FILTER && filter.x.taps > 1 && filter.y.taps > 1) {
        const struct pxl_separable down = {pxl_identity_axis, filter.y, filter.fold};
        request.filter = &down;
        filter_lanes(b, &request, in, count, out);
        in = out;
        filter.y = pxl_identity_axis;
        request.filter = &filter;
        request.border.y = PXL_EDGE_OPEN;
    }
    filter_lanes(b, &request, in, count, out);
}

static void describe_resample(struct pxl_builder *b, struct pxl_node *node, const void *filter)
{
    node->resample = *(const struct pxl_resample *)filter;
    struct pxl_runs *axes[] = {&node->resample.x, &node->resample.y};
    node->finite = true;
    for (int i = 0; i < COUNT(axes); i++) {
        struct pxl_runs *runs = axes[i];
        const size_t length = (size_t)runs->length, taps = (size_t)runs->taps;
        for (size_t run = 0; run < length && node->finite; run++)
            node->finite = averages(runs->weights + run * taps, runs->taps);
        runs->starts = pxl_node_copy(b, node, runs->starts, length, sizeof(int));
        runs->weights = pxl_node_copy(b, node, runs->weights, length * taps, sizeof(float));
    }
}

struct pxl_runs pxl_identity_runs(struct pxl_builder *b, int low, int high)
{
    int *starts = PXL_SCRATCH(b, int, high - low);
    float *weights = PXL_SCRATCH(b, float, high - low);
    for (int i = 0; starts && weights && i < high - low; i++) {
        starts[i] = low + i;
        weights[i] = 1;
    }
    return (struct pxl_runs){low, high - low, 1, starts, weights};
}

void pxl_resample(struct pxl_builder *b, struct pxl_resample filter, struct pxl_border border,
                  const pxl_value *in, int count, pxl_value *out)
{
    struct core_request request = {.kind = PXL_NODE_RESAMPLE,
                                   .describe = describe_resample,
                                   .filter = &filter,
                                   .border = border,
                                   .sums = true};
    const struct pxl_runs x = filter.x, y = filter.y;
    if (!pxl_failed(b) && PXL_MAX(x.taps, y.taps) > LONGEST_JOINT_RUN && x.taps > 1 && y.taps > 1) {
        const struct pxl_resample down = {
            pxl_identity_runs(b, x.starts[0], x.starts[x.length - 1] + x.taps), y};
        request.filter = &down;
        filter_lanes(b, &request, in, count, out);
        in = out;
        filter.y = pxl_identity_runs(b, y.origin, y.origin + y.length);
        request.filter = &filter;
        request.border = PXL_OPEN_BORDER;
    }
    filter_lanes(b, &request, in, count, out);
}

static int by_column(const void *a, const void *b)
{
    const struct pxl_tap *first = a, *second = b;
    return first->dx != second->dx ? first->dx - second->dx
           : first->dy != second->dy
               ? first->dy - second->dy
               : (first->weight > second->weight) - (first->weight < second->weight);
}

static void describe_stencil(struct pxl_builder *b, struct pxl_node *node, const void *filter)
{
    struct pxl_stencil *stencil = &node->stencil;
    *stencil = *(const struct pxl_stencil *)filter;
    const size_t count = (size_t)stencil->tap_count;
    struct pxl_tap *taps = pxl_node_copy(b, node, stencil->taps, count, sizeof *taps);
    stencil->taps = taps;
    if (!taps)
        return;
    node->finite = node->kind == PXL_NODE_MEDIAN;
    if (node->kind == PXL_NODE_STENCIL)
        qsort(taps, count, sizeof *taps, by_column);
    for (int i = 0; i < stencil->tap_count; i++) {
        const struct pxl_rect pixel = {taps[i].dx, taps[i].dy, taps[i].dx + 1, taps[i].dy + 1};
        stencil->extent = pxl_rect_union(stencil->extent, pixel);
    }
    const int height = pxl_rect_height(stencil->extent);
    stencil->dense = pxl_rect_area(stencil->extent) == stencil->tap_count;
    for (int i = 0; i < stencil->tap_count; i++)
        stencil->dense &= taps[i].dx == stencil->extent.x0 + i / height &&
                          taps[i].dy == stencil->extent.y0 + i % height;
}

void pxl_stencil(struct pxl_builder *b, const struct pxl_tap *taps, int tap_count,
                 struct pxl_border border, const pxl_value *in, int count, pxl_value *out)
{
    assert(tap_count > 0);
    const struct core_request request = {
        .kind = PXL_NODE_STENCIL,
        .describe = describe_stencil,
        .filter = &(struct pxl_stencil){.taps = taps, .tap_count = tap_count},
        .border = border,
        .sums = true};
    filter_lanes(b, &request, in, count, out);
}

void pxl_window(struct pxl_builder *b, struct pxl_window window, struct pxl_border border,
                const pxl_value *in, int count, pxl_value *out)
{
    const struct core_request request = {
        .kind = PXL_NODE_WINDOW,
        .describe = describe_stencil,
        .filter = &(struct pxl_stencil){.taps = window.taps, .tap_count = window.tap_count},
        .border = border};
    struct pxl_distinct lanes;
    pxl_distinct_find(&lanes, in, count);
    const int outputs = lanes.count * window.tap_count;
    pxl_value taps[PXL_MAX_LANES];
    pxl_node_outputs(outputs ? add_core(b, &request, lanes.values, lanes.count, outputs) : NULL,
                     outputs, taps);

    const int group = (window.call.stage->inputs - window.extra_count) / window.tap_count;
    assert(count / group * window.call.stage->inputs <= PXL_MAX_LANES);
    pxl_value inputs[PXL_MAX_LANES], *next = inputs;
    for (int i = 0; i < count; i++) {
        for (int t = 0; t < window.tap_count; t++)
            *next++ =
                lanes.index[i] < 0 ? pxl_constant(0) : taps[lanes.index[i] * window.tap_count + t];
        for (int e = 0; (i + 1) % group == 0 && e < window.extra_count; e++)
            *next++ = window.extras[e];
    }
    pxl_point_each(b, window.call, inputs, count / group, out);
}

void pxl_median(struct pxl_builder *b, struct pxl_rect window, struct pxl_border border,
                const pxl_value *in, int count, pxl_value *out)
{
    struct pxl_tap taps[PXL_LARGEST_MEDIAN * PXL_LARGEST_MEDIAN];
    const int width = pxl_rect_width(window), tap_count = width * pxl_rect_height(window);
    assert(tap_count > 0 && tap_count <= COUNT(taps));
    for (int i = 0; i < tap_count; i++)
        taps[i] = (struct pxl_tap){window.x0 + i % width, window.y0 + i / width};
    const struct core_request request = {
        .kind = PXL_NODE_MEDIAN,
        .describe = describe_stencil,
        .filter = &(struct pxl_stencil){.taps = taps, .tap_count = tap_count},
        .border = border,
        .sums = true};
    filter_lanes(b, &request, in, count, out);
}

static void describe_gather(struct pxl_builder *b, struct pxl_node *node, const void *filter)
{
    const struct pxl_gather *gather = filter;
    node->gather = *gather;
    node->gather.side = PXL_MAX(gather->side, 1);
    node->finite = gather->only_moves;
    const pxl_value *lanes = node->inputs[0].node->inputs;
    for (int i = 0; i < node->filtered; i++)
        node->finite &= lanes[i].node && lanes[i].node->finite;
    pxl_node_set_call(b, node, &node->gather.map, gather->map);
}

void pxl_gather(struct pxl_builder *b, struct pxl_gather gather, const pxl_value *controls,
                struct pxl_rect domain, const pxl_value *in, int count, pxl_value *out)
{
    const int totals = gather.map.stage->outputs - 2 - PXL_MAX(gather.side * gather.side, 1);
    assert(gather.side <= 1 ||
           (gather.samples == 1 && gather.side % 2 == 0 && gather.side <= PXL_LARGEST_SQUARE));
    assert(totals >= 0 && totals <= PXL_MOST_TOTALS && !gather.map.survey);
    const struct core_request request = {.kind = PXL_NODE_GATHER,
                                         .describe = describe_gather,
                                         .filter = &gather,
                                         .border = pxl_clamped_border(domain),
                                         .sums = !gather.only_moves,
                                         .controls = controls,
                                         .control_count = gather.map.stage->inputs - 1,
                                         .total_count = totals};
    filter_lanes(b, &request, in, count, out);
}
