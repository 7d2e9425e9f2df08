/* Statuses with messages. Inside the library `err` may be NULL, as in the public functions. */
#ifndef PXL_BASE_ERROR_H
#define PXL_BASE_ERROR_H

#include <errno.h>
#include <stdarg.h>

#include "base/common.h"
#include "pixcl.h"

/* Returns any failure to the caller. */
#define TRY(call)                         \
    do {                                  \
        const pixcl_status try_ = (call); \
        if (try_ != PIXCL_OK)             \
            return try_;                  \
    } while (0)

void pxl_error_set(pixcl_error *err, pixcl_status status, const char *format, ...) PXL_PRINTF(3);
void pxl_error_vset(pixcl_error *err, pixcl_status status, const char *format, va_list args);

/* Records a failure and yields its status. A macro, so that static analysis sees which. */
#define pxl_fail(err, status, ...) (pxl_error_set(err, status, __VA_ARGS__), (status))
#define pxl_out_of_memory(err) pxl_fail(err, PIXCL_ERR_MEMORY, "out of memory")

void pxl_error_set_errno(pixcl_error *err, const char *action);

/* Records the failure that `errno` describes, as in "cannot open: Permission denied". */
static inline pixcl_status pxl_fail_errno(pixcl_error *err, const char *action)
{
    if (errno == ENOMEM)
        return pxl_out_of_memory(err);
    pxl_error_set_errno(err, action);
    return PIXCL_ERR_IO;
}

/* Puts "CONTEXT: " before the message, to name the file or step that it is about. */
void pxl_error_prefix(pixcl_error *err, const char *format, ...) PXL_PRINTF(2);

/* Passes on a failure that was recorded elsewhere, such as on another thread. */
static inline pixcl_status pxl_error_copy(pixcl_error *err, const pixcl_error *from)
{
    if (err && from->status != PIXCL_OK)
        *err = *from;
    return from->status;
}

#endif
