#include "engine/workers.h"

/* With fewer items for each thread, cores would idle while the last ones finish. */
enum { PLENTY_OF_ITEMS = 6 };

pixcl_status pxl_workers_context(pixcl_context *context, size_t count, pixcl_context **out,
                                 pixcl_error *err)
{
    const size_t threads = (size_t)pxl_pool_threads(context->cpu.pool);
    if (threads == 1 || count / PLENTY_OF_ITEMS < threads) {
        *out = pxl_context_retain(context);
        return PIXCL_OK;
    }
    struct pxl_context_options options = context->options;
    options.threads = 1;
    TRY(pxl_context_new(&options, out, err));
    (*out)->callbacks = pxl_context_callbacks(context);
    return PIXCL_OK;
}
