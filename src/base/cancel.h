/* Stopping a job early; see pixcl_cancel_when(). */
#ifndef PXL_BASE_CANCEL_H
#define PXL_BASE_CANCEL_H

#include "base/error.h"

/* The thread's own, or that of the thread whose work it shares; or NULL. */
extern _Thread_local const volatile int *pxl_cancel_flag;

static inline bool pxl_is_cancelled(void)
{
    const volatile int *flag = pxl_cancel_flag;
    return flag && __atomic_load_n(flag, __ATOMIC_RELAXED);
}

#define pxl_cancelled(err) pxl_fail(err, PIXCL_ERR_CANCELLED, "cancelled")

/* For any loop that may run for long. */
static inline pixcl_status pxl_check_cancelled(pixcl_error *err)
{
    return pxl_is_cancelled() ? pxl_cancelled(err) : PIXCL_OK;
}

#endif
