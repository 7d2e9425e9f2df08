#include "whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool write_and_close(FILE *file, const void *bytes, size_t size)
{
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

static bool replace(const char *path, const struct stat *old, const void *bytes, size_t size)
{
    static atomic_uint serial;
    char temporary[PATH_MAX + 64];
    FILE *file;
    do {
        snprintf(temporary, sizeof temporary, "%.*s.pixcl-%d-w%u.tmp",
                 (int)(cli_base_name(path) - path), path, (int)getpid(),
                 atomic_fetch_add(&serial, 1));
        file = fopen(temporary, "wbxe");
    } while (!file && errno == EEXIST);
    if (!file)
        return false;
    if (old)
        fchmod(fileno(file), old->st_mode & 0777);
    if (write_and_close(file, bytes, size) && rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool cli_write_file(const char *path, const void *bytes, size_t size)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return fwrite(bytes, 1, size, stdout) == size;
    struct stat old;
    if (stat(path, &old) != 0)
        return replace(path, NULL, bytes, size);
    if (!S_ISREG(old.st_mode))
        return write_and_close(fopen(path, "wbe"), bytes, size);
    char target[PATH_MAX]; /* so that a link survives */
    return access(path, W_OK) == 0 && realpath(path, target) && replace(target, &old, bytes, size);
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

bool cli_lies_within(const char *path, const char *place)
{
    char outer[PATH_MAX], inner[PATH_MAX], existing[PATH_MAX];
    if (!realpath(place, outer))
        return false;
    snprintf(existing, sizeof existing, "%s%s", *path == '/' ? "/" : "./", path);
    while (!realpath(existing, inner)) {
        char *slash = strrchr(existing, '/');
        if (!slash)
            return false;
        *slash = '\0';
    }
    const size_t length = strlen(outer);
    return strncmp(inner, outer, length) == 0 && (!inner[length] || inner[length] == '/');
}
