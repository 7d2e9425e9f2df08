/* Taking a plan's surveys, each of which computes the steps before it. So that a long chain of them
 * does not cost the square of its length, one picture on the way is kept as a checkpoint. */
#include <stdlib.h>

#include "engine/job.h"
#include "graph/builder.h"

/* A checkpoint is a whole picture of floats, which saves little until two surveys come before it
 * and two after. */
enum { SURVEYS_A_CHECKPOINT = 2 };

static pixcl_status fill_table(struct pxl_job *job, struct pxl_node *node, pixcl_error *err)
{
    const struct pxl_survey *survey = node->call.survey;
    struct pxl_goal goal = {
        .area = survey->area, .tally_count = survey->tally_count, .stand_ins = job->stand_ins};
    memcpy(goal.tallies, survey->tallies, sizeof survey->tallies);
    struct pxl_arena arena = {0};
    int64_t *totals = PXL_NEW(&arena, int64_t, pxl_totals_length(goal.tallies, goal.tally_count));
    float *table = calloc(node->call.table_length, sizeof *table);
    const pixcl_status status =
        totals && table ? pxl_job_render(job, &goal, (struct pxl_target){.totals = totals}, err)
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

/* A source node with room for the goal's pixels, or NULL. */
static struct pxl_node *new_store(const struct pxl_goal *goal)
{
    struct pxl_source *source = pxl_source_own(pxl_pixels_alloc(goal->layout, goal->area, 0));
    if (!source)
        return NULL;
    struct pxl_builder b = {0};
    pxl_value lanes[4];
    pxl_read_source(&b, source, lanes);
    pxl_source_release(source);
    pxl_node_retain(lanes[0].node);
    pxl_builder_finish(&b, NULL);
    return lanes[0].node;
}

/* The checkpoint before last if it has the right shape, since fresh pages are slow; else a new one.
 */
static struct pxl_node *next_store(struct pxl_job *job, const struct pxl_goal *goal)
{
    struct pxl_node *spare = job->spare_checkpoint;
    job->spare_checkpoint = NULL;
    if (spare && spare->lanes == goal->layout.channels &&
        pxl_rect_equal(spare->source->pixels.rect, goal->area))
        return spare;
    pxl_node_release(spare);
    return new_store(goal);
}

/* Without the memory for it, the surveys only take longer. */
static pixcl_status move_checkpoint(struct pxl_job *job, struct pxl_node *node, pixcl_error *err)
{
    struct pxl_goal goal = {
        node->call.survey->area, {PXL_F32, node->lanes}, .stand_ins = job->stand_ins};
    pxl_node_outputs(node, node->lanes, goal.channels);
    struct pxl_node *store = next_store(job, &goal);
    if (!store)
        return PIXCL_OK;
    const pixcl_status status =
        pxl_job_render(job, &goal, (struct pxl_target){.pixels = &store->source->pixels}, err);
    job->spare_checkpoint = job->checkpoint.source;
    const struct pxl_stand_in *rest = job->checkpoint.node ? job->checkpoint.next : job->stand_ins;
    job->checkpoint = (struct pxl_stand_in){rest, node, store};
    job->stand_ins = &job->checkpoint;
    return status;
}

static pixcl_status take_survey(struct pxl_job *job, int longest_chain, struct pxl_node *node,
                                pixcl_error *err)
{
    /* The sources are about to be read twice. */
    const struct pxl_plan *plan = &job->plan;
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        if (plan->buffers[i].source->open)
            TRY(pxl_job_fetch(job, i, err));
    TRY(fill_table(job, node, err));
    const bool pays = !node->call.survey->prepares && node->surveys % SURVEYS_A_CHECKPOINT == 0 &&
                      node->surveys + SURVEYS_A_CHECKPOINT <= longest_chain;
    return pays ? move_checkpoint(job, node, err) : PIXCL_OK;
}

static int most_surveys(int most, pxl_value value)
{
    return value.node ? PXL_MAX(most, value.node->surveys) : most;
}

static pixcl_status take_surveys(struct pxl_job *job, const struct pxl_program *program,
                                 pixcl_error *err)
{
    const struct pxl_goal *goal = &job->plan.goal;
    int longest_chain = 0;
    for (int c = 0; c < goal->layout.channels; c++)
        longest_chain = most_surveys(longest_chain, goal->channels[c]);
    for (int i = 0; i < goal->tally_count; i++)
        longest_chain = most_surveys(longest_chain, goal->tallies[i].value);

    for (int i = 0; i < program->length; i++) {
        struct pxl_node *node = (struct pxl_node *)program->code[i].node;
        if (program->code[i].opcode == PXL_DO_STAGE && node->call.survey && !node->surveyed)
            TRY(take_survey(job, longest_chain, node, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_job_store_first(struct pxl_job *job, pixcl_error *err)
{
    for (int i = 0; i < job->plan.pass_count; i++) {
        struct pxl_node *core = (struct pxl_node *)job->plan.passes[i].core;
        if (!core || core->kind != PXL_NODE_RESAMPLE || !core->resample.comes_first ||
            core == job->plan.goal.channels[0].node)
            continue;
        struct pxl_goal goal = {pxl_rect_sized(core->resample.x.length, core->resample.y.length),
                                {PXL_F32, core->lanes},
                                .stand_ins = job->stand_ins};
        pxl_node_outputs(core, core->lanes, goal.channels);
        struct pxl_stand_in *stored = PXL_NEW(&job->arena, struct pxl_stand_in, 1);
        struct pxl_node *store = stored ? new_store(&goal) : NULL;
        if (!store)
            return pxl_out_of_memory(err);
        *stored = (struct pxl_stand_in){job->stand_ins, core, store};
        job->stand_ins = job->stores = stored;
        TRY(pxl_job_render(job, &goal, (struct pxl_target){.pixels = &store->source->pixels}, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_job_survey(struct pxl_job *job, pixcl_error *err)
{
    for (int i = 0; i < job->plan.pass_count; i++) {
        TRY(take_surveys(job, &job->plan.passes[i].load, err));
        TRY(take_surveys(job, &job->plan.passes[i].store, err));
    }
    return PIXCL_OK;
}
