/* A progress bar on standard error, if that is a terminal. Any thread may call these. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stddef.h>

/* `unit` names the items, as in "files". */
void cli_progress_start(size_t total, const char *unit);

/* Counts one item as done. */
void cli_progress_step(void);

/* Clears the bar's line until the next step. Call it before printing, and at the end. To keep other
 * threads from drawing meanwhile, hold flockfile(stderr). */
void cli_progress_hide(void);

#endif
