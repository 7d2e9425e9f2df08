#include "base/log.h"

#include <time.h>

#include "base/text.h"

static void send(const struct pxl_log *log, pixcl_topic topic, double seconds, const char *format,
                 va_list args)
{
    if (!pxl_log_wants(log, topic))
        return;
    char message[2048];
    pxl_vformat(message, sizeof message, format, args);
    log->function(log->user, topic, message, seconds);
}

void pxl_log(const struct pxl_log *log, pixcl_topic topic, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    send(log, topic, 0, format, args);
    va_end(args);
}

void pxl_log_time(const struct pxl_log *log, double seconds, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    send(log, PIXCL_LOG_PROFILE, seconds, format, args);
    va_end(args);
}

double pxl_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
