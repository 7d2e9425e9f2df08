/* Choosing where a load runs, and running it. */
#ifndef PXL_LOADER_RUN_H
#define PXL_LOADER_RUN_H

#include "loader/loader.h"

/* See pixcl_load_batch(). The load has its context, items and steps. */
pixcl_status pxl_load_run(struct pxl_load load, const pixcl_arg *options, size_t option_count,
                          DLManagedTensor *tensor, pixcl_error *err);

#endif
