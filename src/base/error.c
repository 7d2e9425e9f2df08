#include "base/error.h"

#include "base/system.h"
#include "base/text.h"

void pxl_error_vset(pixcl_error *err, pixcl_status status, const char *format, va_list args)
{
    if (!err)
        return;
    err->status = status;
    err->system_error = 0;
    pxl_vformat(err->message, sizeof err->message, format, args);
}

void pxl_error_set(pixcl_error *err, pixcl_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    pxl_error_vset(err, status, format, args);
    va_end(args);
}

void pxl_error_prefix(pixcl_error *err, const char *format, ...)
{
    if (!err)
        return;
    /* Half the room at most, so that a long argument cannot push out the cause. */
    char context[sizeof err->message / 2];
    va_list args;
    va_start(args, format);
    pxl_vformat(context, sizeof context, format, args);
    va_end(args);

    const pixcl_error cause = *err;
    pxl_error_set(err, cause.status, "%s: %s", context, cause.message);
    err->system_error = cause.system_error;
}

void pxl_error_set_errno(pixcl_error *err, const char *action)
{
    const int number = errno;
    char cause[128];
    pxl_error_set(err, PIXCL_ERR_IO, "cannot %s: %s", action,
                  pxl_errno_text(number, cause, sizeof cause));
    if (err)
        err->system_error = number;
}
