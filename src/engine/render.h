/* Computing a goal: the engine plans it, picks the device, and runs it band by band. */
#ifndef PXL_ENGINE_RENDER_H
#define PXL_ENGINE_RENDER_H

#include "engine/context.h"
#include "engine/pipe.h"

/* Where the results go. Set at most one of `pixels`, `writer` and `kept`. */
struct pxl_target {
    const struct pxl_pixels *pixels; /* memory that holds the goal's area */
    struct pxl_writer *writer;       /* it may be called on another thread */
    struct pxl_source **kept;        /* receives a source that holds the result */
    int64_t *totals;                 /* receives pxl_totals_length() numbers */
};

pixcl_status pxl_render(pixcl_context *context, const struct pxl_goal *goal,
                        struct pxl_target target, pixcl_error *err);

#endif
