/* Choosing between the CPU and the device, and saying why. */
#include "engine/job.h"
#include "opencl/opencl.h"

/* What a process pays to start a driver and to leave it, and to compile one kernel. */
#define START_SECONDS 0.45
#define BUILD_SECONDS 0.3

/* How long the CPU computes before its pace is believed over the estimate. */
#define TRIAL_SECONDS 0.03

static bool use_cpu(const struct pxl_job *job, const char *reason)
{
    const struct pxl_cpu *cpu = &job->context->cpu;
    pxl_log(&job->callbacks.log, PIXCL_LOG_EXPLAIN, "device: cpu (%s, %d threads): %s",
            pxl_isa_name(cpu->isa), pxl_pool_threads(cpu->pool), reason);
    return false;
}

static bool use_device(const struct pxl_job *job, const char *reason)
{
    pxl_log(&job->callbacks.log, PIXCL_LOG_EXPLAIN, "device: %s: %s",
            job->context->accelerator.session->device.name, reason);
    return true;
}

static bool weigh(const struct pxl_job *job, bool on_device, struct pxl_estimate estimate,
                  double extra, const char *extra_for)
{
    char reason[256];
    pxl_format(reason, sizeof reason,
               "an estimated %.1f ms on the CPU, against %.1f ms on a GPU and %.0f ms %s",
               1e3 * estimate.cpu, 1e3 * estimate.device, 1e3 * extra, extra_for);
    return on_device ? use_device(job, reason) : use_cpu(job, reason);
}

static struct pxl_estimate estimate_for(struct pxl_job *job, const struct pxl_cl_device *device)
{
    struct pxl_estimate estimate = pxl_job_estimate(job, device);
    estimate.cpu += job->context->cpu_handicap;
    return estimate;
}

/* Sets the job's share of what a ready device would have saved, and returns all jobs' total. */
static double note_missed(struct pxl_job *job, struct pxl_estimate estimate)
{
    struct pxl_accelerator *accelerator = &job->context->accelerator;
    const double gain = estimate.device < 0.9 * estimate.cpu ? estimate.cpu - estimate.device : 0;
    const int64_t share = (int64_t)(1e6 * gain / PXL_MAX(accelerator->jobs, 1));
    const int64_t more = share - job->pace.missed_micros;
    job->pace.missed_micros = share;
    return 1e-6 * (double)(atomic_fetch_add(&accelerator->missed_micros, more) + more);
}

/* Whether to pay `price` now. One job may not earn it back, but many do: as with renting or buying,
 * pay once what was missed so far would have covered it. */
static bool worth_paying(struct pxl_job *job, struct pxl_estimate estimate, double price)
{
    if (note_missed(job, estimate) < price || job->pace.missed_micros == 0)
        return false;
    job->context->accelerator.missed_micros = job->pace.missed_micros = 0;
    return true;
}

static const char *known_fault(const struct pxl_job *job)
{
    const struct pxl_verdict *verdict = &job->context->accelerator.verdict;
    for (int i = 0; i < job->plan.pass_count; i++) {
        const char *fault = verdict->faults[pxl_pass_primitive(&job->plan, i)];
        if (*fault)
            return fault;
    }
    /* Every kernel loads, runs stages and stores as the point kernel does. */
    return *verdict->faults[PXL_PRIMITIVE_POINT] ? verdict->faults[PXL_PRIMITIVE_POINT] : NULL;
}

static bool reads_resident(const struct pxl_plan *plan)
{
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        if (plan->buffers[i].source->resident)
            return true;
    return false;
}

static bool choose_with_ready_device(struct pxl_job *job, bool just_started)
{
    struct pxl_accelerator *accelerator = &job->context->accelerator;
    if (accelerator->session->lost)
        return use_cpu(job, "the GPU failed earlier");
    if (accelerator->session->exhausted)
        return use_cpu(job, "the GPU ran out of memory earlier");
    if (known_fault(job))
        return use_cpu(job, known_fault(job));
    if (reads_resident(&job->plan) || job->target.kept)
        return use_device(job, "an input or the result is kept there");

    const struct pxl_estimate estimate = estimate_for(job, &accelerator->session->device);
    job->pace.expected = estimate.computing / (1 - job->pace.done);
    if (estimate.device > 0.9 * estimate.cpu)
        return weigh(job, false, estimate, 0, "to start it");
    struct pxl_cl_job trial = {.session = accelerator->session, .plan = &job->plan};
    const double builds = BUILD_SECONDS * pxl_cl_missing_kernels(&trial);
    pxl_cl_job_close(&trial);
    /* A process that started the device will run again, and then finds the kernels in the cache. */
    const bool pays = builds == 0 || (just_started && builds < estimate.cpu) ||
                      worth_paying(job, estimate, builds);
    return weigh(job, pays, estimate, builds, "to build its kernels");
}

static pixcl_status start_device(struct pxl_job *job, pixcl_error *err)
{
    const int state = job->context->accelerator.state;
    if (state == PXL_COLD || state == PXL_STARTING)
        pxl_job_decode_early(job);
    return pxl_accelerator_start(job->context, &job->callbacks.log, err);
}

static bool choose_automatically(struct pxl_job *job)
{
    struct pxl_accelerator *accelerator = &job->context->accelerator;
    if (pxl_cl_inherited())
        return use_cpu(job, "this process was forked from one that used OpenCL");
    const int state = accelerator->state;
    if (state == PXL_READY)
        return choose_with_ready_device(job, false);
    if (state == PXL_ABSENT)
        return use_cpu(job, accelerator->absence.message);
    const struct pxl_estimate estimate = estimate_for(job, NULL);
    job->pace.expected = estimate.computing / (1 - job->pace.done);
    if (state == PXL_STARTING && estimate.cpu < estimate.device + START_SECONDS) {
        job->pace.awaits_device = true;
        return use_cpu(job, "the GPU is still starting");
    }
    if (state == PXL_COLD && !worth_paying(job, estimate, START_SECONDS))
        return weigh(job, false, estimate, START_SECONDS, "to start it");
    if (!pxl_cl_gpu_may_exist())
        return use_cpu(job, "this machine shows no GPU");
    /* If another job is starting it, this one is heavy enough to wait, which speeds that up. */
    pixcl_error absence;
    if (start_device(job, &absence) != PIXCL_OK)
        return use_cpu(job, absence.message);
    return choose_with_ready_device(job, true);
}

pixcl_status pxl_job_choose(struct pxl_job *job, bool *on_device, pixcl_error *err)
{
    switch (job->context->settings.device.kind) {
    case PXL_DEVICE_CPU:
        *on_device = use_cpu(job, "it was asked for");
        break;
    case PXL_DEVICE_AUTO:
        *on_device = job->avoids_device ? use_cpu(job, "the GPU could not finish the job")
                                        : choose_automatically(job);
        break;
    default:
        TRY(start_device(job, err));
        *on_device = use_device(job, "it was asked for");
    }
    return PIXCL_OK;
}

bool pxl_job_reconsider(struct pxl_job *job, double band_done)
{
    struct pxl_pace *pace = &job->pace;
    /* Tallies and kept pixels from half a band could not be taken back. */
    if (!pace->expected || job->plan.goal.tally_count || job->target.kept)
        return false;
    const double seconds = pace->seconds + pxl_now() - pace->band_start;
    const double done = (job->bands_done + band_done) / job->band_count;
    if (seconds < pace->looked_at + TRIAL_SECONDS || done == 0)
        return false;
    pace->observed = seconds / done;
    pace->looked_at = seconds;
    pace->done = done;
    const bool surprising = pace->observed > 1.25 * pace->expected;
    const bool has_arrived = (pace->awaits_device || pace->missed_micros) &&
                             job->context->accelerator.state == PXL_READY;
    if (!(surprising || has_arrived) || pace->observed - seconds < 3 * TRIAL_SECONDS)
        return false;
    pace->awaits_device = false;
    pace->leaves_cpu = pxl_cl_gpu_may_exist() && choose_automatically(job);
    return pace->leaves_cpu;
}

void pxl_job_settle(struct pxl_job *job)
{
    if (!job->pace.expected || !job->pace.seconds)
        return;
    job->pace.observed = job->pace.seconds;
    job->pace.done = 0;
    note_missed(job, estimate_for(job, NULL));
}
