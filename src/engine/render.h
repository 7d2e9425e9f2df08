/* Computing a goal: planning it, computing first whatever it needs whole, and running it. */
#ifndef PXL_ENGINE_RENDER_H
#define PXL_ENGINE_RENDER_H

#include "engine/context.h"
#include "engine/sink.h"

pixcl_status pxl_render(pixcl_context *context, const struct pxl_goal *goal, struct pxl_sink *sink,
                        pixcl_error *err);

/* The same with pxl_memory_sink(). */
pixcl_status pxl_render_into(pixcl_context *context, const struct pxl_goal *goal,
                             const struct pxl_pixels *pixels, int64_t *totals, pixcl_error *err);

#endif
