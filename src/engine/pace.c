#include "engine/pace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "opencl/cache.h"

/* A GPU may only have been busy, or may have been replaced. */
enum { SECONDS_TO_FORGET = 24 * 3600, SECONDS_TO_FORGET_ONE_BAND = 600 };

/* A band is late past this many times what was expected. */
#define LEEWAY 2
/* Bands that are this late between them put the pace in doubt, and those that follow, if all
 * are late, then set the lag. */
#define OVERDUE_SECONDS 0.25
#define OVERDUE_SECONDS_TO_CONFIRM 0.1
/* A process may have only one band to go by. */
#define OVERDUE_SECONDS_ALONE 1.5
enum { BANDS_TO_BELIEVE = 2 };

struct record {
    double speed, lag;
    time_t expiry;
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

static void set_lag(struct pxl_pace *pace, double lag, int seconds)
{
    const struct record record = {pace->speed, lag, time(NULL) + seconds};
    pace->expiry = record.expiry;
    pace->lag = lag;
    pxl_cache_write(machine_key(), &record, sizeof record);
}

/* The clock may also have been set back. */
static bool has_expired(time_t expiry)
{
    const double left = difftime(expiry, time(NULL));
    return left <= 0 || left > SECONDS_TO_FORGET;
}

bool pxl_pace_recall(struct pxl_pace *pace)
{
    if (atomic_exchange(&pace->is_recalled, true))
        return false;
    size_t size = 0;
    struct record *record = pxl_cache_read(machine_key(), &size);
    const bool holds = record && size == sizeof *record && !has_expired(record->expiry);
    if (holds) {
        pace->expiry = record->expiry;
        pace->speed = record->speed;
        pace->lag = record->lag;
    }
    free(record);
    return holds;
}

void pxl_pace_describe(struct pxl_pace *pace, double speed)
{
    if (atomic_exchange(&pace->speed, speed) != speed)
        set_lag(pace, 1, SECONDS_TO_FORGET);
}

void pxl_pace_age(struct pxl_pace *pace)
{
    if (pace->lag > 1 && has_expired(pace->expiry)) {
        pace->lag = 1;
        pace->bands = 0;
    }
}

static double excess_of(const struct pxl_pace *pace, struct pxl_band_time band)
{
    return band.seconds - LEEWAY * pace->lag * band.expected;
}

static void time_in_doubt(struct pxl_pace *pace, struct pxl_band_time band)
{
    const double excess = excess_of(pace, band);
    pace->overdue += excess;
    pace->least_lag = fmin(pace->least_lag, band.seconds / band.expected);
    const bool is_confirmed = pace->overdue > OVERDUE_SECONDS_TO_CONFIRM;
    if (is_confirmed)
        set_lag(pace, pace->least_lag, SECONDS_TO_FORGET);
    if (is_confirmed || excess <= 0) {
        pace->overdue = 0;
        pace->doubted_at = 0;
    }
}

static void time_in_trust(struct pxl_pace *pace, struct pxl_band_time band)
{
    pace->overdue = fmax(pace->overdue + excess_of(pace, band), 0);
    if (pace->overdue <= OVERDUE_SECONDS)
        return;
    pace->least_lag = band.seconds / band.expected;
    if (pace->overdue > OVERDUE_SECONDS_ALONE && pace->bands == 0 && band.ends_job)
        set_lag(pace, pace->least_lag, SECONDS_TO_FORGET_ONE_BAND);
    else
        pace->doubted_at = pxl_now();
    pace->overdue = 0;
}

void pxl_pace_time(struct pxl_pace *pace, struct pxl_band_time band)
{
    pthread_mutex_lock(&pace->lock);
    if (!pxl_pace_is_in_doubt(pace))
        time_in_trust(pace, band);
    else if (band.start >= pace->doubted_at)
        time_in_doubt(pace, band);
    pace->bands += pace->bands < BANDS_TO_BELIEVE;
    pthread_mutex_unlock(&pace->lock);
}

bool pxl_pace_is_timed(const struct pxl_pace *pace)
{
    return pace->bands >= BANDS_TO_BELIEVE && !pxl_pace_is_in_doubt(pace);
}
