/* Undoing what loaders and drivers do to the process's environment, which its children inherit.
 * CUDA's loader cuts OCL_ICD_FILENAMES in place at its first colon, and PoCL sets variables. */
#ifndef PXL_OPENCL_ENVIRONMENT_H
#define PXL_OPENCL_ENVIRONMENT_H

#include "base/error.h"

/* Put these around calls that start a driver or its compiler. They may overlap on several threads:
 * the last to restore puts back what the first saved. Do not restore after a failure to save. */
pixcl_status pxl_environment_save(pixcl_error *err);
void pxl_environment_restore(void);

#endif
