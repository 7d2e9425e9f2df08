#include "engine/context.h"

#include <stdlib.h>

#include "base/system.h"
#include "opencl/opencl.h"

/* Guards every context's callbacks. It is held across fork(), so a child never finds it locked. */
static pthread_mutex_t callbacks_lock = PTHREAD_MUTEX_INITIALIZER;

void pxl_lock_callbacks(void)
{
    pthread_mutex_lock(&callbacks_lock);
}

void pxl_unlock_callbacks(void)
{
    pthread_mutex_unlock(&callbacks_lock);
}

static void guard_fork(void)
{
    pthread_atfork(pxl_lock_callbacks, pxl_unlock_callbacks, pxl_unlock_callbacks);
}

pixcl_status pxl_context_new(const struct pxl_context_options *options, pixcl_context **out,
                             pixcl_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_fork);

    pixcl_context *context = calloc(1, sizeof *context);
    if (!context)
        return pxl_out_of_memory(err);
    context->references = 1;
    context->options = *options;
    pthread_mutex_init(&context->accelerator.lock, NULL);
    context->accelerator.pace = (struct pxl_pace)PXL_PACE_UNKNOWN;
    pthread_mutex_init(&context->cuda.lock, NULL);
    context->cpu.isa = pxl_best_isa();
    context->cpu.pool = pxl_pool_new(options->threads ? options->threads : pxl_processor_count());
    if (!context->cpu.pool) {
        pxl_context_release(context);
        return pxl_out_of_memory(err);
    }
    *out = context;
    return PIXCL_OK;
}

pixcl_context *pxl_context_retain(pixcl_context *context)
{
    atomic_fetch_add(&context->references, 1);
    return context;
}

void pxl_context_release(pixcl_context *context)
{
    if (!context || atomic_fetch_sub(&context->references, 1) != 1)
        return;
    for (int i = 0; i < context->cuda.count; i++)
        pxl_cuda_free(&context->cuda.idle[i]);
    pxl_cl_session_release(context->accelerator.session);
    pxl_pool_free(context->cpu.pool);
    free(context);
}

struct pxl_callbacks pxl_context_callbacks(pixcl_context *context)
{
    pxl_lock_callbacks();
    const struct pxl_callbacks callbacks = context->callbacks;
    pxl_unlock_callbacks();
    return callbacks;
}

struct pxl_builder pxl_context_builder(pixcl_context *context)
{
    return (struct pxl_builder){.max_pixels = context->options.max_pixels,
                                .log = pxl_context_callbacks(context).log,
                                .pool = context->cpu.pool,
                                .context = context};
}

int pxl_context_share(const pixcl_context *context)
{
    const int running = context->accelerator.jobs;
    return pxl_ceil_div(pxl_pool_threads(context->cpu.pool),
                        PXL_MAX(PXL_MAX(running, context->side_by_side), 1));
}
