/* Choosing a job's executor, and saying why. */
#ifndef PXL_ENGINE_CHOOSE_H
#define PXL_ENGINE_CHOOSE_H

#include "engine/estimate.h"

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
/* Once `done` bands are, the latest of which took `seconds`. None was submitted after `start`. */
bool pxl_review_device(struct pxl_choice *choice, double start, double seconds, int done,
                       bool would_restart);

/* For work that is no plan. The first gives the context's device, which it starts; or NULL if the
 * context keeps to the CPU, which is an error if a device `is_needed`. */
pixcl_status pxl_start_session(pixcl_context *context, bool is_needed,
                               struct pxl_cl_session **session, pixcl_error *err);

/* Whether to start it for work on which it would save so many seconds, or to use it if it has
 * started. */
bool pxl_is_worth_a_device(pixcl_context *context, double gain);

#endif
