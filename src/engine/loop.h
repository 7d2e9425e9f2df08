/* The loop over a plan's bands, which joins its sources to an executor and that to a sink. */
#ifndef PXL_ENGINE_LOOP_H
#define PXL_ENGINE_LOOP_H

#include "engine/context.h"
#include "engine/sink.h"

pixcl_status pxl_run_plan(pixcl_context *context, const struct pxl_plan *plan,
                          struct pxl_sink *sink, pixcl_error *err);

/* Gives a source that holds all the pixels of one that is decoded. */
pixcl_status pxl_hold_whole(pixcl_context *context, struct pxl_source *source,
                            struct pxl_source **held, pixcl_error *err);

#endif
