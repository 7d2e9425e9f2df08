#include "engine/device_codecs.h"

#include "engine/pipe.h"
#include "graph/region.h"

/* The host can hold such a picture whole, and soon decodes it. */
enum { SMALL_PIXELS = 1 << 22 };

static bool streams_from_host(const struct pxl_bands *bands, int source)
{
    return pxl_end_coding(bands, source).speed &&
           pxl_rect_area(pxl_end_pixels(bands, source)->rect) > SMALL_PIXELS;
}

bool pxl_codecs_suit_device(const struct pxl_bands *bands)
{
    bool any = bands->sink->coding.device_seconds > 0;
    for (int i = bands->plan->pass_count; i < bands->plan->buffer_count; i++) {
        if (pxl_end_coding(bands, i).device_seconds > 0)
            any = true;
        else if (streams_from_host(bands, i))
            return false;
    }
    return any && !bands->sink->narrow;
}

pixcl_status pxl_device_codecs_start(struct pxl_bands *bands, struct pxl_run *run,
                                     struct pxl_port_request request, pixcl_error *err)
{
    /* Each is held until the job ends, so a stack of many is left to stream. */
    enum { MOST_SOURCES = 4 };
    const struct pxl_plan *plan = bands->plan;
    struct pxl_writer *writer = bands->sink->writer;
    bool encodes = bands->sink->coding.device_seconds > 0;
    pxl_plan_regions(plan, plan->goal.area, bands->regions);
    for (int i = plan->pass_count, held = 0; i < plan->buffer_count; i++) {
        struct pxl_source *source = plan->buffers[i].source;
        struct pxl_pixels *pixels = &bands->coded_on_device[i];
        request.wanted = bands->regions[i];
        if (source->coding.device_seconds > 0 && !pxl_rect_empty(request.wanted) &&
            held++ < MOST_SOURCES)
            TRY(source->decode_on(source, run, &request, pixels, err));
        if (pixels->device)
            pxl_log(request.log, PIXCL_LOG_EXPLAIN, "input %d is decoded on the device",
                    i - plan->pass_count + 1);
        encodes &= pixels->device || !streams_from_host(bands, i);
    }
    if (encodes)
        TRY(writer->fits_device(writer, run, &encodes, err));
    struct pxl_pixels *result = &bands->coded_on_device[plan->pass_count - 1];
    *result = (struct pxl_pixels){.layout = plan->goal.layout, .rect = plan->goal.area};
    return encodes ? run->allocate(run, result, err) : PIXCL_OK;
}

pixcl_status pxl_device_codecs_finish(const struct pxl_bands *bands, struct pxl_run *run,
                                      pixcl_error *err)
{
    const struct pxl_pixels *result = &bands->coded_on_device[bands->plan->pass_count - 1];
    if (!result->device)
        return PIXCL_OK;
    TRY(bands->sink->writer->write_from_device(bands->sink->writer, run, result, err));
    pxl_log(&run->job->log, PIXCL_LOG_EXPLAIN, "the output is encoded on the device");
    return PIXCL_OK;
}

void pxl_device_codecs_close(struct pxl_bands *bands)
{
    for (int i = 0; bands->coded_on_device && i < bands->plan->buffer_count; i++)
        pxl_pixels_leave_device(&bands->coded_on_device[i]);
}
