/* What a job needs of whole pictures before its first band: checkpoints, and surveys' tables. */
#include <stdlib.h>

#include "engine/job.h"

/* For sources that are about to be read twice. */
static pixcl_status fetch_decoded(struct pxl_job *job, pixcl_error *err)
{
    for (int i = job->plan.pass_count; i < job->plan.buffer_count; i++)
        if (job->plan.buffers[i].source->open)
            TRY(pxl_job_fetch(job, i, err));
    return PIXCL_OK;
}

static bool reads(const struct pxl_plan *plan, const struct pxl_source *source)
{
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        if (plan->buffers[i].source == source)
            return true;
    return false;
}

/* The earlier checkpoints that the job's own are made from are kept until all of those are done,
 * since several may need the same. */
static pixcl_status compute_checkpoints(struct pxl_job *job, pixcl_error *err)
{
    const struct pxl_fetched *older = *job->fetched;
    for (int i = job->plan.pass_count; i < job->plan.buffer_count; i++) {
        if (job->plan.buffers[i].source->goal) {
            TRY(fetch_decoded(job, err));
            TRY(pxl_job_fetch(job, i, err));
        }
    }
    for (struct pxl_fetched **link = job->fetched; *link != older;) {
        struct pxl_fetched *fetched = *link;
        if (reads(&job->plan, fetched->source)) {
            link = &fetched->next;
            continue;
        }
        *link = fetched->next;
        free(fetched->pixels.data);
        free(fetched);
    }
    return PIXCL_OK;
}

static pixcl_status fill_survey(struct pxl_job *job, struct pxl_node *node, pixcl_error *err)
{
    TRY(fetch_decoded(job, err));
    const struct pxl_survey *survey = node->call.survey;
    struct pxl_goal goal = {.area = survey->area, .tally_count = survey->tally_count};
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

static pixcl_status fill_surveys(struct pxl_job *job, const struct pxl_program *program,
                                 pixcl_error *err)
{
    for (int i = 0; i < program->length; i++) {
        struct pxl_node *node = (struct pxl_node *)program->code[i].node;
        if (program->code[i].opcode == PXL_DO_STAGE && node->call.survey && !node->surveyed)
            TRY(fill_survey(job, node, err));
    }
    return PIXCL_OK;
}

pixcl_status pxl_job_prelude(struct pxl_job *job, pixcl_error *err)
{
    TRY(compute_checkpoints(job, err));
    for (int i = 0; i < job->plan.pass_count; i++) {
        TRY(fill_surveys(job, &job->plan.passes[i].load, err));
        TRY(fill_surveys(job, &job->plan.passes[i].store, err));
    }
    return PIXCL_OK;
}
