#include "base/pool.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cancel.h"

/* Work that idle threads may join. It lives on the stack of the thread that offered it. */
struct offer {
    struct offer *next;
    void (*work)(void *user);
    void *user;
    const volatile int *cancel_flag;
    int places, running;
};

/* The threads of one process. A child of fork() has none of them, and may have inherited a held
 * lock, so it leaves its parent's workers untouched and starts its own. */
struct workers {
    pid_t process;
    struct workers *inherited;
    pthread_mutex_t lock;
    pthread_cond_t offered, finished;
    struct offer *offers;
    bool closing;
    int size;
    int spare; /* how many more threads may work; below 0 if too many do */
    pthread_t threads[];
};

struct pxl_pool {
    int threads;
    _Atomic(struct workers *) workers;
};

/* A thread that is at work already takes no second place when it shares some. */
static _Thread_local int depth;

bool pxl_thread_start(pthread_t *thread, void *(*main)(void *), void *argument)
{
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool started = pthread_create(thread, NULL, main, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

/* These three are called with the lock held. */

/* What an idle worker should join now, or NULL. */
static struct offer *open_offer(const struct workers *workers)
{
    struct offer *offer = workers->offers;
    while (offer && offer->places == 0)
        offer = offer->next;
    return workers->spare > 0 ? offer : NULL;
}

static void begin_work(struct workers *workers)
{
    workers->spare -= depth++ == 0;
}

static void end_work(struct workers *workers)
{
    workers->spare += --depth == 0;
    if (open_offer(workers))
        pthread_cond_signal(&workers->offered);
}

static void *serve(void *argument)
{
    struct workers *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->closing) {
        struct offer *offer = open_offer(workers);
        if (!offer) {
            pthread_cond_wait(&workers->offered, &workers->lock);
            continue;
        }
        offer->places--;
        offer->running++;
        begin_work(workers);
        pthread_mutex_unlock(&workers->lock);
        pxl_cancel_flag = offer->cancel_flag;
        offer->work(offer->user);
        pthread_mutex_lock(&workers->lock);
        offer->places = 0; /* it returned, so nothing is left to take */
        end_work(workers);
        if (--offer->running == 0)
            pthread_cond_broadcast(&workers->finished);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static struct workers *workers_of_this_process(struct pxl_pool *pool)
{
    struct workers *current = atomic_load(&pool->workers);
    if (current && current->process == getpid())
        return current;

    struct workers *workers =
        calloc(1, sizeof *workers + (size_t)pool->threads * sizeof(pthread_t));
    if (!workers)
        return NULL;
    workers->process = getpid();
    workers->inherited = current;
    workers->spare = pool->threads;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->offered, NULL);
    pthread_cond_init(&workers->finished, NULL);
    if (atomic_compare_exchange_strong(&pool->workers, &current, workers))
        return workers;
    free(workers);
    return current;
}

struct pxl_pool *pxl_pool_new(int threads)
{
    struct pxl_pool *pool = calloc(1, sizeof *pool);
    if (pool)
        pool->threads = threads;
    return pool;
}

static void stop_workers(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_cond_broadcast(&workers->offered);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->size; i++)
        pthread_join(workers->threads[i], NULL);
}

void pxl_pool_free(struct pxl_pool *pool)
{
    if (!pool)
        return;
    for (struct workers *workers = atomic_load(&pool->workers), *inherited; workers;
         workers = inherited) {
        inherited = workers->inherited;
        if (workers->process == getpid())
            stop_workers(workers);
        free(workers);
    }
    free(pool);
}

int pxl_pool_threads(const struct pxl_pool *pool)
{
    return pool->threads;
}

void pxl_pool_share(struct pxl_pool *pool, int most, void (*work)(void *user), void *user)
{
    const int helpers = PXL_MIN(most, pool->threads) - 1;
    struct workers *workers = helpers > 0 ? workers_of_this_process(pool) : NULL;
    if (!workers) {
        work(user);
        return;
    }

    pthread_mutex_lock(&workers->lock);
    struct offer offer = {workers->offers, work, user, pxl_cancel_flag, helpers};
    workers->offers = &offer;
    begin_work(workers);
    while (workers->size < helpers &&
           pxl_thread_start(&workers->threads[workers->size], serve, workers))
        workers->size++;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->offered);

    work(user);

    pthread_mutex_lock(&workers->lock);
    struct offer **link = &workers->offers;
    while (*link != &offer)
        link = &(*link)->next;
    *link = offer.next;
    end_work(workers);
    while (offer.running)
        pthread_cond_wait(&workers->finished, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

void pxl_pool_run(struct pxl_pool *pool, void (*work)(void *user), void *user)
{
    struct workers *workers = pool->threads > 1 ? workers_of_this_process(pool) : NULL;
    if (workers) {
        pthread_mutex_lock(&workers->lock);
        begin_work(workers);
        pthread_mutex_unlock(&workers->lock);
    }
    work(user);
    if (workers) {
        pthread_mutex_lock(&workers->lock);
        end_work(workers);
        pthread_mutex_unlock(&workers->lock);
    }
}

struct loop {
    void (*item)(void *user, int index);
    void *user;
    int count;
    atomic_int next;
};

static void take_items(void *argument)
{
    struct loop *loop = argument;
    for (int i; (i = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->item(loop->user, i);
}

void pxl_pool_for(struct pxl_pool *pool, int count, void (*item)(void *user, int index), void *user)
{
    struct loop loop = {.item = item, .user = user, .count = count};
    pxl_pool_share(pool, count, take_items, &loop);
}
