/* Files as wholes. On failure these return false with errno set. */
#ifndef CLI_WHOLE_FILE_H
#define CLI_WHOLE_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Reads a regular file into memory, which the caller frees. */
bool cli_read_file(const char *path, char **bytes, size_t *size);

/* The file appears whole or not at all, and keeps the permissions of one that it replaces. "-" is
 * standard output. */
bool cli_write_file(const char *path, const void *bytes, size_t size);

/* Whether both are regular files with the same content. */
bool cli_same_bytes(const char *a, const char *b);

/* Whether `path`, which need not exist yet, is `place` or lies below it. */
bool cli_lies_within(const char *path, const char *place);

#endif
