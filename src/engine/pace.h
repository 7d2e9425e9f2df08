/* How fast the machine's GPU has turned out to be. It is kept in the cache under a key that needs
 * no driver, so that a process need not start a slow GPU to find that out. */
#ifndef PXL_ENGINE_PACE_H
#define PXL_ENGINE_PACE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

struct pxl_pace {
    pthread_mutex_t lock;
    atomic_bool is_recalled;
    _Atomic double speed;  /* as the device describes itself, in operations a second */
    _Atomic double lag;    /* how many times as long as that implies its bands take */
    atomic_int bands;      /* that this process has timed, up to a few */
    _Atomic time_t expiry; /* of the lag */

    /* Of the latest bands, since they were last on time or were doubted */
    double overdue, least_lag;
    _Atomic double doubted_at; /* when they had become too late, or 0 */
};

/* That of a common GPU, until more is known. */
#define PXL_COMMON_SPEED 2e12
#define PXL_PACE_UNKNOWN                                               \
    {                                                                  \
        PTHREAD_MUTEX_INITIALIZER, .speed = PXL_COMMON_SPEED, .lag = 1 \
    }

/* How many times as long as a common GPU its arithmetic takes by its description, and at least 1.
 */
static inline double pxl_pace_weakness(const struct pxl_pace *pace)
{
    return pace->speed < PXL_COMMON_SPEED ? PXL_COMMON_SPEED / pace->speed : 1;
}

/* Takes what an earlier process found, the first time only. Returns whether that is news. */
bool pxl_pace_recall(struct pxl_pace *pace);

/* Sets the speed of the device that was found. */
void pxl_pace_describe(struct pxl_pace *pace, double speed);

/* Forgets a lag that has had its time. */
void pxl_pace_age(struct pxl_pace *pace);

struct pxl_band_time {
    double start, seconds;
    double expected; /* from the device's speed */
    bool ends_job;
};

void pxl_pace_time(struct pxl_pace *pace, struct pxl_band_time band);

/* Late bands may only have met a stall, and those in flight together cannot be timed apart. So
 * while this holds, bands are to run one at a time, and only those that start now count. */
static inline bool pxl_pace_is_in_doubt(const struct pxl_pace *pace)
{
    return pace->doubted_at > 0;
}

bool pxl_pace_is_timed(const struct pxl_pace *pace);

#endif
