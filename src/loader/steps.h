/* A load's steps, which are planned once and run on its whole stack. */
#ifndef PXL_LOADER_STEPS_H
#define PXL_LOADER_STEPS_H

#include "engine/sink.h"
#include "loader/loader.h"

/* Refuses any that would tell a stack from its pictures one by one. */
pixcl_status pxl_load_check_steps(const struct pxl_load *load, pixcl_error *err);

/* Gives floats. */
pixcl_status pxl_load_run_steps(const struct pxl_load *load, pixcl_context *context,
                                struct pxl_pixels stack, struct pxl_sink *sink, pixcl_error *err);

#endif
