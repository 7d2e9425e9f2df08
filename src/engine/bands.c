/* Cutting a job into bands of whole rows, so that its memory follows the width and not the area. */
#include <math.h>

#include "engine/job.h"
#include "graph/region.h"

/* How much more work than one whole band the bands may do between them, on their halos. */
#define MOST_OVERHEAD 1.12

struct pxl_rect pxl_job_band(const struct pxl_job *job, int band)
{
    struct pxl_rect rect = job->plan.goal.area;
    rect.y0 += band * job->band_rows;
    rect.y1 = PXL_MIN(rect.y1, rect.y0 + job->band_rows);
    return rect;
}

static double work_of(struct pxl_job *job, struct pxl_rect area)
{
    pxl_plan_regions(&job->plan, area, job->regions);
    return pxl_plan_work(&job->plan, job->regions);
}

static double set_band_rows(struct pxl_job *job, int rows)
{
    const int height = pxl_rect_height(job->plan.goal.area);
    job->band_rows = PXL_MIN(rows, height);
    job->band_count = pxl_ceil_div(height, job->band_rows);
    /* A sample of the bands is enough to judge the rest. */
    const int step = pxl_ceil_div(job->band_count, 32);
    double work = 0, sampled_rows = 0;
    for (int band = step / 2; band < job->band_count; band += step) {
        work += work_of(job, pxl_job_band(job, band));
        sampled_rows += pxl_rect_height(pxl_job_band(job, band));
    }
    return work * height / sampled_rows;
}

void pxl_job_cut_bands(struct pxl_job *job, int64_t pixels)
{
    if (job->context->band_rows) {
        set_band_rows(job, job->context->band_rows);
        return;
    }
    const struct pxl_rect area = job->plan.goal.area;
    const double whole = work_of(job, area);
    int64_t largest = 1;
    for (int i = 0; i < job->plan.buffer_count; i++)
        largest = PXL_MAX(largest, pxl_rect_area(job->regions[i]));
    const double share = fmin((double)pixels / (double)largest, 1);
    int rows = pxl_round_up((int)ceil(share * pxl_rect_height(area)), 16);
    while (set_band_rows(job, rows) > MOST_OVERHEAD * whole && job->band_count > 1)
        rows = pxl_round_up(rows + rows / 2, 16);
}
