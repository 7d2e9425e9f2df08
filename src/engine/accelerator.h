/* A context's OpenCL device: finding it, starting it once, and knowing how far to trust it. */
#ifndef PXL_ENGINE_ACCELERATOR_H
#define PXL_ENGINE_ACCELERATOR_H

#include <pthread.h>

#include "base/log.h"
#include "engine/pace.h"
#include "graph/plan.h"

struct pxl_cl_device;
struct pxl_cl_session;

struct pxl_device_choice {
    enum pxl_device_kind {
        PXL_DEVICE_AUTO,
        PXL_DEVICE_CPU,
        PXL_DEVICE_GPU,
        PXL_DEVICE_OPENCL
    } kind;
    int index; /* among the OpenCL devices, or -1 for the best */
};

/* What a device's known answers showed. It is stored in the cache as it is. */
struct pxl_verdict {
    char faults[PXL_PRIMITIVE_COUNT][200]; /* empty for a primitive that was right */
};

/* Checks a device. The self-test lies above the engine, so it is handed in. */
typedef pixcl_status pxl_device_check_fn(struct pxl_cl_session *session,
                                         struct pxl_verdict *verdict, pixcl_error *err);

/* A context's options. */
struct pxl_context_options {
    struct pxl_device_choice device;
    int threads;
    int64_t device_memory; /* 0 to go by the device's size */
    int64_t max_pixels;
    pxl_device_check_fn *check_device;
};

struct pxl_accelerator {
    _Atomic enum { PXL_COLD, PXL_STARTING, PXL_READY, PXL_ABSENT } state;
    pthread_mutex_t lock; /* held while it starts; the next three are set by then */
    struct pxl_cl_session *session;
    struct pxl_verdict verdict;
    pixcl_error absence;
    bool is_weighed; /* under the lock */

    struct pxl_pace pace;
    atomic_bool warned;
    atomic_int jobs; /* running now, on either device */
    atomic_int jobs_on_device;
    atomic_int rounds_to_come;     /* of jobs like those, if whoever runs them has said */
    _Atomic int64_t missed_micros; /* what a ready device would have saved so far */
};

/* The device that a choice means, among those listed. */
pixcl_status pxl_pick_device(struct pxl_device_choice choice, struct pxl_cl_device *device,
                             pixcl_error *err);

/* Under `auto`, finds how fast the device says that it is. That loads its driver, but is far
 * quicker than starting and checking it. */
void pxl_accelerator_weigh(struct pxl_accelerator *accelerator);

/* Starts the device, or waits for the thread that does. */
pixcl_status pxl_accelerator_start(struct pxl_accelerator *accelerator,
                                   const struct pxl_context_options *options,
                                   const struct pxl_log *log, pixcl_error *err);

/* Makes a context use a device that is already open. */
void pxl_accelerator_adopt(struct pxl_accelerator *accelerator, struct pxl_cl_session *session);

/* Warns, the first time only, that the device is given up. */
void pxl_accelerator_warn(struct pxl_accelerator *accelerator, const struct pxl_log *log,
                          const pixcl_error *cause);

/* Notes that a check failed, unless the primitive already has a fault. */
void pxl_verdict_add(struct pxl_verdict *verdict, enum pxl_primitive_kind primitive,
                     const char *check, const char *fault);

/* A device's stored verdict. Returns false if it has none. */
bool pxl_verdict_read(const struct pxl_cl_device *device, struct pxl_verdict *verdict);
void pxl_verdict_write(const struct pxl_cl_device *device, const struct pxl_verdict *verdict);

#endif
