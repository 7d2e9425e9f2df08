#include "codecs/files/output.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/system.h"
#include "base/text.h"
#include "codecs/files/descriptor.h"
#include "codecs/files/new_file.h"

/* What a stream has taken cannot be taken back, so it gets nothing until much has gone well. */
enum { FILE_BUFFER_BYTES = 1 << 17, STREAM_BUFFER_BYTES = 1 << 24 };
enum { MOST_LINKS = 40, STORED_AT_ONCE = 1 << 23 };

/* Follows symbolic links, even to a file that does not exist yet, so that the links survive. */
static pixcl_status follow_links(char path[PATH_MAX], pixcl_error *err)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        const int length = (int)readlink(path, link, sizeof link);
        if (length <= 0 || pxl_names_descriptor(path, &(int){0}))
            return PIXCL_OK;
        const int kept = link[0] == '/' ? 0 : pxl_folder_length(path);
        errno = ENAMETOOLONG;
        if (snprintf(path + kept, (size_t)(PATH_MAX - kept), "%.*s", length, link) >=
            PATH_MAX - kept)
            return pxl_fail_errno(err, "create");
    }
    return pxl_fail(err, PIXCL_ERR_IO, "cannot create: its symbolic links form a loop");
}

/* One of the process's own descriptors is shared, and not opened again, so that what was written to
 * it before and what will be afterwards both stay. */
static int open_stream(const char *path)
{
    int own = STDOUT_FILENO;
    if (strcmp(path, "-") != 0)
        pxl_names_descriptor(path, &own);
    return own >= 0 ? pxl_duplicate(own) : pxl_open(path, O_WRONLY | O_APPEND, 0);
}

static bool is_stream(const char *path)
{
    struct stat old;
    return strcmp(path, "-") == 0 || pxl_names_descriptor(path, &(int){0}) ||
           (stat(path, &old) == 0 && !S_ISREG(old.st_mode));
}

pixcl_status pxl_output_open(struct pxl_output *output, const char *path, bool patched,
                             pixcl_error *err)
{
    *output = PXL_OUTPUT_TO_MEMORY;
    char target[PATH_MAX];
    errno = ENAMETOOLONG;
    /* The "./" keeps a link to a file called "-" from passing for standard output. */
    const bool is_bare = !strchr(path, '/') && strcmp(path, "-") != 0;
    if (snprintf(target, sizeof target, "%s%s", is_bare ? "./" : "", path) >= PATH_MAX)
        return pxl_fail_errno(err, "create");
    if (strcmp(path, "-") != 0)
        TRY(follow_links(target, err));
    if (!is_stream(target)) {
        output->flush_at = FILE_BUFFER_BYTES;
        return pxl_new_file_open(target, &output->file, err);
    }
    output->flush_at = patched ? SIZE_MAX : STREAM_BUFFER_BYTES;
    output->stream = open_stream(target);
    return output->stream >= 0 ? PIXCL_OK : pxl_fail_errno(err, "open");
}

/* A file is stored before it replaces another. Starting on that as it is written overlaps it with
 * the rest of the job. */
static void start_storing(const struct pxl_new_file *file, uint64_t from, uint64_t to)
{
    from -= from % STORED_AT_ONCE;
    to -= to % STORED_AT_ONCE;
    if (file->replaces && from < to)
        pxl_advise_sync(file->descriptor, from, to - from);
}

static pixcl_status write_out(const struct pxl_output *output, uint64_t offset,
                              const uint8_t *bytes, size_t size, pixcl_error *err)
{
    if (!output->file)
        return pxl_write_all(output->stream, bytes, size, -1, err);
    TRY(pxl_write_all(output->file->descriptor, bytes, size, (off_t)offset, err));
    start_storing(output->file, offset, offset + size);
    return PIXCL_OK;
}

static pixcl_status flush(struct pxl_output *output, pixcl_error *err)
{
    TRY(write_out(output, output->flushed, output->bytes, output->length, err));
    output->flushed += output->length;
    output->length = 0;
    return PIXCL_OK;
}

static pixcl_status make_way(struct pxl_output *output, size_t size, pixcl_error *err)
{
    TRY(pxl_check_cancelled(err));
    return output->length + size > output->flush_at ? flush(output, err) : PIXCL_OK;
}

pixcl_status pxl_output_extend(struct pxl_output *output, size_t size, uint8_t **room,
                               pixcl_error *err)
{
    TRY(make_way(output, size, err));
    if (size >= output->capacity - output->length) {
        const size_t capacity = 2 * output->length + size + FILE_BUFFER_BYTES;
        uint8_t *grown = realloc(output->bytes, capacity);
        if (!grown)
            return pxl_out_of_memory(err);
        output->bytes = grown;
        output->capacity = capacity;
    }
    *room = output->bytes + output->length;
    output->length += size;
    return PIXCL_OK;
}

pixcl_status pxl_output_write(struct pxl_output *output, const void *bytes, size_t size,
                              pixcl_error *err)
{
    if (size == 0 || size > output->flush_at) {
        TRY(make_way(output, size, err));
        output->flushed += size;
        return write_out(output, output->flushed - size, bytes, size, err);
    }
    uint8_t *room;
    TRY(pxl_output_extend(output, size, &room, err));
    memcpy(room, bytes, size);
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

pixcl_status pxl_output_read_at(struct pxl_output *output, uint64_t offset, void *bytes,
                                size_t size, pixcl_error *err)
{
    if (offset >= output->flushed) {
        memcpy(bytes, output->bytes + (offset - output->flushed), size);
        return PIXCL_OK;
    }
    TRY(flush(output, err));
    errno = EIO;
    return pread(output->file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size
               ? PIXCL_OK
               : pxl_fail_errno(err, "read");
}

pixcl_status pxl_output_commit(struct pxl_output *output, pixcl_error *err)
{
    TRY(flush(output, err));
    return output->file ? pxl_new_file_commit(output->file, err) : PIXCL_OK;
}

void pxl_output_close(struct pxl_output *output)
{
    if (output->stream >= 0)
        close(output->stream);
    pxl_new_file_close(output->file);
    free(output->bytes);
}

const char *pxl_output_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

pixcl_status pxl_write_file(const char *path, const void *bytes, size_t size, pixcl_error *err)
{
    struct pxl_output output;
    pixcl_status status = pxl_output_open(&output, path, false, err);
    if (status == PIXCL_OK)
        status = pxl_output_write(&output, bytes, size, err);
    if (status == PIXCL_OK)
        status = pxl_output_commit(&output, err);
    pxl_output_close(&output);
    if (status != PIXCL_OK)
        pxl_error_prefix(err, "%s", pxl_output_name(path));
    return status;
}
