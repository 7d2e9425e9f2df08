/* Keeping a command from writing over what it reads, or one result over another. Paths are compared
 * by the files that they lead to, or would once their folders are made. */
#ifndef CLI_GUARD_H
#define CLI_GUARD_H

#include <stddef.h>

#include "cli.h"

/* Starts as {0}. */
struct cli_guard {
    struct cli_guarded *files;
    size_t count;
};

/* `due` names the file whose bytes may be copied over this one, or is NULL. */
void cli_guard_input(struct cli_guard *guard, const char *path, const char *due);

/* Whichever files a word of the steps may name, as "png:scan[2]" and "filters.svg#id" do. */
void cli_guard_word(struct cli_guard *guard, const char *word);

/* `maker` is what it is the result of: an input, or an option. Accepts a NULL or empty `path`. */
void cli_guard_output(struct cli_guard *guard, const char *path, const char *maker);

/* Adds --profile's file, and returns false after reporting any clash. */
bool cli_guard_check(struct cli_guard *guard, const struct cli *cli);

/* After the check, and before any writing: an input that would wrongly change if `from` were copied
 * over `to`, or NULL. */
const char *cli_guard_victim(const struct cli_guard *guard, const char *from, const char *to);

/* After the check: whether `path` leads to any of the inputs or outputs. */
bool cli_guard_has(const struct cli_guard *guard, const char *path);

void cli_guard_free(struct cli_guard *guard);

/* Whether `path` is `place` or lies below it. Neither need exist yet. */
bool cli_lies_within(const char *path, const char *place);

#endif
