/* Working on many files at once. */
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include <stddef.h>

#include "cli.h"

/* Has jobs size their memory for `count` items that are worked on side by side. */
void cli_workers_share(const struct cli *cli, size_t count);

/* That, and then pxl_workers_context(); NULL after reporting why not. */
pixcl_context *cli_workers_context(const struct cli *cli, size_t count);

/* Calls `item(user, i)` for each i below `count`, starting them in order, on as many threads as
 * --threads allows. */
void cli_workers_run(const struct cli *cli, size_t count, void (*item)(void *user, int index),
                     void *user);

/* Tells `auto` that so many items are yet to start, since they may be worth starting a GPU for. */
void cli_workers_expect(const struct cli *cli, pixcl_context *context, size_t count);

#endif
