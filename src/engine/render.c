/* Some things are computed before a plan can run, each as a goal of its own: strong shrinks, which
 * every band would need whole; surveys; and the parts of a stack of many files. A survey computes
 * the steps before it. So that a long chain of them does not cost the square of its length,
 * pictures on the way are kept as checkpoints. */
#include "engine/render.h"

#include <limits.h>
#include <stdlib.h>

#include "engine/loop.h"
#include "engine/stores.h"
#include "graph/planner/planner.h"
#include "graph/region.h"

enum {
    /* A checkpoint is a whole picture of floats, which saves little until two surveys come before
     * it and two after. */
    SURVEYS_A_CHECKPOINT = 2,
    /* More are not held for a survey, but decoded again. */
    FEW_FILES = 32,
    /* A decoder with its rows takes about as much memory as this many pixels do in all the parts of
     * a stack that are held at once. */
    PIXELS_A_DECODER = 1 << 13,
};

/* A source that is decoded once and held, because several goals read it. */
struct fetched {
    const struct fetched *next;
    const struct pxl_source *source;
    struct pxl_source *held;
};

struct render {
    pixcl_context *context;
    struct pxl_goal goal; /* its stand-ins are those of the moment */
    const struct fetched *fetched;
    struct pxl_plan plan;
    struct pxl_arena arena;
    struct pxl_stores shrinks, checkpoints, parts; /* each inherits from the one before */
};

static pixcl_status render_goal(pixcl_context *context, const struct pxl_goal *goal,
                                const struct fetched *fetched, struct pxl_sink *sink,
                                pixcl_error *err);

static pixcl_status render_prerequisite(const struct render *parent, struct pxl_goal goal,
                                        struct pxl_sink sink, pixcl_error *err)
{
    goal.stand_ins = parent->goal.stand_ins;
    return render_goal(parent->context, &goal, parent->fetched, &sink, err);
}

/* Plans the goal, unless that is done and nothing has been stored since. */
static pixcl_status update_plan(struct render *render, pixcl_error *err)
{
    if (render->plan.passes && render->plan.goal.stand_ins == render->goal.stand_ins)
        return PIXCL_OK;
    pxl_plan_free(&render->plan);
    return pxl_plan_make(&render->plan, &render->goal, !render->context->unfused, err);
}

static pixcl_status store(struct render *render, struct pxl_stores *stores,
                          const struct pxl_cut *cut, int expiry, pixcl_error *err)
{
    const struct pxl_pixels *pixels = pxl_stores_add(stores, cut, expiry);
    if (!pixels)
        return pxl_out_of_memory(err);
    struct pxl_goal goal = {cut->area, pixels->layout};
    for (int lane = 0; lane < cut->node->lanes; lane++)
        if (cut->lanes >> lane & 1)
            goal.channels[lane] = (pxl_value){(struct pxl_node *)cut->node, lane};
    TRY(render_prerequisite(render, goal, pxl_memory_sink(pixels, NULL), err));
    render->goal.stand_ins = stores->first;
    return PIXCL_OK;
}

static void expire(struct render *render, struct pxl_stores *stores, int now)
{
    pxl_stores_expire(stores, now);
    render->goal.stand_ins = stores->first;
}

static pixcl_status store_shrinks(struct render *render, pixcl_error *err)
{
    render->shrinks = pxl_stores_before(render->goal.stand_ins);
    for (int i = 0; i < render->plan.pass_count; i++) {
        const struct pxl_node *core = render->plan.passes[i].core;
        if (pxl_comes_first(core) && core != render->goal.channels[0].node)
            TRY(store(render, &render->shrinks,
                      &(struct pxl_cut){core, pxl_all_lanes(core), pxl_resampled_area(core)},
                      INT_MAX, err));
    }
    return update_plan(render, err);
}

static int count_files(const struct pxl_plan *plan)
{
    int count = 0;
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        count += plan->buffers[i].source->coding.speed > 0;
    return count;
}

static const struct fetched *find_fetched(const struct render *render,
                                          const struct pxl_source *source)
{
    const struct fetched *fetched = render->fetched;
    while (fetched && fetched->source != source)
        fetched = fetched->next;
    return fetched;
}

static pixcl_status fetch_sources(struct render *render, pixcl_error *err)
{
    for (int i = render->plan.pass_count; i < render->plan.buffer_count; i++) {
        struct pxl_source *source = render->plan.buffers[i].source;
        if (!source->coding.speed || find_fetched(render, source))
            continue;
        struct fetched *fetched = PXL_NEW(&render->arena, struct fetched, 1);
        if (!fetched)
            return pxl_out_of_memory(err);
        *fetched = (struct fetched){render->fetched, source};
        render->fetched = fetched;
        TRY(pxl_hold_whole(render->context, source, &fetched->held, err));
    }
    return PIXCL_OK;
}

static pixcl_status fill_table(const struct render *render, struct pxl_node *node, pixcl_error *err)
{
    const struct pxl_survey *survey = node->call.survey;
    struct pxl_goal goal = {.area = survey->area, .tally_count = survey->tally_count};
    memcpy(goal.tallies, survey->tallies, sizeof survey->tallies);
    struct pxl_arena arena = {0};
    int64_t *totals = PXL_NEW(&arena, int64_t, pxl_totals_length(goal.tallies, goal.tally_count));
    float *table = calloc(node->call.table_length, sizeof *table);
    const pixcl_status status =
        totals && table ? render_prerequisite(render, goal, pxl_memory_sink(NULL, totals), err)
                        : pxl_out_of_memory(err);
    if (status == PIXCL_OK) {
        survey->fill(survey, totals, table);
        float *unset = NULL;
        if (atomic_compare_exchange_strong(&node->surveyed, &unset, table))
            table = NULL;
    }
    pxl_arena_free(&arena);
    free(table);
    return status;
}

/* Time is counted in surveys. Without the memory for a checkpoint, they only take longer. */
static pixcl_status move_checkpoints(struct render *render, const struct pxl_node *last,
                                     pixcl_error *err)
{
    struct pxl_stores *stores = &render->checkpoints;
    struct pxl_goal whole = render->goal;
    whole.stand_ins = stores->inherited;
    const struct pxl_cuts cuts = pxl_cut_behind(&whole, last, &render->arena);
    for (const struct pxl_cut *cut = cuts.items; cut < cuts.items + cuts.count; cut++) {
        const struct pxl_stand_in *before = stores->first;
        pixcl_error error = {0};
        if (!pxl_stores_renew(stores, cut->node, last->surveys + 1) &&
            store(render, stores, cut, last->surveys + 1, &error) != PIXCL_OK &&
            stores->first != before)
            return pxl_error_copy(err, &error);
    }
    if (cuts.count)
        expire(render, stores, last->surveys);
    return PIXCL_OK;
}

static int most_surveys(int most, pxl_value value)
{
    return value.node ? PXL_MAX(most, value.node->surveys) : most;
}

static pixcl_status survey_program(struct render *render, const struct pxl_program *program,
                                   int longest_chain, pixcl_error *err)
{
    for (int i = 0; i < program->length; i++) {
        struct pxl_node *node = (struct pxl_node *)program->code[i].node;
        if (program->code[i].opcode != PXL_DO_STAGE || !node->call.survey || node->surveyed)
            continue;
        if (count_files(&render->plan) <= FEW_FILES)
            TRY(fetch_sources(render, err)); /* which are about to be read twice */
        TRY(fill_table(render, node, err));
        if (!node->call.survey->prepares && node->surveys % SURVEYS_A_CHECKPOINT == 0 &&
            node->surveys + SURVEYS_A_CHECKPOINT <= longest_chain)
            TRY(move_checkpoints(render, node, err));
    }
    return PIXCL_OK;
}

static pixcl_status take_surveys(struct render *render, pixcl_error *err)
{
    const struct pxl_goal *goal = &render->goal;
    int longest_chain = 0;
    for (int c = 0; c < goal->layout.channels; c++)
        longest_chain = most_surveys(longest_chain, goal->channels[c]);
    for (int i = 0; i < goal->tally_count; i++)
        longest_chain = most_surveys(longest_chain, goal->tallies[i].value);

    render->checkpoints = pxl_stores_before(goal->stand_ins);
    for (int i = 0; i < render->plan.pass_count; i++) {
        TRY(survey_program(render, &render->plan.passes[i].load, longest_chain, err));
        TRY(survey_program(render, &render->plan.passes[i].store, longest_chain, err));
    }
    return update_plan(render, err);
}

/* Time is counted in parts. */
static pixcl_status store_parts(struct render *render, pixcl_error *err)
{
    const int files = count_files(&render->plan);
    if (files <= FEW_FILES)
        return PIXCL_OK;
    const struct pxl_cuts cuts = pxl_cut_stack(&render->goal, &render->arena);
    if (!cuts.count || pxl_rect_area(cuts.items->area) > (int64_t)files * PIXELS_A_DECODER)
        return PIXCL_OK;
    render->parts = pxl_stores_before(render->goal.stand_ins);
    for (int i = 0; i < cuts.count; i++) {
        TRY(store(render, &render->parts, &cuts.items[i], cuts.items[i].last_reader, err));
        expire(render, &render->parts, i);
    }
    return update_plan(render, err);
}

static pixcl_status check_overlap(struct render *render, const struct pxl_pixels *written,
                                  pixcl_error *err)
{
    const struct pxl_plan *plan = &render->plan;
    struct pxl_rect *regions = PXL_NEW(&render->arena, struct pxl_rect, plan->buffer_count);
    if (!regions)
        return pxl_out_of_memory(err);
    pxl_plan_regions(plan, plan->goal.area, regions);
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        if (pxl_pixels_overlap(&plan->buffers[i].source->pixels, regions[i], written))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "the memory to read into overlaps pixels that the image reads");
    return PIXCL_OK;
}

static pixcl_status prepare(struct render *render, const struct pxl_sink *sink, pixcl_error *err)
{
    TRY(update_plan(render, err));
    TRY(check_overlap(render, &sink->pixels, err));
    TRY(store_shrinks(render, err));
    TRY(take_surveys(render, err));
    TRY(store_parts(render, err));
    const struct pxl_plan *plan = &render->plan;
    for (int i = plan->pass_count; i < plan->buffer_count; i++) {
        const struct fetched *fetched = find_fetched(render, plan->buffers[i].source);
        if (fetched)
            plan->buffers[i].source = fetched->held;
    }
    return PIXCL_OK;
}

static pixcl_status render_goal(pixcl_context *context, const struct pxl_goal *goal,
                                const struct fetched *fetched, struct pxl_sink *sink,
                                pixcl_error *err)
{
    if (sink->totals)
        memset(sink->totals, 0,
               pxl_totals_length(goal->tallies, goal->tally_count) * sizeof(int64_t));
    if (pxl_rect_empty(goal->area))
        return PIXCL_OK;
    if (!sink->pixels.data)
        sink->pixels = (struct pxl_pixels){.layout = goal->layout, .rect = goal->area};
    struct render render = {context, *goal, fetched};
    pixcl_status status = prepare(&render, sink, err);
    if (status == PIXCL_OK)
        status = pxl_run_plan(context, &render.plan, sink, err);
    pxl_plan_free(&render.plan);
    pxl_stores_free(&render.parts);
    pxl_stores_free(&render.checkpoints);
    pxl_stores_free(&render.shrinks);
    for (const struct fetched *own = render.fetched; own != fetched; own = own->next)
        pxl_source_release(own->held);
    pxl_arena_free(&render.arena);
    return status;
}

pixcl_status pxl_render(pixcl_context *context, const struct pxl_goal *goal, struct pxl_sink *sink,
                        pixcl_error *err)
{
    return render_goal(context, goal, NULL, sink, err);
}

pixcl_status pxl_render_into(pixcl_context *context, const struct pxl_goal *goal,
                             const struct pxl_pixels *pixels, int64_t *totals, pixcl_error *err)
{
    struct pxl_sink sink = pxl_memory_sink(pixels, totals);
    return pxl_render(context, goal, &sink, err);
}
