/* A command line of inputs and steps, and then an output. */
#ifndef CLI_CONVERT_CONVERT_H
#define CLI_CONVERT_CONVERT_H

#include "cli.h"
#include "steps/script.h"

/* Does a tool's own work on the list, which is not empty, before that is written. */
typedef void cli_finish_fn(struct pxl_script *s, const struct cli *cli, void *user);

/* `finish` may be NULL. Returns the exit status. */
int cli_run_script(const struct cli *cli, cli_finish_fn *finish, void *user);

/* As pxl_script_write(). Under ImageMagick's ways, -verbose then describes what one file got. */
void cli_write(struct pxl_script *s, const char *name, bool is_pattern);

#endif
