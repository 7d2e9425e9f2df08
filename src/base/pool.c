#include "base/pool.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Work that idle threads may join. It lives on the stack of the thread that offered it. */
struct offer {
    struct offer *next;
    void (*work)(void *user);
    void *user;
    int places, running;
};

/* The threads of one process. A child of fork() has none of them, and may have inherited a held
 * lock, so it leaves its parent's crew untouched and starts another. */
struct crew {
    pid_t process;
    struct crew *inherited;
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
    _Atomic(struct crew *) crew;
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
static struct offer *open_offer(const struct crew *crew)
{
    struct offer *offer = crew->offers;
    while (offer && offer->places == 0)
        offer = offer->next;
    return crew->spare > 0 ? offer : NULL;
}

static void begin_work(struct crew *crew)
{
    crew->spare -= depth++ == 0;
}

static void end_work(struct crew *crew)
{
    crew->spare += --depth == 0;
    if (open_offer(crew))
        pthread_cond_signal(&crew->offered);
}

static void *serve(void *argument)
{
    struct crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->closing) {
        struct offer *offer = open_offer(crew);
        if (!offer) {
            pthread_cond_wait(&crew->offered, &crew->lock);
            continue;
        }
        offer->places--;
        offer->running++;
        begin_work(crew);
        pthread_mutex_unlock(&crew->lock);
        offer->work(offer->user);
        pthread_mutex_lock(&crew->lock);
        offer->places = 0; /* it returned, so nothing is left to take */
        end_work(crew);
        if (--offer->running == 0)
            pthread_cond_broadcast(&crew->finished);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static struct crew *this_process_crew(struct pxl_pool *pool)
{
    struct crew *current = atomic_load(&pool->crew);
    if (current && current->process == getpid())
        return current;

    struct crew *crew = calloc(1, sizeof *crew + (size_t)pool->threads * sizeof(pthread_t));
    if (!crew)
        return NULL;
    crew->process = getpid();
    crew->inherited = current;
    crew->spare = pool->threads;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->offered, NULL);
    pthread_cond_init(&crew->finished, NULL);
    if (atomic_compare_exchange_strong(&pool->crew, &current, crew))
        return crew;
    free(crew);
    return current;
}

struct pxl_pool *pxl_pool_new(int threads)
{
    struct pxl_pool *pool = calloc(1, sizeof *pool);
    if (pool)
        pool->threads = threads;
    return pool;
}

static void dismiss(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_cond_broadcast(&crew->offered);
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < crew->size; i++)
        pthread_join(crew->threads[i], NULL);
}

void pxl_pool_free(struct pxl_pool *pool)
{
    if (!pool)
        return;
    for (struct crew *crew = atomic_load(&pool->crew), *inherited; crew; crew = inherited) {
        inherited = crew->inherited;
        if (crew->process == getpid())
            dismiss(crew);
        free(crew);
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
    struct crew *crew = helpers > 0 ? this_process_crew(pool) : NULL;
    if (!crew) {
        work(user);
        return;
    }

    pthread_mutex_lock(&crew->lock);
    struct offer offer = {.next = crew->offers, .work = work, .user = user, .places = helpers};
    crew->offers = &offer;
    begin_work(crew);
    while (crew->size < helpers && pxl_thread_start(&crew->threads[crew->size], serve, crew))
        crew->size++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->offered);

    work(user);

    pthread_mutex_lock(&crew->lock);
    struct offer **link = &crew->offers;
    while (*link != &offer)
        link = &(*link)->next;
    *link = offer.next;
    end_work(crew);
    while (offer.running)
        pthread_cond_wait(&crew->finished, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void pxl_pool_run(struct pxl_pool *pool, void (*work)(void *user), void *user)
{
    struct crew *crew = pool->threads > 1 ? this_process_crew(pool) : NULL;
    if (crew) {
        pthread_mutex_lock(&crew->lock);
        begin_work(crew);
        pthread_mutex_unlock(&crew->lock);
    }
    work(user);
    if (crew) {
        pthread_mutex_lock(&crew->lock);
        end_work(crew);
        pthread_mutex_unlock(&crew->lock);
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
