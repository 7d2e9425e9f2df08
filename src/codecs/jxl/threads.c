#include "codecs/jxl/threads.h"

#include <stdatomic.h>

struct loop {
    void *state;
    JxlParallelRunFunction item;
    uint64_t end;
    _Atomic uint64_t next;
    atomic_size_t threads; /* that have joined */
};

static void take_items(void *user)
{
    struct loop *loop = user;
    const size_t thread = atomic_fetch_add(&loop->threads, 1);
    for (uint64_t i; (i = atomic_fetch_add(&loop->next, 1)) < loop->end;)
        loop->item(loop->state, (uint32_t)i, thread);
}

JxlParallelRetCode pxl_jxl_run(void *threads, void *state, JxlParallelRunInit start,
                               JxlParallelRunFunction item, uint32_t first, uint32_t end)
{
    const struct pxl_jxl_threads *given = threads;
    const int count = (int)PXL_CLAMP(end - first, 1, (uint32_t)given->count);
    const JxlParallelRetCode code = start(state, (size_t)count);
    if (code)
        return code;
    struct loop loop = {state, item, end, first};
    if (count > 1)
        pxl_pool_share(given->pool, count, take_items, &loop);
    else
        take_items(&loop);
    return 0;
}
