#include "workers.h"

#include "engine/workers.h"

void cli_workers_share(const struct cli *cli, size_t count)
{
    cli->context->side_by_side = (int)PXL_MIN(count, (size_t)pixcl_context_threads(cli->context));
}

pixcl_context *cli_workers_context(const struct cli *cli, size_t count)
{
    pixcl_context *context = NULL;
    pixcl_error err;
    cli_workers_share(cli, count);
    if (pxl_workers_context(cli->context, count, &context, &err) != PIXCL_OK)
        cli_fail("%s", err.message);
    return context;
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
