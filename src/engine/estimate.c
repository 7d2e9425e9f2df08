/* The cost model: how long a job would take on the CPU, and on a device that is ready. */
#include <math.h>

#include "engine/job.h"
#include "graph/region.h"
#include "opencl/devices.h"

/* Operations a second on one core, by instruction set. The baseline of x86-64 has no fma. */
#ifdef __x86_64__
static const double core_speeds[PXL_ISA_COUNT] = {3e8, 1.8e10, 2.1e10};
#else
static const double core_speeds[PXL_ISA_COUNT] = {7e9};
#endif

#define SHARE_OF_ANOTHER_THREAD 0.7 /* it may be half a core, and memory is shared */
#define CORE_BYTES_A_SECOND 6e9
#define MOST_HOST_BYTES_A_SECOND 4e10
#define BUS_BYTES_A_SECOND 2e10
#define CODEC_BYTES_A_SECOND 6e8 /* a JPEG's, which most others are below */
#define SECONDS_A_LAUNCH 6e-5
#define UNKNOWN_DEVICE_SPEED 2e12
#define DEVICE_OPERATIONS_A_BYTE 8

struct traffic {
    double host, inner; /* bytes of sources and target in host memory, and of the rest */
    double slowest_codec, all_codecs;
};

static void add_codec(struct traffic *traffic, struct pxl_rect rect, struct pxl_layout layout)
{
    const double seconds =
        (double)pxl_rect_area(rect) * (double)pxl_pixel_size(layout) / CODEC_BYTES_A_SECOND;
    traffic->slowest_codec = fmax(traffic->slowest_codec, seconds);
    traffic->all_codecs += seconds;
}

static struct traffic measure_traffic(const struct pxl_job *job)
{
    const struct pxl_plan *plan = &job->plan;
    struct traffic traffic = {0};
    for (int i = 0; i < plan->buffer_count; i++) {
        const struct pxl_buffer *buffer = &plan->buffers[i];
        const double bytes =
            (double)pxl_rect_area(job->regions[i]) * (double)pxl_pixel_size(buffer->layout);
        if (i < plan->pass_count - 1)
            traffic.inner += 2 * bytes;
        else
            traffic.host += bytes;
        if (buffer->source && pxl_job_is_streamed(job, i))
            add_codec(&traffic, buffer->source->pixels.rect, buffer->layout);
    }
    if (job->target.writer)
        add_codec(&traffic, plan->goal.area, plan->goal.layout);
    return traffic;
}

struct pxl_estimate pxl_job_estimate(struct pxl_job *job, const struct pxl_cl_device *device)
{
    const pixcl_context *context = job->context;
    pxl_plan_regions(&job->plan, job->plan.goal.area, job->regions);
    const double work = pxl_plan_work(&job->plan, job->regions);
    const struct traffic traffic = measure_traffic(job);

    /* Jobs that run side by side share the cores, and none of them then waits for a codec alone. */
    const double all_cores =
        1 + SHARE_OF_ANOTHER_THREAD * (pxl_pool_threads(context->cpu.pool) - 1);
    const double cores = fmax(all_cores / PXL_MAX(context->accelerator.jobs, 1), 1);
    const double copying =
        traffic.host / fmin(cores * CORE_BYTES_A_SECOND, MOST_HOST_BYTES_A_SECOND);
    const double codecs = traffic.all_codecs / cores;

    const struct pxl_pace *pace = &job->pace;
    const double on_cpu =
        pace->observed ? pace->observed : work / (core_speeds[context->cpu.isa] * cores) + copying;
    const double speed = device ? pxl_cl_speed(device) : UNKNOWN_DEVICE_SPEED;
    const double on_device =
        fmax(work, DEVICE_OPERATIONS_A_BYTE * (traffic.host + traffic.inner)) / speed + copying +
        traffic.host / BUS_BYTES_A_SECOND + (job->plan.pass_count + 2) * SECONDS_A_LAUNCH;
    /* In a single band, computing cannot hide behind the codecs. */
    const double hidden = job->band_count > 1 ? traffic.slowest_codec : 0, left = 1 - pace->done;
    return (struct pxl_estimate){left * fmax(hidden, codecs + on_cpu),
                                 left * fmax(hidden, codecs + on_device), left * on_cpu};
}
