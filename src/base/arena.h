/* Allocations that are freed together, so that an early return leaks nothing. */
#ifndef PXL_BASE_ARENA_H
#define PXL_BASE_ARENA_H

#include "base/common.h"

/* Starts as {0}. */
struct pxl_arena {
    struct pxl_arena_block *newest;
};

/* Zeroed room for `count` items, aligned for any vector; NULL if memory ran out. */
void *pxl_arena_alloc(struct pxl_arena *arena, size_t count, size_t size);
void *pxl_arena_copy(struct pxl_arena *arena, const void *items, size_t count, size_t size);
void pxl_arena_free(struct pxl_arena *arena);

#define PXL_NEW(arena, type, count) ((type *)pxl_arena_alloc(arena, (size_t)(count), sizeof(type)))

/* Memory for pixels: not zeroed, and on huge pages if it is large. Release it with free(). */
void *pxl_alloc_large(size_t size);

/* `items`, moved if need be to where there is room for one more; or NULL, and they are as they
 * were. They start as NULL, and their room is always the next power of two. */
void *pxl_grow(void *items, size_t count, size_t size);

#endif
