/* Making a plan ready to run on a device. */
#include <stdlib.h>

#include "graph/region.h"
#include "opencl/build.h"
#include "opencl/opencl.h"
#include "opencl/prepared.h"

static bool allocate(struct pxl_cl_prepared *prepared)
{
    const struct pxl_plan *plan = prepared->plan = prepared->job->plan;
    double *seconds = PXL_NEW(&prepared->arena, double, plan->pass_count);
    prepared->times.passes = pxl_log_wants(&prepared->job->log, PIXCL_LOG_PROFILE) ? seconds : NULL;
    prepared->recipes = PXL_NEW(&prepared->arena, struct pxl_cl_recipe, plan->pass_count);
    prepared->kernels = PXL_NEW(&prepared->arena, struct pxl_cl_kernel *, plan->pass_count);
    if (seconds && prepared->recipes && prepared->kernels)
        prepared->regions = PXL_NEW(&prepared->arena, struct pxl_rect, plan->buffer_count);
    if (prepared->regions)
        pxl_plan_regions(plan, plan->goal.area, prepared->regions);
    return prepared->regions != NULL;
}

static uint64_t hash_program(uint64_t hash, const struct pxl_plan *plan,
                             const struct pxl_program *program)
{
    for (const struct pxl_instruction *i = program->code; i < program->code + program->length;
         i++) {
        const uintptr_t what = i->opcode == PXL_DO_STAGE ? (uintptr_t)i->node->call.stage
                               : i->opcode == PXL_DO_LOAD
                                   ? pxl_pixel_size(plan->buffers[i->buffer].layout)
                                   : 0;
        hash = (hash * 31 + i->opcode) * 31 + what;
    }
    return hash;
}

/* A filter's first length gets a kernel of its own, which is up to three times as fast. If the same
 * pass then comes with other lengths, as when a blur is animated, they share padded ones; until one
 * filter has come so many times in a row that it seems to stay. */
enum { REPEATS_TO_STAY = 8 };

static bool shares_kernel(struct pxl_cl_session *session, const struct pxl_plan *plan, int index)
{
    const struct pxl_pass *pass = &plan->passes[index];
    if (!pass->core || pass->core->kind != PXL_NODE_SEPARABLE ||
        pass->core->separable.fold != PXL_FOLD_SUM)
        return false;
    const uint64_t written = pxl_pixel_size(plan->buffers[index].layout);
    const struct pxl_separable *filter = &pass->core->separable;
    const struct pxl_cl_family own = {
        hash_program(hash_program(written, plan, &pass->load), plan, &pass->store), filter->x.taps,
        filter->y.taps, *filter->x.weights * *filter->y.weights};
    pthread_mutex_lock(&session->lock);
    struct pxl_cl_family *family = session->families;
    while (family < session->families + PXL_CL_FAMILIES && family->programs != own.programs)
        family++;
    if (family == session->families + PXL_CL_FAMILIES) {
        family =
            &session->families[session->next_family = (session->next_family + 1) % PXL_CL_FAMILIES];
        *family = own;
    }
    family->repeats = family->corner_weight == own.corner_weight ? family->repeats + 1 : 0;
    family->corner_weight = own.corner_weight;
    if (family->repeats == REPEATS_TO_STAY)
        *family = own;
    const bool shares = family->taps_x != own.taps_x || family->taps_y != own.taps_y;
    pthread_mutex_unlock(&session->lock);
    return shares;
}

static struct pxl_cl_request request_for(const struct pxl_cl_prepared *prepared, int pass,
                                         struct pxl_text *tables)
{
    const struct pxl_cl_device *device = &prepared->session->device;
    return (struct pxl_cl_request){.device = device,
                                   .plan = prepared->plan,
                                   .pass = pass,
                                   .area = prepared->regions[pass],
                                   .largest_group = (int)PXL_MIN(device->largest_group, 1024),
                                   .local_memory = (size_t)device->local_memory,
                                   .tables = tables,
                                   .pads = shares_kernel(prepared->session, prepared->plan, pass)};
}

static int count_missing(struct pxl_cl_prepared *prepared)
{
    if (!allocate(prepared))
        return prepared->plan->pass_count;
    int missing = 0;
    char *previous = NULL; /* a repeated step repeats its kernel */
    for (int pass = 0; pass < prepared->plan->pass_count; pass++) {
        struct pxl_text tables = {0};
        struct pxl_cl_recipe recipe;
        const struct pxl_cl_request request = request_for(prepared, pass, &tables);
        char *text = pxl_cl_write_recipe(&recipe, &request);
        missing += !text || !((previous && strcmp(text, previous) == 0) ||
                              pxl_cl_is_built(prepared->session, text));
        pxl_cl_recipe_free(&recipe);
        free(tables.chars);
        free(previous);
        previous = text;
    }
    free(previous);
    return missing;
}

int pxl_cl_missing_kernels(struct pxl_cl_session *session, const struct pxl_job *job)
{
    struct pxl_cl_prepared trial = {session, job};
    const int missing = count_missing(&trial);
    pxl_cl_unprepare(&trial);
    return missing;
}

/* Once built, a kernel may turn out to allow a smaller group than its device does, or to need more
 * local memory than its template asked for. Then it is written again, within less. */
static pixcl_status prepare_pass(struct pxl_cl_prepared *prepared, int pass,
                                 struct pxl_text *tables, pixcl_error *err)
{
    struct pxl_cl_recipe *recipe = &prepared->recipes[pass];
    struct pxl_cl_request request = request_for(prepared, pass, tables);
    for (;;) {
        char *text = pxl_cl_write_recipe(recipe, &request);
        const pixcl_status status =
            text ? pxl_cl_build(prepared->session, text, &prepared->kernels[pass],
                                &prepared->times.build, err)
                 : pxl_out_of_memory(err);
        free(text);
        if (status != PIXCL_OK)
            return status;
        const struct pxl_cl_kernel *kernel = prepared->kernels[pass];
        if ((size_t)recipe->group > kernel->largest_group)
            request.largest_group = (int)kernel->largest_group;
        else if (kernel->local_memory <= request.device->local_memory)
            return PIXCL_OK;
        else if (request.local_memory > 0)
            request.local_memory /= 2;
        else
            return pxl_fail(err, PIXCL_ERR_DEVICE, "no kernel fits the device's local memory");
        pxl_cl_recipe_free(recipe);
    }
}

static pixcl_status send_tables(struct pxl_cl_prepared *prepared, struct pxl_cl_queue *queue,
                                const struct pxl_text *tables, pixcl_error *err)
{
    TRY(pxl_cl_queue_begin(queue, prepared->job, err));
    const void *copy = pxl_arena_copy(&queue->arena, tables->chars, tables->length, 1);
    TRY(copy ? pxl_cl_write(queue, prepared->tables.memory, 0, copy, tables->length, err)
             : pxl_out_of_memory(err));
    return pxl_cl_queue_wait(queue, err);
}

pixcl_status pxl_cl_prepare(struct pxl_cl_prepared *prepared, pixcl_error *err)
{
    if (!allocate(prepared))
        return pxl_out_of_memory(err);
    struct pxl_text tables = {0};
    pixcl_status status = PIXCL_OK;
    for (int pass = 0; pass < prepared->plan->pass_count && status == PIXCL_OK; pass++) {
        if (!pxl_rect_empty(prepared->regions[pass]))
            status = prepare_pass(prepared, pass, &tables, err);
        if (status == PIXCL_ERR_DEVICE || status == PIXCL_ERR_LIMIT)
            pxl_error_prefix(err, "pass %d", pass + 1);
    }
    if (status == PIXCL_OK)
        status = pxl_cl_take_resident(prepared->session, PXL_MAX(tables.length, sizeof(float)),
                                      &prepared->tables, err);
    if (status == PIXCL_OK && tables.length) {
        struct pxl_cl_queue *queue = pxl_cl_take_queue(prepared->session, true);
        status = send_tables(prepared, queue, &tables, err);
        pxl_cl_return_queue(queue);
    }
    free(tables.chars);
    return status;
}

void pxl_cl_unprepare(struct pxl_cl_prepared *prepared)
{
    static const char *const phases[] = {"build", "upload", "download"};
    const double seconds[] = {prepared->times.build, prepared->times.upload,
                              prepared->times.download};
    for (int i = 0; i < COUNT(phases); i++)
        if (seconds[i] > 0)
            pxl_log_time(&prepared->job->log, seconds[i], "%s", phases[i]);
    pxl_log_pass_times(prepared->job->plan, prepared->times.passes, &prepared->job->log);
    for (int pass = 0; prepared->recipes && pass < prepared->plan->pass_count; pass++)
        pxl_cl_recipe_free(&prepared->recipes[pass]);
    pxl_cl_return_resident(prepared->session, prepared->tables);
    pxl_arena_free(&prepared->arena);
}
