#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "base/system.h"

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

struct pxl_arena_block {
    struct pxl_arena_block *older;
};

void *pxl_arena_alloc(struct pxl_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    struct pxl_arena_block *block = calloc(1, bytes + ALIGNMENT);
    if (!block)
        return NULL;
    block->older = arena->newest;
    arena->newest = block;
    return (char *)block + ALIGNMENT - (uintptr_t)block % ALIGNMENT;
}

void *pxl_arena_copy(struct pxl_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = pxl_arena_alloc(arena, count, size);
    if (copy && items)
        memcpy(copy, items, count * size);
    return copy;
}

void pxl_arena_free(struct pxl_arena *arena)
{
    while (arena->newest) {
        struct pxl_arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void *pxl_alloc_large(size_t size)
{
    const size_t alignment = size >= (size_t)2 * HUGE_PAGE ? HUGE_PAGE : ALIGNMENT;
    const size_t rounded = (size / alignment + 1) * alignment;
    void *memory = aligned_alloc(alignment, rounded);
    /* Faulting in small pages costs more than most passes do. */
    if (memory && alignment == HUGE_PAGE)
        pxl_advise_large_pages(memory, size / HUGE_PAGE * HUGE_PAGE);
    return memory;
}

void *pxl_grow(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : realloc(items, PXL_MAX(2 * count, 1) * size);
}
