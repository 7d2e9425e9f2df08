/* Working on many pictures at once. */
#ifndef PXL_ENGINE_WORKERS_H
#define PXL_ENGINE_WORKERS_H

#include "engine/context.h"

/* The context that suits `count` items that are shared among `context`'s threads, which the caller
 * releases. When the items alone keep every core busy, its jobs start no threads of their own. */
pixcl_status pxl_workers_context(pixcl_context *context, size_t count, pixcl_context **out,
                                 pixcl_error *err);

#endif
