/* Making a plan ready to run on a device. */
#include <stdlib.h>

#include "graph/region.h"
#include "opencl/build.h"
#include "opencl/opencl.h"

static bool allocate(struct pxl_cl_job *job)
{
    if (!job->regions) {
        job->recipes = PXL_NEW(&job->arena, struct pxl_cl_recipe, job->plan->pass_count);
        job->kernels = PXL_NEW(&job->arena, struct pxl_cl_kernel *, job->plan->pass_count);
        if (job->recipes && job->kernels)
            job->regions = PXL_NEW(&job->arena, struct pxl_rect, job->plan->buffer_count);
    }
    if (job->regions)
        pxl_plan_regions(job->plan, job->plan->goal.area, job->regions);
    return job->regions != NULL;
}

static struct pxl_cl_order order_for(const struct pxl_cl_job *job, int pass,
                                     struct pxl_text *tables)
{
    const struct pxl_cl_device *device = &job->session->device;
    return (struct pxl_cl_order){.device = device,
                                 .plan = job->plan,
                                 .pass = pass,
                                 .area = job->regions[pass],
                                 .largest_group = (int)PXL_MIN(device->largest_group, 1024),
                                 .local_memory = (size_t)device->local_memory,
                                 .tables = tables};
}

int pxl_cl_missing_kernels(struct pxl_cl_job *job)
{
    if (!allocate(job))
        return job->plan->pass_count;
    int missing = 0;
    char *previous = NULL; /* a repeated step repeats its kernel */
    for (int pass = 0; pass < job->plan->pass_count; pass++) {
        struct pxl_text tables = {0};
        struct pxl_cl_recipe recipe;
        const struct pxl_cl_order order = order_for(job, pass, &tables);
        char *text = pxl_cl_write_recipe(&recipe, &order);
        missing += !text || !((previous && strcmp(text, previous) == 0) ||
                              pxl_cl_is_built(job->session, text));
        pxl_cl_recipe_free(&recipe);
        free(tables.chars);
        free(previous);
        previous = text;
    }
    free(previous);
    return missing;
}

/* Once built, a kernel may turn out to allow a smaller group than its device does, or to need more
 * local memory than its template asked for. Then it is written again, within less. */
static pixcl_status prepare_pass(struct pxl_cl_job *job, int pass, struct pxl_text *tables,
                                 pixcl_error *err)
{
    struct pxl_cl_recipe *recipe = &job->recipes[pass];
    struct pxl_cl_order order = order_for(job, pass, tables);
    for (;;) {
        char *text = pxl_cl_write_recipe(recipe, &order);
        const pixcl_status status =
            text ? pxl_cl_build(job->session, text, &job->kernels[pass], &job->times.build, err)
                 : pxl_out_of_memory(err);
        free(text);
        if (status != PIXCL_OK)
            return status;
        const struct pxl_cl_kernel *kernel = job->kernels[pass];
        if ((size_t)recipe->group > kernel->largest_group)
            order.largest_group = (int)kernel->largest_group;
        else if (kernel->local_memory <= order.device->local_memory)
            return PIXCL_OK;
        else if (order.local_memory > 0)
            order.local_memory /= 2;
        else
            return pxl_fail(err, PIXCL_ERR_DEVICE, "no kernel fits the device's local memory");
        pxl_cl_recipe_free(recipe);
    }
}

static pixcl_status send_tables(struct pxl_cl_job *job, struct pxl_cl_lane *lane,
                                const struct pxl_text *tables, pixcl_error *err)
{
    TRY(pxl_cl_lane_begin(lane, job->pool, err));
    TRY(pxl_cl_take_resident(job->session, PXL_MAX(tables->length, sizeof(float)), &job->tables,
                             err));
    if (!tables->length)
        return PIXCL_OK;
    const void *copy = pxl_arena_copy(&lane->arena, tables->chars, tables->length, 1);
    cl_event *event = copy ? pxl_cl_event(lane, "an upload", NULL) : NULL;
    if (!event)
        return pxl_out_of_memory(err);
    TRY(CL_CALL(err, EnqueueWriteBuffer, lane->queue, job->tables.memory, CL_FALSE, 0,
                tables->length, copy, 0, NULL, event));
    return pxl_cl_lane_wait(lane, err);
}

pixcl_status pxl_cl_job_open(struct pxl_cl_job *job, pixcl_error *err)
{
    if (!allocate(job))
        return pxl_out_of_memory(err);
    struct pxl_text tables = {0};
    pixcl_status status = PIXCL_OK;
    for (int pass = 0; pass < job->plan->pass_count && status == PIXCL_OK; pass++) {
        if (!pxl_rect_empty(job->regions[pass]))
            status = prepare_pass(job, pass, &tables, err);
        if (status == PIXCL_ERR_DEVICE || status == PIXCL_ERR_LIMIT)
            pxl_error_prefix(err, "pass %d", pass + 1);
    }
    if (status == PIXCL_OK) {
        struct pxl_cl_lane *lane = pxl_cl_take_lane(job->session, true);
        status = send_tables(job, lane, &tables, err);
        pxl_cl_return_lane(lane);
    }
    free(tables.chars);
    return status;
}

void pxl_cl_job_close(struct pxl_cl_job *job)
{
    for (int pass = 0; job->recipes && pass < job->plan->pass_count; pass++)
        pxl_cl_recipe_free(&job->recipes[pass]);
    pxl_cl_return_resident(job->session, job->tables);
    pxl_arena_free(&job->arena);
    *job = (struct pxl_cl_job){0};
}
