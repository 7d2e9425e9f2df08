/* Worker threads, shared by all of a context's jobs and started when first needed. */
#ifndef PXL_BASE_POOL_H
#define PXL_BASE_POOL_H

#include <pthread.h>

#include "base/common.h"

struct pxl_pool;

/* `threads` counts the caller's own. Returns NULL if memory ran out. */
struct pxl_pool *pxl_pool_new(int threads);
void pxl_pool_free(struct pxl_pool *pool);

int pxl_pool_threads(const struct pxl_pool *pool);

/* Runs `work(user)` on the calling thread, and on idle workers too, up to `most` threads in all. It
 * returns when they all have. There may be no idle worker, so `work` must take items from a shared
 * counter until none is left. Any number of threads may call this at once, even from `work`. */
void pxl_pool_share(struct pxl_pool *pool, int most, void (*work)(void *user), void *user);

/* Runs `work(user)` on the calling thread alone. Meanwhile one worker fewer joins shared work, so
 * that serial work, such as a decoder's, keeps a processor to itself. */
void pxl_pool_run(struct pxl_pool *pool, void (*work)(void *user), void *user);

/* Calls `item(user, i)` for each i below `count`, in parallel. */
void pxl_pool_for(struct pxl_pool *pool, int count, void (*item)(void *user, int index),
                  void *user);

/* Starts a thread that leaves the process's signals to the application's own threads. */
bool pxl_thread_start(pthread_t *thread, void *(*main)(void *), void *argument);

#endif
