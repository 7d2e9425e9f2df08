/* Choosing a job's executor, and saying why. */
#ifndef PXL_ENGINE_CHOOSE_H
#define PXL_ENGINE_CHOOSE_H

#include "engine/bands.h"

/* Its owner reads `executor`, and adds each band's time to `computed`. The rest is private. */
struct pxl_choice {
    struct pxl_executor executor;
    pixcl_context *context;
    const struct pxl_job *job;
    const struct pxl_bands *bands;
    bool starts_device, awaits_device; /* itself; or as another job starts it */
    int64_t missed_micros;             /* what this job has added to the accelerator's */

    /* How the CPU is getting on, in seconds, for `auto` to think again if that is slow. */
    double computed, looked_at; /* so far; and by the time of the last look */
    double expected, observed;  /* for the whole job; each 0 until it is known */
    double done;                /* the share of the job, at that look */
};

struct pxl_choice pxl_choice_begin(pixcl_context *context, const struct pxl_job *job);
void pxl_choice_end(struct pxl_choice *choice, bool succeeded);

/* The first sets `executor`, unless that must wait for the device to start, which the second does.
 * It returns whether the job is likely to run on the device. */
bool pxl_choose_quickly(struct pxl_choice *choice, const struct pxl_bands *bands);
pixcl_status pxl_choose_finally(struct pxl_choice *choice, pixcl_error *err);

/* Whether the executor is a device that may decode and encode. */
bool pxl_trusts_device_codecs(const struct pxl_choice *choice);

/* Each returns whether another executor is to take the bands that remain. */
bool pxl_reconsider(struct pxl_choice *choice, double done, double seconds_in_band);
bool pxl_fall_back(struct pxl_choice *choice, const pixcl_error *cause);
/* Once `done` bands are, the latest of which took `seconds`. */
bool pxl_review_device(struct pxl_choice *choice, double seconds, int done, bool would_restart);

/* For work that is no plan. The first gives the context's device, which it starts; or NULL if the
 * context keeps to the CPU, which is an error if a device `is_needed`. */
pixcl_status pxl_start_session(pixcl_context *context, bool is_needed,
                               struct pxl_cl_session **session, pixcl_error *err);

/* Whether to start it for work on which it would save so many seconds, or to use it if it has
 * started. */
bool pxl_is_worth_a_device(pixcl_context *context, double gain);

#endif
