#include "engine/pace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "opencl/cache.h"

/* A GPU may only have been busy, or may have been replaced. */
#define SECONDS_TO_FORGET (24 * 3600)

/* A band is late past this many times what was expected. */
#define LEEWAY 2
/* Bands that are this late between them set the lag. One alone may only have met a stall. */
#define OVERDUE_SECONDS 0.25
#define OVERDUE_SECONDS_ALONE 1.5
enum { BANDS_TO_BELIEVE = 2 };

struct record {
    double speed, lag;
    time_t when;
};

/* Of all that decides which GPU a process finds. Machines may share a cache. */
static struct pxl_cache_key machine_key(void)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                            "CUDA_VISIBLE_DEVICES", "PIXCL_DISABLE_DEVICES"};
    struct pxl_cl_device machine = {0};
    gethostname(machine.name, sizeof machine.name - 1);
    char settings[1024] = "";
    for (int i = 0; i < COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        const size_t length = strlen(settings);
        pxl_format(settings + length, sizeof settings - length, "%s\n", value ? value : "");
    }
    return pxl_cache_key(&machine, settings, "pace");
}

static void remember(const struct pxl_pace *pace)
{
    const struct record record = {pace->speed, pace->lag, time(NULL)};
    pxl_cache_write(machine_key(), &record, sizeof record);
}

bool pxl_pace_recall(struct pxl_pace *pace)
{
    if (atomic_exchange(&pace->is_recalled, true))
        return false;
    size_t size = 0;
    struct record *record = pxl_cache_read(machine_key(), &size);
    const bool holds = record && size == sizeof *record &&
                       fabs(difftime(time(NULL), record->when)) < SECONDS_TO_FORGET;
    if (holds) {
        pace->speed = record->speed;
        pace->lag = record->lag;
    }
    free(record);
    return holds;
}

void pxl_pace_describe(struct pxl_pace *pace, double speed)
{
    if (atomic_exchange(&pace->speed, speed) != speed) {
        pace->lag = 1;
        remember(pace);
    }
}

void pxl_pace_time(struct pxl_pace *pace, double seconds, double expected)
{
    pthread_mutex_lock(&pace->lock);
    pace->bands += !pxl_pace_is_timed(pace);
    pace->overdue = fmax(pace->overdue + seconds - LEEWAY * pace->lag * expected, 0);
    pace->least_lag =
        pace->late_bands++ ? fmin(pace->least_lag, seconds / expected) : seconds / expected;
    const bool changes =
        pace->overdue >
        (pace->late_bands < BANDS_TO_BELIEVE ? OVERDUE_SECONDS_ALONE : OVERDUE_SECONDS);
    if (changes) {
        pace->lag = fmax(pace->least_lag, 1);
        remember(pace);
    }
    if (changes || pace->overdue == 0)
        pace->overdue = pace->late_bands = 0;
    pthread_mutex_unlock(&pace->lock);
}

bool pxl_pace_is_timed(const struct pxl_pace *pace)
{
    return pace->bands >= BANDS_TO_BELIEVE;
}
