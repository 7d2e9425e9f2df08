/* The self-test's last part: applying operations, and comparing their pixels with the CPU's. */
#ifndef PXL_SELFTEST_OPERATIONS_H
#define PXL_SELFTEST_OPERATIONS_H

#include "ops/core/op.h"
#include "selftest/selftest.h"

/* Reports one check for each of `ops` that makes pixels, which fails if they are wrong or if it
 * gives an error. Wrong pixels also go into `verdict`. The status is for a device that failed, or
 * memory that ran out. */
pixcl_status pxl_check_operations(pixcl_context *context, const struct pxl_op *const *ops,
                                  int count, struct pxl_reporter reporter,
                                  struct pxl_verdict *verdict, pixcl_error *err);

#endif
