#include "whole_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "codecs/files/output.h"
#include "walk.h"

enum { COMPARED_BYTES = 1 << 14 };

/* Looks before it opens, since a pipe must be left for its real reader. */
static FILE *open_regular(const char *path, size_t *size)
{
    struct stat file;
    errno = ESPIPE;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    *size = (size_t)file.st_size;
    return fopen(path, "rbe");
}

bool cli_read_file(const char *path, char **bytes, size_t *size)
{
    *bytes = NULL;
    FILE *file = open_regular(path, size);
    if (!file)
        return false;
    errno = EIO; /* for a file whose size has changed */
    *bytes = malloc(*size + 1);
    const bool whole = *bytes && fread(*bytes, 1, *size + 1, file) == *size && !ferror(file);
    fclose(file);
    if (!whole) {
        free(*bytes);
        *bytes = NULL;
    }
    return whole;
}

bool cli_write_file(const char *path, const void *bytes, size_t size)
{
    pixcl_error err;
    fflush(stdout); /* which `path` may name */
    return (cli_make_parents(path, &err) == PIXCL_OK &&
            pxl_write_file(path, bytes, size, &err) == PIXCL_OK) ||
           cli_fail("%s", err.message);
}

bool cli_same_bytes(const char *a, const char *b)
{
    size_t sizes[2] = {0};
    FILE *files[2] = {open_regular(a, &sizes[0]), open_regular(b, &sizes[1])};
    bool same = files[0] && files[1] && sizes[0] == sizes[1];
    for (size_t left = sizes[0], part; same && left; left -= part) {
        char bytes[2][COMPARED_BYTES];
        part = left < COMPARED_BYTES ? left : COMPARED_BYTES;
        same = fread(bytes[0], part, 1, files[0]) && fread(bytes[1], part, 1, files[1]) &&
               memcmp(bytes[0], bytes[1], part) == 0;
    }
    for (int i = 0; i < 2; i++)
        if (files[i])
            fclose(files[i]);
    return same;
}
