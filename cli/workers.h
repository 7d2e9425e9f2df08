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

#endif
