/* Files as wholes. */
#ifndef CLI_WHOLE_FILE_H
#define CLI_WHOLE_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Reads a regular file into memory, which the caller frees. Returns false with errno set. */
bool cli_read_file(const char *path, char **bytes, size_t *size);

/* As pxl_write_file(), once its folders are made. Returns false after reporting why not. */
bool cli_write_file(const char *path, const void *bytes, size_t size);

/* Whether both are regular files with the same content. */
bool cli_same_bytes(const char *a, const char *b);

#endif
