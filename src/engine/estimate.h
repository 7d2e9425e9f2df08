/* How long a job would take on each executor. */
#ifndef PXL_ENGINE_ESTIMATE_H
#define PXL_ENGINE_ESTIMATE_H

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

/* Seconds for what is left of the job. */
struct pxl_estimate {
    double cpu, device;
    double computing; /* the part of `cpu` that is not codecs */
};

struct pxl_estimate pxl_estimate_job(const struct pxl_choice *choice);

/* Seconds for one band on the device, if that had no lag. */
double pxl_estimate_band(const struct pxl_choice *choice);

bool pxl_may_use_device_codecs(const struct pxl_choice *choice);

#endif
