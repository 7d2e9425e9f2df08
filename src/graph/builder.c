#include "graph/builder.h"

#include <assert.h>
#include <stdlib.h>

#include "graph/builder.maths.h"

struct pxl_held {
    struct pxl_held *next;
    void (*release)(void *object);
    void *object;
};

pixcl_status pxl_builder_finish(struct pxl_builder *b, pixcl_error *err)
{
    for (; b->held; b->held = b->held->next)
        b->held->release(b->held->object);
    pxl_arena_free(&b->arena);
    b->position = NULL;
    return pxl_error_copy(err, &b->error);
}

void pxl_refuse(struct pxl_builder *b, pixcl_status status, const char *format, ...)
{
    if (pxl_failed(b))
        return;
    va_list args;
    va_start(args, format);
    pxl_error_vset(&b->error, status, format, args);
    va_end(args);
}

void pxl_refuse_unknown(struct pxl_builder *b, const char *kind, const struct pxl_nearest *nearest)
{
    if (nearest->best)
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "unknown %s '%.80s'; did you mean '%s'?", kind,
                   nearest->word, nearest->best);
    else
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "unknown %s '%.80s'", kind, nearest->word);
}

bool pxl_check_size(struct pxl_builder *b, double width, double height)
{
    if (!(width >= 1 && height >= 1))
        pxl_refuse(b, PIXCL_ERR_ARGUMENT, "a size of %.0fx%.0f has no pixels", width, height);
    else if (width * height > (double)b->max_pixels)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%.10gx%.10g is past the limit of %lld pixels (max-pixels)",
                   width, height, (long long)b->max_pixels);
    else if (width > PXL_MAX_SIDE || height > PXL_MAX_SIDE)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "%.0fx%.0f is past the limit of %d pixels a side", width,
                   height, PXL_MAX_SIDE);
    return !pxl_failed(b);
}

static void *checked(struct pxl_builder *b, void *memory)
{
    if (!memory)
        pxl_refuse_memory(b);
    return memory;
}

void *pxl_scratch(struct pxl_builder *b, size_t count, size_t size)
{
    return pxl_failed(b) ? NULL : checked(b, pxl_arena_alloc(&b->arena, count, size));
}

bool pxl_hold(struct pxl_builder *b, void (*release)(void *object), void *object)
{
    struct pxl_held *held = PXL_SCRATCH(b, struct pxl_held, 1);
    if (!held) {
        release(object);
        return false;
    }
    *held = (struct pxl_held){b->held, release, object};
    b->held = held;
    return true;
}

static void release_node(void *node)
{
    pxl_node_release(node);
}

void *pxl_node_copy(struct pxl_builder *b, struct pxl_node *node, const void *items, size_t count,
                    size_t size)
{
    return pxl_failed(b) ? NULL : checked(b, pxl_arena_copy(&node->arena, items, count, size));
}

struct pxl_node *pxl_node_new(struct pxl_builder *b, enum pxl_node_kind kind, int lanes,
                              const pxl_value *inputs, int input_count)
{
    assert(lanes <= PXL_MAX_LANES);
    struct pxl_node *node = pxl_failed(b) ? NULL : checked(b, calloc(1, sizeof *node));
    if (!node)
        return NULL;
    node->references = 1;
    node->kind = kind;
    node->lanes = lanes;
    if (!pxl_hold(b, release_node, node))
        return NULL;
    node->inputs = pxl_node_copy(b, node, inputs, (size_t)input_count, sizeof *inputs);
    if (!node->inputs)
        return NULL;

    node->input_count = input_count;
    for (int i = 0; i < input_count; i++) {
        pxl_node_retain(inputs[i].node);
        if (inputs[i].node) {
            node->depth = PXL_MAX(node->depth, inputs[i].node->depth + 1);
            node->surveys = PXL_MAX(node->surveys, inputs[i].node->surveys);
        }
    }
    if (node->depth > PXL_MAX_DEPTH)
        pxl_refuse(b, PIXCL_ERR_LIMIT, "the chain is past the limit of %d stages", PXL_MAX_DEPTH);
    return pxl_failed(b) ? NULL : node;
}

void pxl_node_outputs(struct pxl_node *node, int count, pxl_value *out)
{
    for (int i = 0; i < count; i++)
        out[i] = (pxl_value){.node = node, .lane = node ? i : 0};
}

void pxl_node_set_call(struct pxl_builder *b, struct pxl_node *node, struct pxl_call *to,
                       struct pxl_call call)
{
    *to = (struct pxl_call){.stage = call.stage, .table_length = call.table_length};
    if (call.stage->params_size)
        to->params = pxl_node_copy(b, node, call.params, 1, call.stage->params_size);
    if (call.table)
        to->table = pxl_node_copy(b, node, call.table, call.table_length, sizeof(float));
    if (call.survey)
        to->survey = pxl_node_copy(b, node, call.survey, 1, sizeof *call.survey);
    node->surveys += call.survey && !call.survey->prepares;
    for (int i = 0; to->survey && i < to->survey->tally_count; i++)
        pxl_node_retain(to->survey->tallies[i].value.node);
}

void pxl_read_source(struct pxl_builder *b, struct pxl_source *source, pxl_value *out)
{
    const struct pxl_layout layout = source->pixels.layout;
    struct pxl_node *node = pxl_node_new(b, PXL_NODE_SOURCE, layout.channels, NULL, 0);
    if (node) {
        node->source = pxl_source_retain(source);
        node->finite = layout.sample != PXL_F32;
    }
    pxl_node_outputs(node, layout.channels, out);
}

static pxl_value position(struct pxl_builder *b, int axis)
{
    if (!b->position)
        b->position = pxl_node_new(b, PXL_NODE_POSITION, 2, NULL, 0);
    pxl_value both[2];
    pxl_node_outputs(b->position, 2, both);
    return both[axis];
}

pxl_value pxl_x(struct pxl_builder *b)
{
    return position(b, 0);
}

pxl_value pxl_y(struct pxl_builder *b)
{
    return position(b, 1);
}

static bool same_values(const pxl_value *a, const pxl_value *b, int count)
{
    for (int i = 0; i < count; i++)
        if (!pxl_same_value(a[i], b[i]))
            return false;
    return true;
}

/* Computes a group's outputs now, if all its inputs are constants. */
static bool fold(struct pxl_call call, const pxl_value *in, pxl_value *out)
{
    float planes[PXL_MAX_LANES][PXL_PADDING] = {{0}};
    float *pointers[PXL_MAX_LANES];
    for (int i = 0; i < PXL_MAX_LANES; i++)
        pointers[i] = planes[i];
    for (int i = 0; i < call.stage->inputs; i++) {
        if (in[i].node || call.survey)
            return false;
        planes[i][0] = in[i].constant;
    }
    call.stage->loops[PXL_ISA_BASELINE]((const float *const *)pointers, pointers, call.params,
                                        call.table, PXL_PADDING);
    for (int i = 0; i < call.stage->outputs; i++)
        out[i] = pxl_constant(planes[i][0]);
    return true;
}

void pxl_point_each(struct pxl_builder *b, struct pxl_call call, const pxl_value *in, int groups,
                    pxl_value *out)
{
    const int inputs = call.stage->inputs, outputs = call.stage->outputs;
    assert(groups * inputs <= PXL_MAX_LANES && groups * outputs <= PXL_MAX_LANES);
    pxl_value kept[PXL_MAX_LANES], results[PXL_MAX_LANES] = {{0}};
    int place[PXL_MAX_LANES], kept_groups = 0;

    for (int g = 0; g < groups; g++) {
        const pxl_value *group = &in[g * inputs];
        place[g] = -1;
        if (pxl_failed(b) || fold(call, group, &results[g * outputs]))
            continue;
        place[g] = 0;
        while (place[g] < kept_groups && !same_values(&kept[place[g] * inputs], group, inputs))
            place[g]++;
        if (place[g] == kept_groups)
            memcpy(&kept[kept_groups++ * inputs], group, (size_t)inputs * sizeof *group);
    }

    struct pxl_node *node = NULL;
    if (kept_groups)
        node = pxl_node_new(b, PXL_NODE_POINT, kept_groups * outputs, kept, kept_groups * inputs);
    if (node)
        pxl_node_set_call(b, node, &node->call, call);
    for (int g = 0; g < groups; g++)
        for (int i = 0; i < outputs; i++)
            out[g * outputs + i] = place[g] < 0 || pxl_failed(b)
                                       ? results[g * outputs + i]
                                       : (pxl_value){.node = node, .lane = place[g] * outputs + i};
}

void pxl_point(struct pxl_builder *b, struct pxl_call call, const pxl_value *in, pxl_value *out)
{
    pxl_point_each(b, call, in, 1, out);
}

pxl_value pxl_point1(struct pxl_builder *b, struct pxl_call call, const pxl_value *in)
{
    assert(call.stage->outputs == 1);
    pxl_value out = {0};
    pxl_point(b, call, in, &out);
    return out;
}

void pxl_distinct_find(struct pxl_distinct *distinct, const pxl_value *list, int count)
{
    assert(count <= PXL_MAX_LANES);
    distinct->count = 0;
    distinct->list_count = count;
    for (int i = 0; i < count; i++) {
        int at = 0;
        while (at < distinct->count && !pxl_same_value(distinct->values[at], list[i]))
            at++;
        if (pxl_is_constant(list[i], 0))
            at = -1;
        else if (at == distinct->count)
            distinct->values[distinct->count++] = list[i];
        distinct->index[i] = at;
    }
}

void pxl_distinct_spread(const struct pxl_distinct *distinct, pxl_value *list)
{
    for (int i = 0; i < distinct->list_count; i++)
        list[i] = distinct->index[i] < 0 ? pxl_constant(0) : distinct->values[distinct->index[i]];
}

static bool is_finite(pxl_value value)
{
    return value.node ? value.node->finite : pxl_abs(value.constant) <= PXL_LARGEST;
}

static void add_view(struct pxl_builder *b, struct pxl_view view, const pxl_value *in, int count,
                     pxl_value *out)
{
    struct pxl_distinct lanes;
    pxl_distinct_find(&lanes, in, count);
    struct pxl_node *node = NULL;
    if (lanes.count && !pxl_rect_empty(view.clip))
        node = pxl_node_new(b, PXL_NODE_VIEW, lanes.count, lanes.values, lanes.count);
    if (node) {
        node->view = view;
        node->finite = true;
        for (int i = 0; i < lanes.count; i++)
            node->finite &= is_finite(lanes.values[i]);
    }
    pxl_node_outputs(node, lanes.count, lanes.values);
    pxl_distinct_spread(&lanes, out);
}

void pxl_move(struct pxl_builder *b, int dx, int dy, const pxl_value *in, int count, pxl_value *out)
{
    const struct pxl_view view = {-PXL_CLAMP(dx, -PXL_FAR, PXL_FAR),
                                  -PXL_CLAMP(dy, -PXL_FAR, PXL_FAR), PXL_EVERYWHERE};
    pxl_value moving[PXL_MAX_LANES] = {{0}};
    for (int i = 0; i < count; i++)
        moving[i] = in[i].node && (dx || dy) ? in[i] : pxl_constant(0);
    add_view(b, view, moving, count, moving);
    for (int i = 0; i < count; i++)
        out[i] = moving[i].node ? moving[i] : in[i];
}

void pxl_clip(struct pxl_builder *b, struct pxl_rect rect, const pxl_value *in, int count,
              pxl_value *out)
{
    add_view(b, (struct pxl_view){.clip = pxl_rect_intersect(rect, PXL_EVERYWHERE)}, in, count,
             out);
}

void pxl_make_finite(struct pxl_builder *b, const pxl_value *in, int count, pxl_value *out)
{
    pxl_value doubtful[PXL_MAX_LANES] = {{0}};
    for (int i = 0; i < count; i++)
        doubtful[i] = is_finite(in[i]) ? pxl_constant(0) : in[i];
    pxl_point_each(b, PXL_PLAIN(finite), doubtful, count, doubtful);
    for (int i = 0; i < count; i++) {
        if (doubtful[i].node)
            doubtful[i].node->finite = true;
        out[i] = is_finite(in[i]) ? in[i] : doubtful[i];
    }
}
