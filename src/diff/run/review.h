/* What a report says of a pair so that it can be accepted, and accepting it. */
#ifndef PXL_DIFF_RUN_REVIEW_H
#define PXL_DIFF_RUN_REVIEW_H

#include "base/json.h"
#include "diff/run/store.h"

struct pxl_reviewed {
    const char *file;   /* the baseline, relative to the folder that holds all of the run's */
    const char *source; /* where the test file was, on the machine that compared it */
    const char *victim; /* another file that is the same as the baseline, or NULL */
    struct pxl_digest baseline, test; /* empty for a side that was missing */
};

/* Adds it to the pair's entry in the page's results. */
void pxl_reviewed_describe(struct pxl_json *json, cJSON *entry, const struct pxl_reviewed *pair);

/* See pixcl_diff_accept(). */
pixcl_status pxl_review_apply(const char *review, const char *report, const char *baselines,
                              char **json, pixcl_error *err);

static inline pixcl_status pxl_refuse_shared(const char *baseline, const char *victim,
                                             pixcl_error *err)
{
    return pxl_fail(err, PIXCL_ERR_IO,
                    "%.400s: cannot update: it is the same file as %.400s, which would change too",
                    baseline, victim);
}

#endif
