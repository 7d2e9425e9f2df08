/* Messages and timings for the caller's log function. */
#ifndef PXL_BASE_LOG_H
#define PXL_BASE_LOG_H

#include "base/common.h"
#include "pixcl.h"

/* A topic for the command alone: `message` is a file that a filter has opened. */
#define PXL_LOG_OPENED ((pixcl_topic)8)

/* {0} discards everything. */
struct pxl_log {
    unsigned topics;
    pixcl_log_fn *function;
    void *user;
};

static inline bool pxl_log_wants(const struct pxl_log *log, pixcl_topic topic)
{
    return log->function && (log->topics & topic);
}

void pxl_log(const struct pxl_log *log, pixcl_topic topic, const char *format, ...) PXL_PRINTF(3);

/* Reports that a phase, such as "decode", took `seconds`. */
void pxl_log_time(const struct pxl_log *log, double seconds, const char *format, ...) PXL_PRINTF(3);

/* Seconds on a clock that never goes back. */
double pxl_now(void);

#endif
