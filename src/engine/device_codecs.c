#include "engine/device_codecs.h"

#include "engine/pipe.h"
#include "graph/region.h"
#include "opencl/opencl.h"

/* The host can hold such a picture whole, and soon decodes it. */
enum { SMALL_PIXELS = 1 << 22 };

static bool streams_from_host(const struct pxl_bands *bands, int source)
{
    return pxl_end_coding(bands, source).speed &&
           pxl_rect_area(pxl_end_pixels(bands, source)->rect) > SMALL_PIXELS;
}

bool pxl_device_may_code(const struct pxl_bands *bands, int buffer)
{
    /* Each source is held until the job ends, so a stack of many is left to stream. */
    enum { MOST_SOURCES = 4 };
    return pxl_end_coding(bands, buffer).device_seconds > 0 &&
           buffer < bands->plan->pass_count + MOST_SOURCES;
}

/* Between them, all of a device's jobs hold no more than half its budget. */
static bool reserve(struct pxl_bands *bands, struct pxl_cl_session *session, int buffer)
{
    const int64_t size = pxl_rect_area(bands->regions[buffer]) *
                         (int64_t)pxl_pixel_size(bands->plan->buffers[buffer].layout);
    const bool fits = atomic_fetch_add(&session->coded_bytes, size) + size <= session->budget / 2;
    if (fits)
        bands->coded_bytes += size;
    else
        session->coded_bytes -= size;
    return fits && size;
}

bool pxl_codecs_suit_device(const struct pxl_bands *bands)
{
    bool any = bands->sink->coding.device_seconds > 0;
    for (int i = bands->plan->pass_count; i < bands->plan->buffer_count; i++) {
        if (pxl_device_may_code(bands, i))
            any = true;
        else if (streams_from_host(bands, i))
            return false;
    }
    return any && !bands->sink->narrow;
}

pixcl_status pxl_device_codecs_start(struct pxl_bands *bands, struct pxl_run *run,
                                     struct pxl_port_request request, pixcl_error *err)
{
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    const struct pxl_plan *plan = bands->plan;
    struct pxl_writer *writer = bands->sink->writer;
    bool encodes = bands->sink->coding.device_seconds > 0;
    pxl_plan_regions(plan, plan->goal.area, bands->regions);
    for (int i = plan->pass_count; i < plan->buffer_count; i++) {
        struct pxl_source *source = plan->buffers[i].source;
        struct pxl_pixels *pixels = &bands->coded_on_device[i];
        request.wanted = bands->regions[i];
        if (pxl_device_may_code(bands, i) && reserve(bands, session, i))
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
    return encodes && reserve(bands, session, plan->pass_count - 1)
               ? run->allocate(run, result, err)
               : PIXCL_OK;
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

void pxl_device_codecs_close(struct pxl_bands *bands, struct pxl_cl_session *session)
{
    if (bands->coded_bytes)
        session->coded_bytes -= bands->coded_bytes;
    bands->coded_bytes = 0;
    for (int i = 0; bands->coded_on_device && i < bands->plan->buffer_count; i++)
        pxl_pixels_leave_device(&bands->coded_on_device[i]);
}
