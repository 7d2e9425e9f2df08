/* Comparing files and folders, and applying the review of a report. */
#include <stdlib.h>

#include "base/cancel.h"
#include "diff/run/report.h"
#include "diff/run/review.h"
#include "diff/run/run.h"
#include "engine/workers.h"

pixcl_status pixcl_diff_new(pixcl_context *context, const char *report, pixcl_diff **out,
                            pixcl_error *err)
{
    *out = NULL;
    if (report && !*report)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the report needs a folder");
    if (report && strlen(report) + PXL_STORED_NAME_SIZE >= PATH_MAX)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the name of the report's folder is too long");
    pixcl_diff *diff = calloc(1, sizeof *diff);
    if (diff && report)
        diff->report = pxl_arena_copy(&diff->arena, report, strlen(report) + 1, 1);
    if (!diff || (report && !diff->report)) {
        free(diff);
        return pxl_out_of_memory(err);
    }
    diff->context = pxl_context_retain(context);
    *out = diff;
    return PIXCL_OK;
}

/* The run stays broken unless the call that this begins succeeds. */
static pixcl_status begin_call(pixcl_diff *diff, pixcl_error *err)
{
    if (diff->stage != PXL_DIFF_OPEN)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the comparison has already run or failed");
    diff->stage = PXL_DIFF_BROKEN;
    return PIXCL_OK;
}

pixcl_status pixcl_diff_add(pixcl_diff *diff, const char *baseline, const char *test,
                            const pixcl_arg *options, size_t option_count, pixcl_error *err)
{
    TRY(begin_call(diff, err));
    if (!baseline || !test)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the baseline or the test is NULL");
    TRY(pxl_diff_read_set(diff, baseline, test, options, option_count, err));
    TRY(pxl_diff_find_pairs(diff, err));
    diff->stage = PXL_DIFF_OPEN;
    return PIXCL_OK;
}

struct running {
    const pixcl_diff *diff;
    pixcl_pair_fn *progress;
    void *user;
    atomic_size_t done;
};

static void examine_item(void *user, int index)
{
    struct running *running = user;
    if (pxl_is_cancelled())
        return;
    pxl_pair_examine(running->diff, &running->diff->pairs[index]);
    if (running->progress)
        running->progress(running->user, ++running->done, running->diff->pair_count);
}

static pixcl_status examine_all(pixcl_diff *diff, pixcl_pair_fn *progress, void *user,
                                pixcl_error *err)
{
    const double start = pxl_now();
    struct running running = {diff, progress, user};
    pxl_pool_for(diff->context->cpu.pool, (int)diff->pair_count, examine_item, &running);
    TRY(pxl_check_cancelled(err));
    diff->seconds = pxl_now() - start;
    for (const struct pxl_pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++) {
        if (pxl_pair_is_trouble(pair->status) && !pair->error)
            return pxl_out_of_memory(err);
        diff->counts[pair->status]++;
    }
    return PIXCL_OK;
}

static pixcl_status write_report(const pixcl_diff *diff, pixcl_error *err)
{
    struct pxl_json results = pxl_json_new();
    pxl_diff_describe_for_page(&results, diff);
    return pxl_report_finish(diff->report, &results, err);
}

pixcl_status pixcl_diff_run(pixcl_diff *diff, pixcl_pair_fn *progress, void *user, char **json,
                            pixcl_error *err)
{
    if (json)
        *json = NULL;
    TRY(begin_call(diff, err));
    if (!diff->pair_count)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "there is nothing to compare");
    TRY(pxl_diff_check_outputs(diff, err));
    diff->stage = PXL_DIFF_CHECKED;
    TRY(pxl_workers_context(diff->context, diff->pair_count, &diff->workers, err));
    if (diff->report)
        TRY(pxl_report_start(diff->report, err));
    TRY(examine_all(diff, progress, user, err));
    diff->stage = PXL_DIFF_COMPARED;
    if (diff->report)
        TRY(write_report(diff, err));
    return json ? pxl_diff_json(diff, json, err) : PIXCL_OK;
}

void pixcl_diff_release(pixcl_diff *diff)
{
    if (!diff)
        return;
    for (size_t i = 0; i < diff->pair_count; i++)
        pxl_pair_free(&diff->pairs[i]);
    free(diff->pairs);
    pxl_paths_free(&diff->left_out);
    pxl_paths_free(&diff->errors);
    pxl_guard_free(&diff->guard);
    pxl_arena_free(&diff->arena);
    pxl_context_release(diff->workers);
    pxl_context_release(diff->context);
    free(diff);
}

pixcl_status pixcl_diff_accept(const char *review, const char *report, const char *baselines,
                               char **json, pixcl_error *err)
{
    *json = NULL;
    if (!review || !report || !baselines)
        return pxl_fail(err, PIXCL_ERR_ARGUMENT, "the review or a folder is NULL");
    return pxl_review_apply(review, report, baselines, json, err);
}
