#include "engine/estimate.h"

#include <math.h>

#include "engine/device_codecs.h"
#include "graph/region.h"
#include "opencl/opencl.h"

#define SHARE_OF_ANOTHER_THREAD 0.7 /* it may be half a core, and memory is shared */
#define CORE_BYTES_A_SECOND 6e9
#define MOST_HOST_BYTES_A_SECOND 4e10

/* What a job's codecs take on one executor, in seconds. */
struct codecs {
    double slowest,
        all; /* on one of the host's cores; the first is of those that can use no more */
    double on_device;
    double spared_bytes; /* of pixels that then need not cross the bus */
};

static double bytes_of(struct pxl_rect rect, struct pxl_layout layout)
{
    return (double)pxl_rect_area(rect) * (double)pxl_pixel_size(layout);
}

/* Once the bands' regions are the whole job's. */
static struct codecs measure_codecs(const struct pxl_bands *bands, bool on_device)
{
    struct codecs codecs = {0};
    for (int i = bands->plan->pass_count - 1; i < bands->plan->buffer_count; i++) {
        const struct pxl_coding coding = pxl_end_coding(bands, i);
        const struct pxl_pixels *pixels = pxl_end_pixels(bands, i);
        if (on_device && pxl_device_may_code(bands, i)) {
            codecs.on_device += coding.device_seconds;
            codecs.spared_bytes += bytes_of(bands->regions[i], pixels->layout);
        } else if (coding.speed) {
            const double seconds =
                coding.seconds + bytes_of(pixels->rect, pixels->layout) / coding.speed;
            codecs.slowest = fmax(codecs.slowest, coding.is_parallel ? 0 : seconds);
            codecs.all += seconds;
        }
    }
    return codecs;
}

static struct pxl_workload measure(const struct pxl_choice *choice)
{
    const struct pxl_plan *plan = choice->job->plan;
    struct pxl_rect *regions = choice->bands->regions;
    pxl_plan_regions(plan, plan->goal.area, regions);
    /* Jobs that run side by side share the cores, and none of them then waits for a codec alone. */
    const double cores = 1 + SHARE_OF_ANOTHER_THREAD * (pxl_pool_threads(choice->job->pool) - 1);
    struct pxl_workload load = {plan->pass_count, pxl_plan_work(plan, regions),
                                .processors =
                                    fmax(cores / PXL_MAX(choice->context->accelerator.jobs, 1), 1),
                                choice->context->accelerator.pace.speed, pxl_cpu_is_direct(plan)};
    for (int i = 0; i < plan->buffer_count; i++) {
        const double bytes = bytes_of(regions[i], plan->buffers[i].layout);
        if (i < plan->pass_count - 1)
            load.inner_bytes += 2 * bytes;
        else
            load.host_bytes += bytes;
    }
    return load;
}

static double copying(const struct pxl_workload *load)
{
    return load->host_bytes /
           fmin(load->processors * CORE_BYTES_A_SECOND, MOST_HOST_BYTES_A_SECOND);
}

static double with_codecs(const struct pxl_choice *choice, const struct pxl_workload *load,
                          struct codecs codecs, double computing)
{
    /* In a single band, computing cannot hide behind the codecs. */
    const double hidden = choice->bands->count > 1 ? codecs.slowest : 0;
    return fmax(hidden, codecs.all / load->processors + computing);
}

bool pxl_may_use_device_codecs(const struct pxl_choice *choice)
{
    const struct pxl_accelerator *accelerator = &choice->context->accelerator;
    return (accelerator->state != PXL_READY ||
            !*accelerator->verdict.faults[PXL_PRIMITIVE_CODEC]) &&
           pxl_codecs_suit_device(choice->bands);
}

static struct pxl_workload spare_the_bus(struct pxl_workload load, struct codecs codecs)
{
    load.host_bytes -= codecs.spared_bytes;
    load.inner_bytes += 2 * codecs.spared_bytes;
    return load;
}

static double device_seconds(const struct pxl_workload *load)
{
    const struct pxl_executor device = pxl_cl_executor(NULL);
    return device.estimate(device.state, load);
}

static double estimate_on_device(const struct pxl_choice *choice, struct pxl_workload load)
{
    const struct pxl_accelerator *accelerator = &choice->context->accelerator;
    const struct codecs codecs =
        measure_codecs(choice->bands, choice->done == 0 && pxl_may_use_device_codecs(choice));
    load = spare_the_bus(load, codecs);
    /* Jobs take turns at its queues. So once it is busy, those that gain least from it go to the
     * cores. */
    const double turns = fmax((double)(accelerator->jobs_on_device + 1) / PXL_CL_QUEUES, 1);
    const double seconds =
        device_seconds(&load) + codecs.on_device * pxl_pace_weakness(&accelerator->pace);
    return with_codecs(choice, &load, codecs,
                       accelerator->pace.lag * (turns * seconds + copying(&load)));
}

struct pxl_estimate pxl_estimate_job(const struct pxl_choice *choice)
{
    const struct pxl_executor cpu = pxl_cpu_executor(&choice->context->cpu);
    const struct pxl_workload load = measure(choice);
    const double computing =
        choice->observed ? choice->observed : cpu.estimate(cpu.state, &load) + copying(&load);
    const double on_cpu =
        with_codecs(choice, &load, measure_codecs(choice->bands, false), computing);
    const double left = 1 - choice->done;
    return (struct pxl_estimate){left * on_cpu + choice->context->cpu_handicap,
                                 left * estimate_on_device(choice, load), left * computing};
}

double pxl_estimate_band(const struct pxl_choice *choice)
{
    struct pxl_workload band = measure(choice);
    band = spare_the_bus(band, measure_codecs(choice->bands, pxl_may_use_device_codecs(choice)));
    band.operations /= choice->bands->count;
    band.host_bytes /= choice->bands->count;
    band.inner_bytes /= choice->bands->count;
    return device_seconds(&band) + copying(&band);
}
