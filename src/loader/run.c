#include "loader/run.h"

#include "base/cancel.h"
#include "engine/choose.h"
#include "loader/device.h"
#include "loader/host.h"
#include "loader/steps.h"

/* What a common photograph takes a core, alone and beside a device; and what a batch takes a
 * device. */
#define SECONDS_A_PICTURE 8e-4
#define ASSISTING_SECONDS_A_PICTURE 2e-4
#define DEVICE_SECONDS 2e-3

static bool wants_device(const struct pxl_load *load)
{
    const double rounds = (double)load->count / pxl_context_share(load->context);
    return load->tensor.memory != kDLCPU ||
           pxl_is_worth_a_device(load->context,
                                 rounds * (SECONDS_A_PICTURE - ASSISTING_SECONDS_A_PICTURE) -
                                     DEVICE_SECONDS);
}

static bool is_trusted(const struct pxl_accelerator *accelerator)
{
    return !accelerator->session->lost && !accelerator->session->exhausted &&
           !*accelerator->verdict.faults[PXL_PRIMITIVE_POINT] &&
           !*accelerator->verdict.faults[PXL_PRIMITIVE_CODEC];
}

static pixcl_status try_device(const struct pxl_load *load, bool *is_done, pixcl_error *err)
{
    struct pxl_accelerator *accelerator = &load->context->accelerator;
    const bool is_automatic = load->context->options.device.kind == PXL_DEVICE_AUTO;
    struct pxl_cl_session *session;
    TRY(pxl_start_session(load->context, false, &session, err));
    if (!session || (is_automatic && !is_trusted(accelerator)))
        return PIXCL_OK;
    pixcl_error error = {0};
    error.status = pxl_load_on_device(load, session, is_done, &error);
    if (error.status != PIXCL_ERR_DEVICE && error.status != PIXCL_ERR_LIMIT)
        return pxl_error_copy(err, &error);

    /* A shortage may pass, as when a framework has taken most of the memory for a while. */
    *is_done = false;
    if (error.status == PIXCL_ERR_DEVICE)
        session->lost = true;
    error.status = PIXCL_ERR_DEVICE;
    pxl_error_prefix(&error, "%s", session->device.name);
    if (!is_automatic)
        return pxl_error_copy(err, &error);
    if (session->lost)
        pxl_accelerator_warn(accelerator, &load->log, &error);
    pxl_log(&load->log, PIXCL_LOG_EXPLAIN, "going on with the CPU: %s", error.message);
    return PIXCL_OK;
}

static pixcl_status run(const struct pxl_load *load, pixcl_error *err)
{
    TRY(pxl_load_check_steps(load, err));
    bool is_done = false;
    if (wants_device(load))
        TRY(try_device(load, &is_done, err));
    if (!is_done) {
        pxl_log(&load->log, PIXCL_LOG_EXPLAIN, "%d pictures are decoded on the CPU", load->count);
        TRY(pxl_load_on_host(load, err));
    }
    TRY(pxl_check_cancelled(err));
    /* These are no picture's own fault, and would make zeros of good ones. */
    for (const pixcl_item *item = load->items; item < load->items + load->count; item++)
        if (item->error.status == PIXCL_ERR_MEMORY || item->error.status == PIXCL_ERR_DEVICE ||
            item->error.status == PIXCL_ERR_CANCELLED)
            return pxl_error_copy(err, &item->error);
    return PIXCL_OK;
}

pixcl_status pxl_load_run(struct pxl_load load, const pixcl_arg *options, size_t option_count,
                          DLManagedTensor *tensor, pixcl_error *err)
{
    TRY(pxl_tensor_describe(load.context, tensor, &load.tensor, err));
    struct pxl_builder b = pxl_context_builder(load.context);
    load.log = b.log;
    pxl_load_bind(&b, &load, options, option_count);
    for (int i = 0; i < load.count; i++) {
        load.items[i].width = load.items[i].height = 0;
        memset(load.items[i].crop, 0, sizeof load.items[i].crop);
    }
    if (!pxl_failed(&b))
        run(&load, &b.error);
    return pxl_builder_finish(&b, err);
}
