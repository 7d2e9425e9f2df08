#include "codecs/folders/whole_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "codecs/files/output.h"
#include "codecs/folders/path.h"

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

static bool read_regular(const char *path, struct pxl_blob *blob)
{
    FILE *file = open_regular(path, &blob->size);
    if (!file)
        return false;
    blob->bytes = calloc(1, blob->size + 1);
    errno = blob->bytes ? EIO : ENOMEM; /* the first is for a file whose size has changed */
    const bool whole =
        blob->bytes && fread(blob->bytes, 1, blob->size + 1, file) == blob->size && !ferror(file);
    const int cause = errno;
    fclose(file);
    errno = cause;
    return whole;
}

pixcl_status pxl_read_file(const char *path, struct pxl_blob *file, pixcl_error *err)
{
    *file = (struct pxl_blob){0};
    if (read_regular(path, file))
        return PIXCL_OK;
    const pixcl_status status = pxl_fail_errno(err, "read");
    pxl_error_prefix(err, "%s", path);
    pxl_blob_clear(file);
    return status;
}

pixcl_status pxl_place_file(const char *path, const void *bytes, size_t size, pixcl_error *err)
{
    TRY(pxl_make_parents(path, err));
    return pxl_write_file(path, bytes, size, err);
}

bool pxl_same_bytes(const char *a, const char *b)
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
