/* A job on a device: its kernels, and the pieces that they compute. */
#ifndef PXL_OPENCL_PREPARED_H
#define PXL_OPENCL_PREPARED_H

#include "graph/executor.h"
#include "opencl/queue.h"
#include "opencl/recipe.h"

/* Set the first two members, and the rest to zero. */
struct pxl_cl_prepared {
    struct pxl_cl_session *session;
    const struct pxl_job *job;
    const struct pxl_plan *plan;
    struct pxl_cl_times {
        double build, upload, download;
        double *passes; /* NULL unless commands are to be timed */
    } times;

    struct pxl_cl_recipe *recipes;
    struct pxl_cl_kernel **kernels;
    struct pxl_cl_buffer tables;
    struct pxl_rect *regions;
    struct pxl_arena arena;
};

/* One rectangle of the result, on its way. */
struct pxl_cl_piece {
    struct pxl_cl_queue *queue;
    int64_t *partials;
    uint32_t *bins;
    int group_count;
};

/* Builds the kernels and uploads the tables. Close the job even after a failure. */
pixcl_status pxl_cl_prepare(struct pxl_cl_prepared *prepared, pixcl_error *err);
void pxl_cl_unprepare(struct pxl_cl_prepared *prepared);

/* Whether the buffers that `area` needs fit one queue's share of the device's memory. */
bool pxl_cl_fits(struct pxl_cl_prepared *prepared, struct pxl_rect area,
                 const struct pxl_pixels *buffers);

/* Queues `area` in piece->queue, which the caller has taken and returns afterwards. `buffers` is a
 * band's. A sink that has memory on the device gets its pixels only there. */
pixcl_status pxl_cl_submit(struct pxl_cl_prepared *prepared, struct pxl_cl_piece *piece,
                           struct pxl_rect area, const struct pxl_pixels *buffers,
                           pixcl_error *err);

/* Waits for the piece, delivers its pixels and merges its tallies into `totals`. */
pixcl_status pxl_cl_collect(struct pxl_cl_prepared *prepared, struct pxl_cl_piece *piece,
                            int64_t *totals, pixcl_error *err);

#endif
