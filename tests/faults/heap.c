#include "faults/heap.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* The linker refuses hidden wrappers once a sanitizer has left the fake library's calls
 * unversioned. */
#pragma GCC visibility push(default)
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t unit, size_t size),
    *__wrap_aligned_alloc(size_t unit, size_t size);
char *__real_strdup(const char *text), *__wrap_strdup(const char *text);
void __real_free(void *block), __wrap_free(void *block);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
#pragma GCC visibility pop

enum { MOST_BLOCKS = 1 << 16 };

static atomic_bool watching;
static atomic_long allocations, failing_allocation;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks[MOST_BLOCKS];
static atomic_long block_count;

void heap_watch(long failing)
{
    allocations = block_count = 0;
    failing_allocation = failing;
    watching = true;
}

long heap_allocations(void)
{
    return allocations;
}

long heap_blocks(void)
{
    return block_count;
}

long heap_unwatch(void)
{
    watching = false;
    return block_count;
}

static bool fails(void)
{
    if (!watching || ++allocations != failing_allocation)
        return false;
    errno = ENOMEM;
    return true;
}

static void *remember(void *block)
{
    if (block && watching) {
        pthread_mutex_lock(&lock);
        if (block_count == MOST_BLOCKS)
            abort();
        blocks[block_count++] = block;
        pthread_mutex_unlock(&lock);
    }
    return block;
}

static void forget(const void *block)
{
    if (!block || !watching)
        return;
    pthread_mutex_lock(&lock);
    long i = block_count - 1;
    while (i >= 0 && blocks[i] != block)
        i--;
    if (i >= 0)
        blocks[i] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
}

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (fails())
        return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

void *__wrap_aligned_alloc(size_t unit, size_t size)
{
    return fails() ? NULL : remember(__real_aligned_alloc(unit, size));
}

char *__wrap_strdup(const char *text)
{
    return fails() ? NULL : remember(__real_strdup(text));
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}
