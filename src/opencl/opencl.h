/* The OpenCL back end: running pieces of a plan on a device. */
#ifndef PXL_OPENCL_OPENCL_H
#define PXL_OPENCL_OPENCL_H

#include "opencl/recipe.h"
#include "opencl/resident.h"

struct pxl_cl_times {
    double build, upload, download;
    double *passes; /* NULL unless commands are to be timed */
};

/* A plan with its kernels. Set the first five members, and the rest to zero. */
struct pxl_cl_job {
    struct pxl_cl_session *session;
    const struct pxl_plan *plan;
    struct pxl_pool *pool;
    struct pxl_cl_times times;
    int launch_rows; /* 0 to choose by the time that a launch takes */

    struct pxl_cl_recipe *recipes;
    struct pxl_cl_kernel **kernels;
    struct pxl_cl_buffer tables;
    struct pxl_rect *regions;
    struct pxl_arena arena;
};

/* One rectangle of the result, on its way. */
struct pxl_cl_piece {
    struct pxl_cl_lane *lane;
    int64_t *partials;
    uint32_t *bins;
    int group_count;
};

/* How many of the plan's kernels would have to be compiled. */
int pxl_cl_missing_kernels(struct pxl_cl_job *job);

/* Builds the kernels and uploads the tables. Close the job even after a failure. */
pixcl_status pxl_cl_job_open(struct pxl_cl_job *job, pixcl_error *err);
void pxl_cl_job_close(struct pxl_cl_job *job);

/* Whether the buffers that `area` needs fit one lane's share of the device's memory. */
bool pxl_cl_fits(struct pxl_cl_job *job, struct pxl_rect area, bool kept);

/* Queues `area` in piece->lane, which the caller has taken and returns afterwards. `buffers` is as
 * for pxl_cpu_run(). The pixels go to `kept` instead, unless it is NULL. */
pixcl_status pxl_cl_submit(struct pxl_cl_job *job, struct pxl_cl_piece *piece, struct pxl_rect area,
                           const struct pxl_pixels *buffers, const struct pxl_resident *kept,
                           pixcl_error *err);

/* Waits for the piece, delivers its pixels and merges its tallies into `totals`. */
pixcl_status pxl_cl_collect(struct pxl_cl_job *job, struct pxl_cl_piece *piece, int64_t *totals,
                            pixcl_error *err);

#endif
