/* An executor runs a plan, band by band. The CPU is one and an OpenCL device is another. They give
 * the same bytes, so any can take over from another at any band. */
#ifndef PXL_GRAPH_EXECUTOR_H
#define PXL_GRAPH_EXECUTOR_H

#include "base/pool.h"
#include "graph/plan.h"

/* Hears how far a band is, on the thread that started the job. Once it returns false, the band is
 * left unfinished, which is no failure. */
struct pxl_watch {
    bool (*goes_on)(void *user, double done);
    void *user;
};

/* What is to be run. It does not change meanwhile. */
struct pxl_job {
    const struct pxl_plan *plan;
    struct pxl_pool *pool;
    struct pxl_log log;
    struct pxl_watch watch;
    int launch_rows; /* for tests; 0 to go by the time that a launch takes */
};

/* What a job asks of any executor. */
struct pxl_workload {
    int passes;
    double operations;
    double host_bytes, inner_bytes; /* of the sources and the sink, and of the buffers between */
    double processors;              /* the job's share of the host's */
    double device_speed;            /* in operations a second */
    bool is_direct;                 /* the CPU needs no floats for it */
};

struct pxl_band {
    const struct pxl_rect *parts; /* to compute; for a device, only the whole band */
    int part_count;
    /* The pixels of each source and, at the last pass's index, of the sink. Those are written
     * wherever they are held, on the host and on the device. */
    const struct pxl_pixels *buffers;
    int64_t *totals; /* that the tallies are merged into */
};

enum { PXL_DEEPEST_RUN = 3 };

/* One executor at work on one job. Each kind embeds this as its first member. */
struct pxl_run {
    const struct pxl_job *job;
    int depth; /* how many bands may be submitted and not yet collected */
    pixcl_status (*submit)(struct pxl_run *run, const struct pxl_band *band, pixcl_error *err);
    void (*close)(struct pxl_run *run);

    /* The rest are NULL for the CPU, whose bands are done once they are submitted. */

    /* Waits until the oldest band is done. */
    pixcl_status (*collect)(struct pxl_run *run, pixcl_error *err);
    /* Gives the pixels memory on the device, unless they are too large for it. */
    pixcl_status (*allocate)(struct pxl_run *run, struct pxl_pixels *pixels, pixcl_error *err);
    /* After the job's `count`th failure here. Returns true if another run may now succeed;
     * otherwise it may reword `error`. */
    bool (*recover)(struct pxl_run *run, int count, pixcl_error *error);
};

struct pxl_executor {
    void *state;
    bool is_device; /* it has memory of its own */
    /* Seconds, beyond those of reading and writing the host's memory once. */
    double (*estimate)(const void *state, const struct pxl_workload *workload);
    /* Even after a failure, the caller closes any run. */
    pixcl_status (*open)(void *state, const struct pxl_job *job, struct pxl_run **run,
                         pixcl_error *err);
};

#endif
