#include "engine/accelerator.h"

#include <stdlib.h>

#include "base/cancel.h"
#include "opencl/cache.h"
#include "opencl/opencl.h"

void pxl_verdict_add(struct pxl_verdict *verdict, enum pxl_primitive_kind primitive,
                     const char *check, const char *fault)
{
    if (!*verdict->faults[primitive])
        pxl_format(verdict->faults[primitive], sizeof *verdict->faults,
                   "the device failed its '%s' check: %s", check, fault);
}

static struct pxl_cache_key verdict_key(const struct pxl_cl_device *device)
{
    /* The short check that would replace it might miss what the self-test has found. */
    struct pxl_cache_key key = pxl_cache_key(device, "", "verdict");
    key.lasting = true;
    return key;
}

bool pxl_verdict_read(const struct pxl_cl_device *device, struct pxl_verdict *verdict)
{
    size_t size = 0;
    void *stored = pxl_cache_read(verdict_key(device), &size);
    if (stored && size == sizeof *verdict)
        memcpy(verdict, stored, size);
    free(stored);
    return size == sizeof *verdict;
}

void pxl_verdict_write(const struct pxl_cl_device *device, const struct pxl_verdict *verdict)
{
    pxl_cache_write(verdict_key(device), verdict, sizeof *verdict);
}

/* Under `auto` a job's device depends on timing, so its bytes must not depend on the device. */
static const char *objection(struct pxl_device_choice choice, const struct pxl_cl_device *device)
{
    return device->unusable || choice.kind != PXL_DEVICE_AUTO ? device->unusable : device->inexact;
}

static pixcl_status pick_from(struct pxl_device_choice choice, const struct pxl_cl_device *devices,
                              int count, struct pxl_cl_device *device, pixcl_error *err)
{
    if (choice.index >= count)
        return pxl_fail(err, PIXCL_ERR_DEVICE,
                        "there is no device opencl:%d; 'pixcl devices' lists %d", choice.index,
                        count);
    const struct pxl_cl_device *refused = NULL;
    for (int i = 0; i < count; i++) {
        const bool wanted = choice.index >= 0
                                ? i == choice.index
                                : choice.kind == PXL_DEVICE_OPENCL || pxl_cl_is_gpu(&devices[i]);
        if (wanted && !objection(choice, &devices[i])) {
            *device = devices[i];
            return PIXCL_OK;
        }
        refused = wanted && !refused ? &devices[i] : refused;
    }
    if (refused)
        return pxl_fail(err, PIXCL_ERR_DEVICE, "%s cannot be used: %s", refused->name,
                        objection(choice, refused));
    return pxl_fail(err, PIXCL_ERR_DEVICE,
                    "there is no GPU among the OpenCL devices; see 'pixcl devices'");
}

pixcl_status pxl_pick_device(struct pxl_device_choice choice, struct pxl_cl_device *device,
                             pixcl_error *err)
{
    struct pxl_cl_device *devices = malloc(PXL_CL_MOST_DEVICES * sizeof *devices);
    int count;
    pixcl_status status =
        devices ? pxl_cl_list_devices(devices, &count, err) : pxl_out_of_memory(err);
    if (status == PIXCL_OK)
        status = pick_from(choice, devices, count, device, err);
    free(devices);
    return status;
}

void pxl_accelerator_weigh(struct pxl_accelerator *accelerator)
{
    if (pxl_cl_claim(NULL) != PIXCL_OK)
        return;
    pthread_mutex_lock(&accelerator->lock);
    if (accelerator->state == PXL_COLD && !accelerator->is_weighed) {
        accelerator->state = PXL_STARTING; /* so that light jobs go on meanwhile */
        struct pxl_cl_device device;
        pixcl_error error = {0};
        if (pxl_pick_device((struct pxl_device_choice){PXL_DEVICE_AUTO, -1}, &device, &error) ==
            PIXCL_OK)
            pxl_pace_describe(&accelerator->pace, pxl_cl_speed(&device));
        if (error.status == PIXCL_ERR_DEVICE)
            accelerator->absence = error;
        accelerator->is_weighed = true;
        accelerator->state = error.status == PIXCL_ERR_DEVICE ? PXL_ABSENT : PXL_COLD;
    }
    pthread_mutex_unlock(&accelerator->lock);
}

void pxl_accelerator_warn(struct pxl_accelerator *accelerator, const struct pxl_log *log,
                          const pixcl_error *cause)
{
    if (!atomic_exchange(&accelerator->warned, true))
        pxl_log(log, PIXCL_LOG_WARNING, "%s; using the CPU from now on", cause->message);
}

static pixcl_status open_device(struct pxl_accelerator *accelerator,
                                const struct pxl_context_options *options,
                                const struct pxl_cl_device *device, pixcl_error *err)
{
    TRY(pxl_cl_session_open(device, options->device_memory, &accelerator->session, err));
    if (options->device.kind != PXL_DEVICE_AUTO || pxl_verdict_read(device, &accelerator->verdict))
        return PIXCL_OK;
    TRY(options->check_device(accelerator->session, &accelerator->verdict, err));
    pxl_verdict_write(device, &accelerator->verdict);
    return PIXCL_OK;
}

static void start(struct pxl_accelerator *accelerator, const struct pxl_context_options *options,
                  const struct pxl_log *log)
{
    pixcl_error *err = &accelerator->absence;
    const double began = pxl_now();
    accelerator->state = PXL_STARTING;

    struct pxl_cl_device device;
    pixcl_status status = pxl_pick_device(options->device, &device, err);
    const bool found = status == PIXCL_OK;
    if (found)
        status = open_device(accelerator, options, &device, err);
    err->status = status == PIXCL_ERR_LIMIT ? PIXCL_ERR_DEVICE : status;
    if (found && status != PIXCL_OK) {
        pxl_cl_session_release(accelerator->session);
        accelerator->session = NULL;
        pxl_error_prefix(err, "%s", device.name);
        if (options->device.kind == PXL_DEVICE_AUTO && status != PIXCL_ERR_MEMORY)
            pxl_accelerator_warn(accelerator, log, err);
    }
    accelerator->state = status == PIXCL_OK           ? PXL_READY
                         : status == PIXCL_ERR_MEMORY ? PXL_COLD
                                                      : PXL_ABSENT;
    pxl_log_time(log, pxl_now() - began, "start-up");
}

pixcl_status pxl_accelerator_start(struct pxl_accelerator *accelerator,
                                   const struct pxl_context_options *options,
                                   const struct pxl_log *log, pixcl_error *err)
{
    TRY(pxl_cl_claim(err));
    if (accelerator->state == PXL_READY)
        return PIXCL_OK;
    pthread_mutex_lock(&accelerator->lock);
    if (accelerator->state == PXL_COLD) {
        /* Other jobs share the outcome, so one that is cancelled must not spoil it. */
        const volatile int *flag = pxl_cancel_flag;
        pxl_cancel_flag = NULL;
        start(accelerator, options, log);
        pxl_cancel_flag = flag;
    }
    const pixcl_status status = pxl_error_copy(err, &accelerator->absence);
    pthread_mutex_unlock(&accelerator->lock);
    return status;
}

void pxl_accelerator_adopt(struct pxl_accelerator *accelerator, struct pxl_cl_session *session)
{
    accelerator->session = pxl_cl_session_retain(session);
    accelerator->state = PXL_READY;
}
