#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/input.h"

/* What a stream has taken cannot be taken back, so it gets nothing until much has gone well. */
enum { FILE_BUFFER_BYTES = 1 << 17, STREAM_BUFFER_BYTES = 1 << 24 };
enum { MOST_LINKS = 40, STORED_AT_ONCE = 1 << 23 };

static const char descriptor_folder[] = "/proc/self/fd";

/* The length of the path up to and including its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool names_descriptor(const char *path)
{
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

/* Follows symbolic links, even to a file that does not exist yet, so that the links survive. */
static pixcl_status follow_links(const char *path, char **target, pixcl_error *err)
{
    *target = strdup(path);
    for (int links = 0; *target && links < MOST_LINKS; links++) {
        char link[PATH_MAX], *from = *target;
        const int length = names_descriptor(from) ? -1 : (int)readlink(from, link, sizeof link);
        if (length <= 0)
            return PIXCL_OK;
        const int kept = link[0] == '/' ? 0 : folder_length(from);
        if (asprintf(target, "%.*s%.*s", kept, from, length, link) < 0)
            *target = NULL;
        free(from);
    }
    return *target ? pxl_fail(err, PIXCL_ERR_IO, "cannot create: its symbolic links form a loop")
                   : pxl_out_of_memory(err);
}

/* Gives the output a hidden name beside its path, by calling `make` until it finds a free one. */
static pixcl_status name_temporary(struct pxl_output *output,
                                   bool (*make)(struct pxl_output *output, const char *name),
                                   pixcl_error *err)
{
    static atomic_uint serial;
    for (;;) {
        char *name;
        if (asprintf(&name, "%.*s.pixcl-%d-%u.tmp", folder_length(output->path), output->path,
                     (int)getpid(), atomic_fetch_add(&serial, 1)) < 0)
            return pxl_out_of_memory(err);
        if (make(output, name)) {
            output->temporary = name;
            return PIXCL_OK;
        }
        const pixcl_status status = errno == EEXIST ? PIXCL_OK : pxl_fail_errno(err, "create");
        free(name);
        TRY(status);
    }
}

static bool create_named(struct pxl_output *output, const char *name)
{
    output->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return output->descriptor >= 0;
}

static bool link_unnamed(struct pxl_output *output, const char *name)
{
    char self[64];
    snprintf(self, sizeof self, "%s/%d", descriptor_folder, output->descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* A file without a name vanishes with its process, however that ends. */
static pixcl_status create_file(struct pxl_output *output, pixcl_error *err)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(output->path), output->path);
    if (access(descriptor_folder, X_OK) == 0)
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    return output->descriptor >= 0 ? PIXCL_OK : name_temporary(output, create_named, err);
}

static pixcl_status create_replacement(struct pxl_output *output, const struct stat *old,
                                       pixcl_error *err)
{
    if (faccessat(AT_FDCWD, output->path, W_OK, AT_EACCESS) != 0)
        return pxl_fail_errno(err, "replace");
    TRY(create_file(output, err));
    output->replaces = true;
    /* Only root may keep another's ownership, and some file systems have no permissions. */
    const bool same_group = fchown(output->descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(output->descriptor, (uid_t)-1, old->st_gid) == 0;
    fchmod(output->descriptor, old->st_mode & (same_group ? 0777 : 0707));
    return PIXCL_OK;
}

pixcl_status pxl_output_open(struct pxl_output *output, const char *path, bool patched,
                             pixcl_error *err)
{
    *output = PXL_OUTPUT_TO_MEMORY;
    if (strcmp(path, "-") == 0) {
        output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else {
        TRY(follow_links(path, &output->path, err));
        struct stat old;
        const bool exists = stat(output->path, &old) == 0;
        if (!exists || (S_ISREG(old.st_mode) && !names_descriptor(output->path))) {
            output->flush_at = FILE_BUFFER_BYTES;
            return exists ? create_replacement(output, &old, err) : create_file(output, err);
        }
        free(output->path);
        output->path = NULL;
        output->descriptor =
            open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | (S_ISREG(old.st_mode) ? O_APPEND : 0));
    }
    output->flush_at = patched ? SIZE_MAX : STREAM_BUFFER_BYTES;
    return output->descriptor >= 0 ? PIXCL_OK : pxl_fail_errno(err, "open");
}

/* File systems start to store a file before they let it replace another. Starting as it is written
 * overlaps that with the rest of the job. */
static void start_storing(const struct pxl_output *output, uint64_t from, uint64_t to)
{
    from -= from % STORED_AT_ONCE;
    to -= to % STORED_AT_ONCE;
    if (output->replaces && from < to)
        sync_file_range(output->descriptor, (off_t)from, (off_t)(to - from), SYNC_FILE_RANGE_WRITE);
}

static pixcl_status write_out(const struct pxl_output *output, uint64_t offset,
                              const uint8_t *bytes, size_t size, pixcl_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t taken = output->path ? pwrite(output->descriptor, bytes + done, size - done,
                                                    (off_t)(offset + done))
                                           : write(output->descriptor, bytes + done, size - done);
        if (taken >= 0)
            done += (size_t)taken;
        else if (errno != EINTR)
            return pxl_fail_errno(err, "write");
    }
    start_storing(output, offset, offset + size);
    return PIXCL_OK;
}

static pixcl_status flush(struct pxl_output *output, pixcl_error *err)
{
    TRY(write_out(output, output->flushed, output->bytes, output->length, err));
    output->flushed += output->length;
    output->length = 0;
    return PIXCL_OK;
}

pixcl_status pxl_output_write(struct pxl_output *output, const void *bytes, size_t size,
                              pixcl_error *err)
{
    if (size > output->flush_at - output->length)
        TRY(flush(output, err));
    if (size == 0 || size > output->flush_at) {
        output->flushed += size;
        return write_out(output, output->flushed - size, bytes, size, err);
    }
    if (size > output->capacity - output->length) {
        const size_t capacity = PXL_MAX(2 * (output->length + size), FILE_BUFFER_BYTES);
        uint8_t *grown = realloc(output->bytes, capacity);
        if (!grown)
            return pxl_out_of_memory(err);
        output->bytes = grown;
        output->capacity = capacity;
    }
    memcpy(output->bytes + output->length, bytes, size);
    output->length += size;
    return PIXCL_OK;
}

pixcl_status pxl_output_write_at(struct pxl_output *output, uint64_t offset, const void *bytes,
                                 size_t size, pixcl_error *err)
{
    while (pxl_output_size(output) < offset)
        TRY(pxl_output_write(output, "", 1, err));
    const size_t replaced = PXL_MIN(size, pxl_output_size(output) - offset);
    if (offset < output->flushed) {
        TRY(flush(output, err));
        TRY(write_out(output, offset, bytes, replaced, err));
    } else if (replaced) {
        memcpy(output->bytes + (offset - output->flushed), bytes, replaced);
    }
    return pxl_output_write(output, (const uint8_t *)bytes + replaced, size - replaced, err);
}

pixcl_status pxl_output_commit(struct pxl_output *output, pixcl_error *err)
{
    TRY(flush(output, err));
    if (!output->path || (!output->temporary && link_unnamed(output, output->path)))
        return PIXCL_OK;
    /* Only a rename replaces a file in one step. */
    if (!output->temporary)
        TRY(name_temporary(output, link_unnamed, err));
    /* A network file system reports a full disk on closing. */
    const int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed != 0 || rename(output->temporary, output->path) != 0)
        return pxl_fail_errno(err, "write");
    free(output->temporary);
    output->temporary = NULL;
    return PIXCL_OK;
}

void pxl_output_close(struct pxl_output *output)
{
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    free(output->bytes);
}
