#include "engine/choose.h"

#include <math.h>

#include "graph/region.h"
#include "opencl/opencl.h"

/* What a process pays to start a driver and to leave it, and to compile one kernel. */
#define START_SECONDS 0.45
#define BUILD_SECONDS 0.3

/* How long the CPU computes before its pace is believed over the estimate. */
#define TRIAL_SECONDS 0.03

#define SHARE_OF_ANOTHER_THREAD 0.7 /* it may be half a core, and memory is shared */
#define CORE_BYTES_A_SECOND 6e9
#define MOST_HOST_BYTES_A_SECOND 4e10

/* Seconds for what is left of the job. */
struct estimate {
    double cpu, device;
    double computing; /* the part of `cpu` that is not codecs */
};

struct codecs {
    double slowest, all; /* seconds on one core */
};

static void add_codec(struct codecs *codecs, const struct pxl_pixels *pixels, double speed)
{
    const double bytes =
        (double)pxl_rect_area(pixels->rect) * (double)pxl_pixel_size(pixels->layout);
    codecs->slowest = fmax(codecs->slowest, speed ? bytes / speed : 0);
    codecs->all += speed ? bytes / speed : 0;
}

static struct pxl_workload measure(const struct pxl_choice *choice, struct codecs *codecs)
{
    const struct pxl_plan *plan = choice->job->plan;
    struct pxl_rect *regions = choice->bands->regions;
    pxl_plan_regions(plan, plan->goal.area, regions);
    /* Jobs that run side by side share the cores, and none of them then waits for a codec alone. */
    const double cores = 1 + SHARE_OF_ANOTHER_THREAD * (pxl_pool_threads(choice->job->pool) - 1);
    struct pxl_workload load = {plan->pass_count, pxl_plan_work(plan, regions),
                                .processors =
                                    fmax(cores / PXL_MAX(choice->context->accelerator.jobs, 1), 1)};
    for (int i = 0; i < plan->buffer_count; i++) {
        const struct pxl_buffer *buffer = &plan->buffers[i];
        const double bytes =
            (double)pxl_rect_area(regions[i]) * (double)pxl_pixel_size(buffer->layout);
        if (i < plan->pass_count - 1)
            load.inner_bytes += 2 * bytes;
        else
            load.host_bytes += bytes;
        if (buffer->source)
            add_codec(codecs, &buffer->source->pixels, buffer->source->coding_speed);
    }
    add_codec(codecs, &choice->bands->sink->pixels, choice->bands->sink->coding_speed);
    return load;
}

/* `session` is NULL for a device that is not known yet. */
static struct estimate estimate_for(const struct pxl_choice *choice, struct pxl_cl_session *session)
{
    const struct pxl_executor cpu = pxl_cpu_executor(&choice->context->cpu);
    const struct pxl_executor device = pxl_cl_executor(session);
    struct codecs codecs = {0};
    const struct pxl_workload load = measure(choice, &codecs);
    const double copying =
        load.host_bytes / fmin(load.processors * CORE_BYTES_A_SECOND, MOST_HOST_BYTES_A_SECOND);
    const double on_cpu =
        choice->observed ? choice->observed : cpu.estimate(cpu.state, &load) + copying;
    const double on_device = device.estimate(device.state, &load) + copying;
    /* In a single band, computing cannot hide behind the codecs. */
    const double hidden = choice->bands->count > 1 ? codecs.slowest : 0;
    const double coding = codecs.all / load.processors, left = 1 - choice->done;
    return (struct estimate){left * fmax(hidden, coding + on_cpu) + choice->context->cpu_handicap,
                             left * fmax(hidden, coding + on_device), left * on_cpu};
}

/* These and all that decide return whether the choice is the device. */

static bool use_cpu(struct pxl_choice *choice, const char *reason)
{
    struct pxl_cpu *cpu = &choice->context->cpu;
    choice->executor = pxl_cpu_executor(cpu);
    pxl_log(&choice->job->log, PIXCL_LOG_EXPLAIN, "device: cpu (%s, %d threads): %s",
            pxl_isa_name(cpu->isa), pxl_pool_threads(cpu->pool), reason);
    return false;
}

static bool use_device(struct pxl_choice *choice, const char *reason)
{
    struct pxl_cl_session *session = choice->context->accelerator.session;
    choice->executor = pxl_cl_executor(session);
    choice->expected = 0; /* once it has left the device, a job does not go back */
    pxl_log(&choice->job->log, PIXCL_LOG_EXPLAIN, "device: %s: %s", session->device.name, reason);
    return true;
}

static bool weigh(struct pxl_choice *choice, bool on_device, struct estimate estimate, double extra,
                  const char *extra_for)
{
    char reason[256];
    pxl_format(reason, sizeof reason,
               "an estimated %.1f ms on the CPU, against %.1f ms on a GPU and %.0f ms %s",
               1e3 * estimate.cpu, 1e3 * estimate.device, 1e3 * extra, extra_for);
    return on_device ? use_device(choice, reason) : use_cpu(choice, reason);
}

/* Sets the job's share of what a ready device would have saved, and returns all jobs' total. */
static double note_missed(struct pxl_choice *choice, struct estimate estimate)
{
    struct pxl_accelerator *accelerator = &choice->context->accelerator;
    const double gain = estimate.device < 0.9 * estimate.cpu ? estimate.cpu - estimate.device : 0;
    const int64_t share = (int64_t)(1e6 * gain / PXL_MAX(accelerator->jobs, 1));
    const int64_t more = share - choice->missed_micros;
    choice->missed_micros = share;
    return 1e-6 * (double)(atomic_fetch_add(&accelerator->missed_micros, more) + more);
}

/* Whether to pay `price` now. One job may not earn it back, but many do: as with renting or buying,
 * pay once what was missed so far would have covered it. */
static bool worth_paying(struct pxl_choice *choice, struct estimate estimate, double price)
{
    if (note_missed(choice, estimate) < price || choice->missed_micros == 0)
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
    if (is_drawn_to_device(choice->bands))
        return use_device(choice, "an input or the result is kept there");

    const struct estimate estimate = estimate_for(choice, session);
    choice->expected = estimate.computing / (1 - choice->done);
    if (estimate.device > 0.9 * estimate.cpu)
        return weigh(choice, false, estimate, 0, "to start it");
    const double builds = BUILD_SECONDS * pxl_cl_missing_kernels(session, choice->job);
    /* A process that started the device will run again, and then finds the kernels in the cache. */
    const bool pays = builds == 0 || (just_started && builds < estimate.cpu) ||
                      worth_paying(choice, estimate, builds);
    return weigh(choice, pays, estimate, builds, "to build its kernels");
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
    const struct estimate estimate = estimate_for(choice, NULL);
    choice->expected = estimate.computing / (1 - choice->done);
    choice->awaits_device = state == PXL_STARTING && estimate.cpu < estimate.device + START_SECONDS;
    if (choice->awaits_device)
        return use_cpu(choice, "the GPU is still starting");
    if (state == PXL_COLD && !worth_paying(choice, estimate, START_SECONDS))
        return weigh(choice, false, estimate, START_SECONDS, "to start it");
    /* If another job is starting it, this one is heavy enough to wait, which speeds that up. */
    choice->starts_device = pxl_cl_gpu_may_exist();
    return choice->starts_device || use_cpu(choice, "this machine shows no GPU");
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

bool pxl_fall_back(struct pxl_choice *choice, const pixcl_error *cause)
{
    if (!is_automatic(choice) || !choice->executor.is_device)
        return false;
    if (cause->status == PIXCL_ERR_DEVICE)
        pxl_accelerator_warn(&choice->context->accelerator, &choice->job->log, cause);
    pxl_log(&choice->job->log, PIXCL_LOG_EXPLAIN, "going on with the CPU: %s", cause->message);
    choice->executor = pxl_cpu_executor(&choice->context->cpu);
    return true;
}

struct pxl_choice pxl_choice_begin(pixcl_context *context, const struct pxl_job *job)
{
    context->accelerator.jobs++;
    return (struct pxl_choice){.context = context, .job = job};
}

/* Once the CPU has done a job, it is known what a ready device would have saved on it. */
void pxl_choice_end(struct pxl_choice *choice, bool succeeded)
{
    if (succeeded && choice->expected && choice->computed) {
        choice->observed = choice->computed;
        choice->done = 0;
        note_missed(choice, estimate_for(choice, NULL));
    }
    choice->context->accelerator.jobs--;
}
