#include "codecs/pages.h"

#include <stdlib.h>

#include "base/arena.h"

enum { MOST_PAGES = 1 << 20 };

struct pxl_pages *pxl_pages_new(void)
{
    struct pxl_pages *pages = malloc(sizeof *pages);
    if (pages)
        *pages = (struct pxl_pages){.references = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    return pages;
}

pixcl_status pxl_pages_add(struct pxl_pages *pages, struct pxl_page page, pixcl_error *err)
{
    if (pages->count == MOST_PAGES)
        return pxl_fail(err, PIXCL_ERR_LIMIT, "the file is past the limit of %d pictures",
                        MOST_PAGES);
    struct pxl_page *items = pxl_grow(pages->items, (size_t)pages->count, sizeof page);
    if (!items)
        return pxl_out_of_memory(err);
    pages->items = items;
    pages->may_be_clear |= page.disposal != PXL_LEAVE || (pages->count > 0 && !page.blends);
    pages->items[pages->count++] = page;
    return PIXCL_OK;
}

struct pxl_pages *pxl_pages_retain(struct pxl_pages *pages)
{
    atomic_fetch_add(&pages->references, 1);
    return pages;
}

void pxl_pages_release(struct pxl_pages *pages)
{
    if (!pages || atomic_fetch_sub(&pages->references, 1) != 1)
        return;
    if (pages->release_state)
        pages->release_state(pages->state);
    free(pages->items);
    free(pages);
}
