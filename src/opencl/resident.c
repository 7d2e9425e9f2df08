#include "opencl/resident.h"

#include <stdlib.h>

bool pxl_cl_can_keep(const struct pxl_cl_session *session, struct pxl_layout layout,
                     struct pxl_rect rect)
{
    const uint64_t pixels = (uint64_t)pxl_rect_area(rect);
    const uint64_t room = PXL_MIN(session->device.largest_buffer, (uint64_t)session->budget);
    return pixels <= UINT32_MAX && pixels * pxl_pixel_size(layout) <= room;
}

static void destroy(struct pxl_source *source)
{
    struct pxl_resident *resident = source->resident;
    pxl_cl_return_resident(resident->session, resident->buffer);
    pxl_cl_session_release(resident->session);
    free(source->pixels.data);
    free(resident);
}

pixcl_status pxl_cl_keep(struct pxl_cl_session *session, struct pxl_layout layout,
                         struct pxl_rect rect, struct pxl_source **out, pixcl_error *err)
{
    struct pxl_resident *resident = malloc(sizeof *resident);
    if (!resident)
        return pxl_out_of_memory(err);
    *resident = (struct pxl_resident){
        .source = {.references = 1,
                   .destroy = destroy,
                   .pixels = {.layout = layout, .rect = rect},
                   .resident = resident},
        .session = pxl_cl_session_retain(session),
    };
    const pixcl_status status = pxl_cl_take_resident(
        session, (size_t)pxl_rect_area(rect) * pxl_pixel_size(layout), &resident->buffer, err);
    if (status == PIXCL_OK)
        *out = &resident->source;
    else
        destroy(&resident->source);
    return status;
}

pixcl_status pxl_cl_back_up(struct pxl_resident *resident, struct pxl_pool *pool, pixcl_error *err)
{
    struct pxl_pixels *pixels = &resident->source.pixels;
    const struct pxl_pixels copy = pxl_pixels_alloc(pixels->layout, pixels->rect, 0);
    if (!copy.data)
        return pxl_out_of_memory(err);
    struct pxl_cl_lane *lane = pxl_cl_take_lane(resident->session, true);
    pixcl_status status = pxl_cl_lane_begin(lane, pool, err);
    if (status == PIXCL_OK)
        status = pxl_cl_download(lane, &copy, resident->buffer.memory, copy.rect, NULL, err);
    if (status == PIXCL_OK)
        status = pxl_cl_lane_wait(lane, err);
    pxl_cl_return_lane(lane);
    if (status == PIXCL_OK)
        *pixels = copy;
    else
        free(copy.data);
    return status;
}
