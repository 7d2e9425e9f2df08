/* Working on many files at once. */
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include <stddef.h>

#include "cli.h"

/* The context that suits `count` items; NULL after reporting why not.
 * When the items alone keep every core busy, its jobs start no threads of their own. */
pixcl_context *cli_workers_context(const struct cli *cli, size_t count);

/* Calls `item(user, i)` for each i below `count`, starting them in order, on as many threads as
 * --threads allows. */
void cli_workers_run(const struct cli *cli, size_t count, void (*item)(void *user, int index),
                     void *user);

/* Tells `auto` that so many items are yet to start, since they may be worth starting a GPU for. */
void cli_workers_expect(const struct cli *cli, pixcl_context *context, size_t count);

#endif
