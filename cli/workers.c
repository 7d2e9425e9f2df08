#include "workers.h"

#include "engine/context.h"

/* With fewer items for each thread, cores would idle while the last ones finish. */
enum { PLENTY_OF_ITEMS = 6 };

pixcl_context *cli_workers_context(const struct cli *cli, size_t count)
{
    const bool plenty = count / PLENTY_OF_ITEMS >= (size_t)pixcl_context_threads(cli->context);
    cli->context->side_by_side = (int)PXL_MIN(count, (size_t)pixcl_context_threads(cli->context));
    return plenty ? cli_new_context(cli, 1) : pxl_context_retain(cli->context);
}

void cli_workers_run(const struct cli *cli, size_t count, void (*item)(void *user, int index),
                     void *user)
{
    pxl_pool_for(cli->context->cpu.pool, (int)count, item, user);
}

void cli_workers_expect(const struct cli *cli, pixcl_context *context, size_t count)
{
    context->accelerator.rounds_to_come =
        (int)(count / (size_t)pixcl_context_threads(cli->context));
}
