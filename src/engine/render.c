/* Two things must be computed before a plan can run, each as a goal of its own: strong shrinks,
 * which every band would need whole, and surveys. A survey computes the steps before it. So that a
 * long chain of them does not cost the square of its length, one picture on the way is kept as a
 * checkpoint. */
#include "engine/render.h"

#include <stdlib.h>

#include "engine/loop.h"
#include "graph/planner/planner.h"
#include "graph/region.h"

/* A checkpoint is a whole picture of floats, which saves little until two surveys come before it
 * and two after. */
enum { SURVEYS_A_CHECKPOINT = 2 };

/* A source that is decoded once and held, because several goals read it. */
struct fetched {
    struct fetched *next;
    const struct pxl_source *source;
    struct pxl_source *held;
};

struct render {
    pixcl_context *context;
    struct fetched **fetched; /* shared with the goals that this one needs */
    struct pxl_plan plan;
    struct pxl_builder owner; /* of the stores but for the checkpoints */

    const struct pxl_stand_in *stand_ins;
    struct pxl_stand_in checkpoint;
    struct pxl_node *spare_checkpoint; /* the store of the one before */
};

static pixcl_status render_goal(struct render *render, const struct pxl_goal *goal,
                                struct pxl_sink *sink, pixcl_error *err);

static pixcl_status render_prerequisite(const struct render *parent, struct pxl_goal goal,
                                        struct pxl_sink sink, pixcl_error *err)
{
    goal.stand_ins = parent->stand_ins;
    return render_goal(&(struct render){parent->context, parent->fetched}, &goal, &sink, err);
}

static struct fetched *find_fetched(const struct render *render, const struct pxl_source *source)
{
    struct fetched *fetched = *render->fetched;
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
        struct fetched *fetched = malloc(sizeof *fetched);
        if (!fetched)
            return pxl_out_of_memory(err);
        *fetched = (struct fetched){*render->fetched, source};
        *render->fetched = fetched;
        TRY(pxl_hold_whole(render->context, source, &fetched->held, err));
    }
    return PIXCL_OK;
}

/* A source node with room for the goal's pixels, which the builder holds; or NULL. */
static struct pxl_node *new_store(struct pxl_builder *b, const struct pxl_goal *goal)
{
    struct pxl_source *source = pxl_source_own(pxl_pixels_alloc(goal->layout, goal->area, 0));
    pxl_value lanes[4] = {{0}};
    if (source)
        pxl_read_source(b, source, lanes);
    pxl_source_release(source);
    return lanes[0].node;
}

static struct pxl_goal goal_of(struct pxl_node *node, struct pxl_rect area)
{
    struct pxl_goal goal = {area, {PXL_F32, node->lanes}};
    pxl_node_outputs(node, node->lanes, goal.channels);
    return goal;
}

static pixcl_status store_first(struct render *render, struct pxl_node *core, pixcl_error *err)
{
    const struct pxl_goal goal =
        goal_of(core, pxl_rect_sized(core->resample.x.length, core->resample.y.length));
    struct pxl_stand_in *stored = PXL_SCRATCH(&render->owner, struct pxl_stand_in, 1);
    struct pxl_node *store = stored ? new_store(&render->owner, &goal) : NULL;
    if (!store)
        return pxl_out_of_memory(err);
    TRY(render_prerequisite(render, goal, pxl_memory_sink(&store->source->pixels, NULL), err));
    *stored = (struct pxl_stand_in){render->stand_ins, core, store};
    render->stand_ins = stored;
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

/* The checkpoint before last if it has the right shape, since fresh pages are slow; else a new one.
 */
static struct pxl_node *next_store(struct render *render, const struct pxl_goal *goal)
{
    struct pxl_node *store = render->spare_checkpoint;
    render->spare_checkpoint = NULL;
    if (store && store->lanes == goal->layout.channels &&
        pxl_rect_equal(store->source->pixels.rect, goal->area))
        return store;
    pxl_node_release(store);
    struct pxl_builder b = {0};
    store = new_store(&b, goal);
    pxl_node_retain(store);
    pxl_builder_finish(&b, NULL);
    return store;
}

/* Without the memory for it, the surveys only take longer. */
static pixcl_status move_checkpoint(struct render *render, struct pxl_node *node, pixcl_error *err)
{
    const struct pxl_goal goal = goal_of(node, node->call.survey->area);
    struct pxl_node *store = next_store(render, &goal);
    if (!store)
        return PIXCL_OK;
    const pixcl_status status =
        render_prerequisite(render, goal, pxl_memory_sink(&store->source->pixels, NULL), err);
    struct pxl_stand_in *checkpoint = &render->checkpoint;
    render->spare_checkpoint = checkpoint->source;
    *checkpoint =
        (struct pxl_stand_in){checkpoint->node ? checkpoint->next : render->stand_ins, node, store};
    render->stand_ins = checkpoint;
    return status;
}

static int most_surveys(int most, pxl_value value)
{
    return value.node ? PXL_MAX(most, value.node->surveys) : most;
}

static pixcl_status take_surveys(struct render *render, const struct pxl_program *program,
                                 pixcl_error *err)
{
    const struct pxl_goal *goal = &render->plan.goal;
    int longest_chain = 0;
    for (int c = 0; c < goal->layout.channels; c++)
        longest_chain = most_surveys(longest_chain, goal->channels[c]);
    for (int i = 0; i < goal->tally_count; i++)
        longest_chain = most_surveys(longest_chain, goal->tallies[i].value);

    for (int i = 0; i < program->length; i++) {
        struct pxl_node *node = (struct pxl_node *)program->code[i].node;
        if (program->code[i].opcode != PXL_DO_STAGE || !node->call.survey || node->surveyed)
            continue;
        TRY(fetch_sources(render, err)); /* which are about to be read twice */
        TRY(fill_table(render, node, err));
        if (!node->call.survey->prepares && node->surveys % SURVEYS_A_CHECKPOINT == 0 &&
            node->surveys + SURVEYS_A_CHECKPOINT <= longest_chain)
            TRY(move_checkpoint(render, node, err));
    }
    return PIXCL_OK;
}

/* Plans the goal, unless that is done and nothing has been stored since. */
static pixcl_status update_plan(struct render *render, struct pxl_goal goal, pixcl_error *err)
{
    if (render->plan.passes && render->plan.goal.stand_ins == render->stand_ins)
        return PIXCL_OK;
    goal.stand_ins = render->stand_ins;
    pxl_plan_free(&render->plan);
    return pxl_plan_make(&render->plan, &goal, !render->context->unfused, err);
}

static pixcl_status check_overlap(struct render *render, const struct pxl_pixels *written,
                                  pixcl_error *err)
{
    const struct pxl_plan *plan = &render->plan;
    struct pxl_rect *regions = PXL_SCRATCH(&render->owner, struct pxl_rect, plan->buffer_count);
    if (!regions)
        return pxl_out_of_memory(err);
    pxl_plan_regions(plan, plan->goal.area, regions);
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        if (pxl_pixels_overlap(&plan->buffers[i].source->pixels, regions[i], written))
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "the memory to read into overlaps pixels that the image reads");
    return PIXCL_OK;
}

static pixcl_status prepare(struct render *render, const struct pxl_goal *goal,
                            const struct pxl_sink *sink, pixcl_error *err)
{
    const struct pxl_plan *plan = &render->plan;
    render->stand_ins = goal->stand_ins;
    TRY(update_plan(render, *goal, err));
    TRY(check_overlap(render, &sink->pixels, err));
    for (int i = 0; i < plan->pass_count; i++) {
        struct pxl_node *core = (struct pxl_node *)plan->passes[i].core;
        if (core && core->kind == PXL_NODE_RESAMPLE && core->resample.comes_first &&
            core != goal->channels[0].node)
            TRY(store_first(render, core, err));
    }
    TRY(update_plan(render, *goal, err));
    for (int i = 0; i < plan->pass_count; i++) {
        TRY(take_surveys(render, &plan->passes[i].load, err));
        TRY(take_surveys(render, &plan->passes[i].store, err));
    }
    TRY(update_plan(render, *goal, err));
    for (int i = plan->pass_count; i < plan->buffer_count; i++) {
        const struct fetched *fetched = find_fetched(render, plan->buffers[i].source);
        if (fetched)
            plan->buffers[i].source = fetched->held;
    }
    return PIXCL_OK;
}

static pixcl_status render_goal(struct render *render, const struct pxl_goal *goal,
                                struct pxl_sink *sink, pixcl_error *err)
{
    if (sink->totals)
        memset(sink->totals, 0,
               pxl_totals_length(goal->tallies, goal->tally_count) * sizeof(int64_t));
    if (pxl_rect_empty(goal->area))
        return PIXCL_OK;
    if (!sink->pixels.data)
        sink->pixels = (struct pxl_pixels){.layout = goal->layout, .rect = goal->area};
    pixcl_status status = prepare(render, goal, sink, err);
    if (status == PIXCL_OK)
        status = pxl_run_plan(render->context, &render->plan, sink, err);
    pxl_plan_free(&render->plan);
    pxl_node_release(render->checkpoint.source);
    pxl_node_release(render->spare_checkpoint);
    pxl_builder_finish(&render->owner, NULL);
    return status;
}

pixcl_status pxl_render(pixcl_context *context, const struct pxl_goal *goal, struct pxl_sink *sink,
                        pixcl_error *err)
{
    struct fetched *fetched = NULL;
    const pixcl_status status = render_goal(&(struct render){context, &fetched}, goal, sink, err);
    for (struct fetched *next; fetched; fetched = next) {
        next = fetched->next;
        pxl_source_release(fetched->held);
        free(fetched);
    }
    return status;
}

pixcl_status pxl_render_into(pixcl_context *context, const struct pxl_goal *goal,
                             const struct pxl_pixels *pixels, int64_t *totals, pixcl_error *err)
{
    struct pxl_sink sink = pxl_memory_sink(pixels, totals);
    return pxl_render(context, goal, &sink, err);
}
