#include "engine/bands.h"

#include <math.h>

#include "graph/region.h"
#include "opencl/session.h"

/* A band's pixels for each thread: few when codecs wait on it, so that both stay busy, and
 * fewer still if most are only looked at, which is quick while they are in the cache. */
enum { BAND_PIXELS = 1 << 23, STREAMED_BAND_PIXELS = 1 << 18, NARROWED_BAND_PIXELS = 1 << 15 };

/* Each decoder holds a few bands, so a deeper stack of files gets thinner ones. */
enum { FILES_WITH_FULL_BANDS = 8 };

/* Enough to hide a transfer's latency, and few enough that transfers overlap. */
enum { TRANSFERRED_BAND_PIXELS = 1 << 22 };

/* On a device, where a job reports its progress and is cancelled only between bands. */
#define LONGEST_BAND_SECONDS 0.1

/* A job of this many pixels shows how fast a new device is before it has gone far. */
enum { TRIAL_PIXELS = 1 << 20, TRIAL_BANDS = 16 };

/* How much more work than one whole band the bands may do between them, on their halos. */
#define MOST_OVERHEAD 1.12
#define MOST_NARROWED_OVERHEAD 1.35

bool pxl_bands_init(struct pxl_bands *bands, const struct pxl_plan *plan, struct pxl_sink *sink,
                    struct pxl_arena *arena)
{
    *bands = (struct pxl_bands){plan, sink, PXL_NEW(arena, struct pxl_rect, plan->buffer_count),
                                PXL_NEW(arena, struct pxl_pixels, plan->buffer_count)};
    return bands->regions && bands->coded_on_device;
}

const struct pxl_pixels *pxl_end_pixels(const struct pxl_bands *bands, int buffer)
{
    const struct pxl_source *source = bands->plan->buffers[buffer].source;
    return source ? &source->pixels : &bands->sink->pixels;
}

struct pxl_coding pxl_end_coding(const struct pxl_bands *bands, int buffer)
{
    const struct pxl_source *source = bands->plan->buffers[buffer].source;
    return source ? source->coding : bands->sink->coding;
}

bool pxl_bands_have_codec(const struct pxl_bands *bands)
{
    bool has_codec = false;
    for (int i = bands->plan->pass_count - 1; i < bands->plan->buffer_count; i++)
        has_codec |= pxl_end_coding(bands, i).speed && !bands->coded_on_device[i].device;
    return has_codec;
}

struct pxl_rect pxl_band_area(const struct pxl_bands *bands, int index)
{
    struct pxl_rect rect = bands->plan->goal.area;
    rect.y0 += index * bands->rows;
    rect.y1 = PXL_MIN(rect.y1, rect.y0 + bands->rows);
    return rect;
}

static double work_of(const struct pxl_bands *bands, struct pxl_rect area)
{
    pxl_plan_regions(bands->plan, area, bands->regions);
    return pxl_plan_work(bands->plan, bands->regions);
}

/* Returns the work of them all. */
static double set_rows(struct pxl_bands *bands, int rows)
{
    const int height = pxl_rect_height(bands->plan->goal.area);
    bands->rows = PXL_MIN(rows, height);
    bands->count = pxl_ceil_div(height, bands->rows);
    /* A sample of the bands is enough to judge the rest. */
    const int step = pxl_ceil_div(bands->count, 32);
    double work = 0, sampled_rows = 0;
    for (int i = step / 2; i < bands->count; i += step) {
        work += work_of(bands, pxl_band_area(bands, i));
        sampled_rows += pxl_rect_height(pxl_band_area(bands, i));
    }
    return work * height / sampled_rows;
}

static double pixels_for_device(const struct pxl_bands *bands)
{
    const struct pxl_plan *plan = bands->plan;
    bool transfers = plan->goal.layout.channels && !bands->sink->stays_on_device &&
                     !bands->coded_on_device[plan->pass_count - 1].device;
    for (int i = plan->pass_count; i < plan->buffer_count; i++)
        transfers |= !plan->buffers[i].source->pixels.device && !bands->coded_on_device[i].device;
    return transfers ? TRANSFERRED_BAND_PIXELS : INT32_MAX;
}

/* Once the regions are the whole job's. */
static int64_t pixels_to_divide(const struct pxl_bands *bands)
{
    int64_t largest = 1, decoded = 0;
    for (int i = 0; i < bands->plan->buffer_count; i++) {
        const int64_t pixels = pxl_rect_area(bands->regions[i]);
        largest = PXL_MAX(largest, pixels);
        if (i >= bands->plan->pass_count && pxl_end_coding(bands, i).speed)
            decoded += pixels;
    }
    return PXL_MAX(largest, decoded / FILES_WITH_FULL_BANDS);
}

void pxl_bands_cut(struct pxl_bands *bands, const pixcl_context *context, bool for_device)
{
    bands->are_for_cpu = !for_device;
    if (context->band_rows) {
        set_rows(bands, context->band_rows);
        return;
    }
    const bool narrowed = bands->sink->narrow != NULL;
    const double each = narrowed                      ? NARROWED_BAND_PIXELS
                        : pxl_bands_have_codec(bands) ? STREAMED_BAND_PIXELS
                                                      : BAND_PIXELS;
    const double pixels = for_device ? pixels_for_device(bands) : each * pxl_context_share(context);
    const struct pxl_rect area = bands->plan->goal.area;
    const double most = work_of(bands, area) * (narrowed ? MOST_NARROWED_OVERHEAD : MOST_OVERHEAD);
    const int64_t largest = pixels_to_divide(bands);
    double share = fmin(pixels / (double)largest, 1);
    if (for_device && context->accelerator.state == PXL_READY)
        share = fmin(share, LONGEST_BAND_SECONDS *
                                pxl_cl_speed(&context->accelerator.session->device) / most);
    if (for_device && context->options.device.kind == PXL_DEVICE_AUTO && largest >= TRIAL_PIXELS &&
        !pxl_pace_is_timed(&context->accelerator.pace))
        share = fmin(share, 1.0 / TRIAL_BANDS);
    int rows = pxl_round_up((int)ceil(share * pxl_rect_height(area)), 16);
    while (set_rows(bands, rows) > most && bands->count > 1)
        rows = pxl_round_up(rows + rows / 2, 16);
}
