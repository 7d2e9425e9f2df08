#include "engine/sink.h"

static pixcl_status open_memory(struct pxl_sink *sink, const struct pxl_port_request *request,
                                struct pxl_port **port, pixcl_error *err)
{
    return pxl_open_held(&sink->pixels, request, port, err);
}

struct pxl_sink pxl_memory_sink(const struct pxl_pixels *pixels, int64_t *totals)
{
    return (struct pxl_sink){pixels ? *pixels : (struct pxl_pixels){0}, .open = open_memory,
                             .totals = totals};
}

/* The first executor decides where the pixels are. If the CPU follows a device, the device's copy
 * would lack the CPU's bands. */
static pixcl_status place_kept(struct pxl_port *port, struct pxl_run *run, pixcl_error *err)
{
    struct pxl_pixels *pixels = port->pixels;
    const struct pxl_sink *sink = (struct pxl_sink *)pixels;
    if (!run->allocate)
        pxl_pixels_leave_device(pixels);
    else if (!pxl_pixels_are_held(pixels))
        TRY(run->allocate(run, pixels, err));
    if (pixels->data || (pixels->device && sink->stays_on_device))
        return PIXCL_OK;
    struct pxl_device_memory *device = pixels->device;
    *pixels = pxl_pixels_alloc(pixels->layout, pixels->rect, 0);
    pixels->device = device;
    return pixels->data ? PIXCL_OK : pxl_out_of_memory(err);
}

static pixcl_status open_kept(struct pxl_sink *sink, const struct pxl_port_request *request,
                              struct pxl_port **port, pixcl_error *err)
{
    TRY(open_memory(sink, request, port, err));
    (*port)->attach = place_kept;
    return PIXCL_OK;
}

struct pxl_sink pxl_keeping_sink(bool with_host_copy)
{
    return (struct pxl_sink){
        .open = open_kept, .prefers_device = true, .stays_on_device = !with_host_copy};
}
