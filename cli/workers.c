#include "workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* With fewer items for each thread, cores would idle while the last ones finish. */
enum { PLENTY_OF_ITEMS = 6 };

pixcl_context *cli_workers_context(const struct cli *cli, size_t count)
{
    struct cli copy = *cli;
    copy.given = malloc(((size_t)cli->given_count + 1) * sizeof *copy.given);
    if (!copy.given) {
        cli_fail("out of memory");
        return NULL;
    }
    memcpy(copy.given, cli->given, (size_t)cli->given_count * sizeof *copy.given);
    if (count / PLENTY_OF_ITEMS >= (size_t)pixcl_context_threads(cli->context))
        copy.given[copy.given_count++] = (struct cli_given){"--threads", "1"};
    const bool opened = cli_open_context(&copy);
    free(copy.given);
    return opened ? copy.context : NULL;
}

struct queue {
    atomic_size_t next;
    size_t count;
    bool (*item)(void *user, size_t index);
    void *user;
};

static void *work(void *argument)
{
    struct queue *queue = argument;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        if (!queue->item(queue->user, index))
            atomic_store(&queue->next, queue->count);
    return NULL;
}

void cli_workers_run(const struct cli *cli, size_t count, bool (*item)(void *user, size_t index),
                     void *user)
{
    struct queue queue = {0, count, item, user};
    const size_t threads = (size_t)pixcl_context_threads(cli->context);
    pthread_t *helpers = calloc(threads, sizeof *helpers);
    size_t started = 0;
    while (helpers && started + 1 < threads && started + 1 < count &&
           pthread_create(&helpers[started], NULL, work, &queue) == 0)
        started++;
    work(&queue);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}
