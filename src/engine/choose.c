#include "engine/choose.h"

#include "opencl/opencl.h"

/* What a process pays to start a driver and to leave it, and to compile one kernel. */
#define START_SECONDS 0.45
#define BUILD_SECONDS 0.3

/* A job that was worth starting the device for is taken to be run this often. Without its kernels,
 * each of those runs would start the device in vain. */
#define RUNS_TO_COME 8

/* How long the CPU computes before its pace is believed over the estimate. */
#define TRIAL_SECONDS 0.03

/* A GPU this many times slower than a common one gets only work that it is estimated to win. */
#define TOO_SLOW 8

static bool is_too_slow(const struct pxl_pace *pace)
{
    return pxl_pace_weakness(pace) * pace->lag >= TOO_SLOW;
}

static void set_executor(struct pxl_choice *choice, struct pxl_executor executor)
{
    choice->context->accelerator.jobs_on_device += executor.is_device - choice->executor.is_device;
    choice->executor = executor;
}

/* These and all that decide return whether the choice is the device. */

static bool use_cpu(struct pxl_choice *choice, const char *reason)
{
    struct pxl_cpu *cpu = &choice->context->cpu;
    set_executor(choice, pxl_cpu_executor(cpu));
    pxl_log(&choice->job->log, PIXCL_LOG_EXPLAIN, "device: cpu (%s, %d threads): %s",
            pxl_isa_name(cpu->isa), pxl_pool_threads(cpu->pool), reason);
    return false;
}

static bool use_device(struct pxl_choice *choice, const char *reason)
{
    struct pxl_cl_session *session = choice->context->accelerator.session;
    set_executor(choice, pxl_cl_executor(session));
    choice->expected = 0; /* once it has left the device, a job does not go back */
    pxl_log(&choice->job->log, PIXCL_LOG_EXPLAIN, "device: %s: %s", session->device.name, reason);
    return true;
}

static bool weigh(struct pxl_choice *choice, bool on_device, struct pxl_estimate estimate,
                  double extra, const char *extra_for)
{
    char reason[256];
    pxl_format(reason, sizeof reason,
               "an estimated %.1f ms on the CPU, against %.1f ms on a GPU and %.0f ms %s",
               1e3 * estimate.cpu, 1e3 * estimate.device, 1e3 * extra, extra_for);
    return on_device ? use_device(choice, reason) : use_cpu(choice, reason);
}

static double gain_of(struct pxl_estimate estimate)
{
    return estimate.device < 0.9 * estimate.cpu ? estimate.cpu - estimate.device : 0;
}

/* Sets the job's share of what a ready device would have saved, and returns all jobs' total. */
static double note_missed(struct pxl_choice *choice, struct pxl_estimate estimate)
{
    struct pxl_accelerator *accelerator = &choice->context->accelerator;
    const int64_t share = (int64_t)(1e6 * gain_of(estimate) / PXL_MAX(accelerator->jobs, 1));
    const int64_t more = share - choice->missed_micros;
    choice->missed_micros = share;
    return 1e-6 * (double)(atomic_fetch_add(&accelerator->missed_micros, more) + more);
}

/* Whether to pay `price` now. One job may not earn it back, but many do: as with renting or buying,
 * pay once what was missed so far, and what is known to be coming, would cover it. */
static bool worth_paying(struct pxl_choice *choice, struct pxl_estimate estimate, double price)
{
    const double coming = gain_of(estimate) * choice->context->accelerator.rounds_to_come;
    if (note_missed(choice, estimate) + coming < price || choice->missed_micros == 0)
        return false;
    choice->context->accelerator.missed_micros = choice->missed_micros = 0;
    return true;
}

static const char *known_fault(const struct pxl_verdict *verdict, const struct pxl_plan *plan)
{
    for (int i = 0; i < plan->pass_count; i++) {
        const char *fault = verdict->faults[pxl_pass_primitive(plan, i)];
        if (*fault)
            return fault;
    }
    /* Every kernel loads, runs stages and stores as the point kernel does. */
    return *verdict->faults[PXL_PRIMITIVE_POINT] ? verdict->faults[PXL_PRIMITIVE_POINT] : NULL;
}

static bool is_drawn_to_device(const struct pxl_bands *bands)
{
    bool drawn = bands->sink->prefers_device && !pxl_pixels_are_held(&bands->sink->pixels);
    for (int i = bands->plan->pass_count; i < bands->plan->buffer_count; i++)
        drawn |= bands->plan->buffers[i].source->pixels.device != NULL;
    return drawn;
}

static bool choose_with_ready_device(struct pxl_choice *choice, bool just_started)
{
    struct pxl_accelerator *accelerator = &choice->context->accelerator;
    struct pxl_cl_session *session = accelerator->session;
    const char *objection = session->lost ? "the GPU failed earlier"
                            : session->exhausted
                                ? "the GPU ran out of memory earlier"
                                : known_fault(&accelerator->verdict, choice->job->plan);
    if (objection)
        return use_cpu(choice, objection);
    if (is_drawn_to_device(choice->bands) && !is_too_slow(&accelerator->pace))
        return use_device(choice, "an input or the result is kept there");

    const struct pxl_estimate estimate = pxl_estimate_job(choice);
    choice->expected = estimate.computing / (1 - choice->done);
    if (estimate.device > 0.9 * estimate.cpu)
        return weigh(choice, false, estimate, 0, "to start it");
    const double builds = BUILD_SECONDS * pxl_cl_missing_kernels(session, choice->job);
    /* A process that started the device will run again, and then finds the kernels in the cache. */
    const bool pays = builds == 0 || (just_started && builds < RUNS_TO_COME * estimate.cpu) ||
                      worth_paying(choice, estimate, builds);
    return weigh(choice, pays, estimate, builds, "to build its kernels");
}

/* The estimate was for a common GPU. Before this one is started and checked, which takes seconds,
 * it is made again with what the cache knows, and then with what the device says of itself. */
static bool is_still_worth_starting(struct pxl_choice *choice, struct pxl_estimate *estimate)
{
    struct pxl_accelerator *accelerator = &choice->context->accelerator;
    const double hoped = gain_of(*estimate);
    if (pxl_pace_recall(&accelerator->pace)) {
        *estimate = pxl_estimate_job(choice);
        const double jobs = 1 + accelerator->rounds_to_come;
        if (gain_of(*estimate) < 0.9 * hoped && jobs * gain_of(*estimate) < START_SECONDS)
            return false;
    }
    pxl_accelerator_weigh(accelerator);
    *estimate = pxl_estimate_job(choice);
    return gain_of(*estimate) > 0;
}

static bool wants_device_automatically(struct pxl_choice *choice)
{
    struct pxl_accelerator *accelerator = &choice->context->accelerator;
    if (choice->bands->sink->narrow)
        return use_cpu(choice, "only what lies near bytes that differ is computed");
    if (pxl_cl_inherited())
        return use_cpu(choice, "this process was forked from one that used OpenCL");
    const int state = accelerator->state;
    if (state == PXL_READY)
        return choose_with_ready_device(choice, false);
    if (state == PXL_ABSENT)
        return use_cpu(choice, accelerator->absence.message);
    struct pxl_estimate estimate = pxl_estimate_job(choice);
    choice->expected = estimate.computing / (1 - choice->done);
    choice->awaits_device = state == PXL_STARTING && estimate.cpu < estimate.device + START_SECONDS;
    if (choice->awaits_device)
        return use_cpu(choice, "the GPU is still starting");
    if (state == PXL_COLD && !worth_paying(choice, estimate, START_SECONDS))
        return weigh(choice, false, estimate, START_SECONDS, "to start it");
    if (!pxl_cl_gpu_may_exist())
        return use_cpu(choice, "this machine shows no GPU");
    if (state == PXL_COLD && !is_still_worth_starting(choice, &estimate))
        return weigh(choice, false, estimate, START_SECONDS, "to start it");
    /* If another job is starting it, this one is heavy enough to wait, which speeds that up. */
    return choice->starts_device = true;
}

static bool is_automatic(const struct pxl_choice *choice)
{
    return choice->context->options.device.kind == PXL_DEVICE_AUTO;
}

bool pxl_choose_quickly(struct pxl_choice *choice, const struct pxl_bands *bands)
{
    choice->bands = bands;
    if (is_automatic(choice))
        return wants_device_automatically(choice);
    choice->starts_device = choice->context->options.device.kind != PXL_DEVICE_CPU;
    return choice->starts_device || use_cpu(choice, "it was asked for");
}

pixcl_status pxl_choose_finally(struct pxl_choice *choice, pixcl_error *err)
{
    if (!choice->starts_device)
        return PIXCL_OK;
    choice->starts_device = false;
    pixcl_context *context = choice->context;
    pixcl_error absence = {0};
    pxl_accelerator_start(&context->accelerator, &context->options, &choice->job->log, &absence);
    if (!is_automatic(choice)) {
        TRY(pxl_error_copy(err, &absence));
        use_device(choice, "it was asked for");
    } else if (absence.status != PIXCL_OK) {
        use_cpu(choice, absence.message);
    } else {
        choose_with_ready_device(choice, true);
    }
    return PIXCL_OK;
}

bool pxl_trusts_device_codecs(const struct pxl_choice *choice)
{
    return choice->executor.is_device && pxl_may_use_device_codecs(choice);
}

bool pxl_reconsider(struct pxl_choice *choice, double done, double seconds_in_band)
{
    const double seconds = choice->computed + seconds_in_band;
    if (!choice->expected || seconds < choice->looked_at + TRIAL_SECONDS || done == 0)
        return false;
    choice->observed = seconds / done;
    choice->looked_at = seconds;
    choice->done = done;
    const bool surprising = choice->observed > 1.25 * choice->expected;
    const bool has_arrived = (choice->awaits_device || choice->missed_micros) &&
                             choice->context->accelerator.state == PXL_READY;
    if (!(surprising || has_arrived) || choice->observed - seconds < 3 * TRIAL_SECONDS)
        return false;
    choice->awaits_device = false;
    if (pxl_cl_gpu_may_exist() && wants_device_automatically(choice))
        pxl_choose_finally(choice, NULL);
    return choice->executor.is_device;
}

bool pxl_review_device(struct pxl_choice *choice, double start, double seconds, int done,
                       bool would_restart)
{
    struct pxl_accelerator *accelerator = &choice->context->accelerator;
    if (!is_automatic(choice) || !choice->executor.is_device)
        return false;
    const double band = pxl_estimate_band(choice);
    pxl_pace_time(&accelerator->pace,
                  (struct pxl_band_time){start, seconds / PXL_MAX(accelerator->jobs_on_device, 1),
                                         band, done == choice->bands->count});
    if (accelerator->pace.lag == 1)
        return false;
    const double before = choice->done;
    choice->done = would_restart ? 0 : (double)done / choice->bands->count;
    const struct pxl_estimate left = {pxl_estimate_job(choice).cpu,
                                      accelerator->pace.lag * band * (choice->bands->count - done)};
    choice->done = before;
    return left.device > left.cpu && !weigh(choice, false, left, seconds, "for its latest band");
}

bool pxl_fall_back(struct pxl_choice *choice, const pixcl_error *cause)
{
    if (!is_automatic(choice) || !choice->executor.is_device)
        return false;
    if (cause->status == PIXCL_ERR_DEVICE)
        pxl_accelerator_warn(&choice->context->accelerator, &choice->job->log, cause);
    pxl_log(&choice->job->log, PIXCL_LOG_EXPLAIN, "going on with the CPU: %s", cause->message);
    set_executor(choice, pxl_cpu_executor(&choice->context->cpu));
    return true;
}

struct pxl_choice pxl_choice_begin(pixcl_context *context, const struct pxl_job *job)
{
    context->accelerator.jobs++;
    pxl_pace_age(&context->accelerator.pace);
    return (struct pxl_choice){.context = context, .job = job};
}

/* Once the CPU has done a job, it is known what a ready device would have saved on it. */
void pxl_choice_end(struct pxl_choice *choice, bool succeeded)
{
    if (succeeded && choice->expected && choice->computed) {
        choice->observed = choice->computed;
        choice->done = 0;
        note_missed(choice, pxl_estimate_job(choice));
    }
    set_executor(choice, (struct pxl_executor){0});
    choice->context->accelerator.jobs--;
}

pixcl_status pxl_start_session(pixcl_context *context, bool is_needed,
                               struct pxl_cl_session **session, pixcl_error *err)
{
    const enum pxl_device_kind kind = context->options.device.kind;
    const struct pxl_log log = pxl_context_callbacks(context).log;
    pixcl_error absence = {PIXCL_ERR_DEVICE, "the context uses no OpenCL device"};
    if (kind != PXL_DEVICE_CPU && (kind != PXL_DEVICE_AUTO || pxl_cl_gpu_may_exist()))
        absence.status =
            pxl_accelerator_start(&context->accelerator, &context->options, &log, &absence);
    *session = absence.status == PIXCL_OK ? context->accelerator.session : NULL;
    return is_needed || kind > PXL_DEVICE_CPU ? pxl_error_copy(err, &absence) : PIXCL_OK;
}

bool pxl_is_worth_a_device(pixcl_context *context, double gain)
{
    struct pxl_accelerator *accelerator = &context->accelerator;
    if (context->options.device.kind != PXL_DEVICE_AUTO)
        return context->options.device.kind != PXL_DEVICE_CPU;
    pxl_pace_age(&accelerator->pace);
    const int64_t micros = (int64_t)(1e6 * gain);
    if (gain <= 0 || (accelerator->state != PXL_READY &&
                      (double)(atomic_fetch_add(&accelerator->missed_micros, micros) + micros) <
                          1e6 * START_SECONDS))
        return false;
    if (pxl_cl_gpu_may_exist() && !accelerator->pace.is_recalled &&
        !pxl_pace_recall(&accelerator->pace))
        pxl_accelerator_weigh(accelerator);
    return !is_too_slow(&accelerator->pace);
}
