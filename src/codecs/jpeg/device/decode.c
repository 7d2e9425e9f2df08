/* One job's picture on a device. Those that wait for a queue share their launches, which take as
 * long for one as for several. */
#include <math.h>

#include "codecs/jpeg/device/batch.h"
#include "codecs/jpeg/frame.h"
#include "opencl/errand.h"
#include "opencl/opencl.h"
#include "opencl/pinned.h"

enum { MOST_TOGETHER = 32 };

struct request {
    struct pxl_cl_errand errand;
    struct pxl_run *run;
    struct pxl_jpeg_decoder_kernels kernels;
    struct pxl_jpeg_member member;
    struct pxl_cl_pinned pinned;
};

static pixcl_status decode_together(struct pxl_cl_queue *queue, struct pxl_cl_errand *errands,
                                    pixcl_error *err)
{
    const struct request *first = (struct request *)errands;
    struct pxl_jpeg_member *members[MOST_TOGETHER];
    struct pxl_jpeg_batch batch = {first->run->job, &first->kernels, members};
    for (; errands; errands = errands->next)
        members[batch.count++] = &((struct request *)errands)->member;
    TRY(pxl_cl_queue_begin(queue, batch.job, err));
    return pxl_jpeg_decode_batch(queue, &batch, err);
}

static pixcl_status run_request(struct request *request, const struct pxl_jpeg_device_scan *scan,
                                struct pxl_pixels *pixels, pixcl_error *err)
{
    struct pxl_run *run = request->run;
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    struct pxl_jpeg_upload *upload = &request->member.upload;
    struct pxl_jpeg_cutting cutting;
    const size_t size =
        pxl_jpeg_cut_upload(upload, &cutting, scan, pxl_pool_threads(run->job->pool));
    TRY(pxl_cl_take_pinned(session, size, &request->pinned, err));
    if (pxl_jpeg_fill_upload(upload, &cutting, request->pinned.bytes, run->job->pool)) {
        TRY(run->allocate(run, pixels, err));
        if (!pixels->device)
            return PIXCL_OK;
        request->member.pixels = pxl_cl_memory_of(pixels);
        TRY(pxl_cl_run_errand(session, &request->errand, err));
    }
    if (!request->member.is_decoded)
        pxl_log(&run->job->log, PIXCL_LOG_EXPLAIN, PXL_JPEG_DOUBTED);
    return PIXCL_OK;
}

pixcl_status pxl_jpeg_decode_on_device(struct pxl_run *run, const struct pxl_jpeg_device_scan *scan,
                                       struct pxl_pixels *pixels, pixcl_error *err)
{
    struct pxl_cl_session *session = pxl_cl_session_of(run);
    const uint64_t size = pxl_jpeg_most_unstuffed(
        &scan->tables->scan, pxl_input_size(scan->start.input) - scan->start.offset);
    const int64_t blocks =
        pxl_rect_area(pxl_jpeg_mcus_for(scan->frame, pixels->rect)) * scan->frame->blocks;
    struct request request = {
        .errand = {decode_together,
                   fmax(pxl_jpeg_weight(session, blocks, size), 1.0 / MOST_TOGETHER)},
        .run = run,
        .member = pxl_jpeg_member_of(scan, pixels->rect, 0),
    };
    bool usable = false;
    if (request.errand.weight <= 1)
        TRY(pxl_jpeg_build_decoder(session, &request.kernels, &usable, &run->job->log, err));
    const pixcl_status status = usable ? run_request(&request, scan, pixels, err) : PIXCL_OK;
    pxl_cl_return_pinned(session, request.pinned);
    if (status != PIXCL_OK || !request.member.is_decoded)
        pxl_pixels_leave_device(pixels);
    return status;
}
