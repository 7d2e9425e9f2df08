#include "codecs/files/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/cancel.h"
#include "codecs/files/descriptor.h"

enum { CURSOR_BYTES = 1 << 16, SMALL_FILE_BYTES = 1 << 17, COPIED_BYTES = 1 << 19 };

/* Past this many bytes in all, a file that may be held by its name is. */
enum { MOST_HELD_BYTES = 32 << 20 };

/* A large file is held by its descriptor, and anything else as `bytes` or by its `name`. */
struct pxl_input {
    atomic_int references;
    uint64_t size;
    uint8_t *bytes;
    bool is_lent;
    int descriptor;
    char *name;
    uint64_t counted;   /* in `held_bytes` */
    struct stat opened; /* all zero unless it is a regular file */
};

static atomic_uint held_descriptors;
static _Atomic uint64_t held_bytes;

/* Images may hold a quarter of the process's descriptors. */
static bool reserve_descriptor(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (atomic_fetch_add(&held_descriptors, 1) < limit.rlim_cur / 4)
        return true;
    atomic_fetch_sub(&held_descriptors, 1);
    return false;
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* A writer can set the time of modification back, but not that of the last change of any kind.
 * That one also moves when the file is renamed or loses its name, so it is trusted only briefly. */
static pixcl_status check_unchanged(int descriptor, const struct stat *opened,
                                    const struct stat *recent, struct stat *now, pixcl_error *err)
{
    if (fstat(descriptor, now) != 0)
        return pxl_fail_errno(err, "read");
    const bool written =
        now->st_size != opened->st_size || !same_time(now->st_mtim, opened->st_mtim) ||
        (recent && now->st_nlink == recent->st_nlink && !same_time(now->st_ctim, recent->st_ctim));
    return written ? pxl_overwritten(err) : PIXCL_OK;
}

static pixcl_status read_to_end(struct pxl_input *input, int descriptor, size_t expected,
                                pixcl_error *err)
{
    for (size_t capacity = 0;;) {
        if (input->size == capacity) {
            capacity = capacity ? 2 * capacity : expected + 1;
            uint8_t *grown = realloc(input->bytes, capacity);
            if (!grown)
                return pxl_out_of_memory(err);
            input->bytes = grown;
        }
        const ssize_t got = read(descriptor, input->bytes + input->size, capacity - input->size);
        if (got == 0)
            return PIXCL_OK;
        if (got > 0)
            input->size += (size_t)got;
        else if (!pxl_can_retry(descriptor, false))
            return pxl_fail_errno(err, "read");
    }
}

static pixcl_status read_whole(struct pxl_input *input, int descriptor, pixcl_error *err)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return read_to_end(input, descriptor, CURSOR_BYTES, err);
    input->opened = file;
    TRY(read_to_end(input, descriptor, (size_t)file.st_size, err));
    return check_unchanged(descriptor, &input->opened, &input->opened, &file, err);
}

static pixcl_status hold_file(struct pxl_input *input, const char *path, bool may_reopen,
                              pixcl_error *err)
{
    const int descriptor = pxl_open(path, O_RDONLY, 0);
    if (descriptor < 0)
        return pxl_fail_errno(err, "open");
    struct stat file;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
        if (file.st_size > SMALL_FILE_BYTES && reserve_descriptor())
            input->descriptor = descriptor;
        else if (may_reopen && file.st_nlink &&
                 held_bytes + (uint64_t)file.st_size > MOST_HELD_BYTES)
            input->name = realpath(path, NULL);
    }
    pixcl_status status = PIXCL_OK;
    if (input->descriptor >= 0 || input->name) {
        input->size = (uint64_t)file.st_size;
        input->opened = file;
    } else {
        status = read_whole(input, descriptor, err);
        held_bytes += input->counted = input->size;
    }
    if (input->descriptor < 0)
        close(descriptor);
    return status;
}

/* Gives a descriptor of the very file that was opened, for leave(). */
static pixcl_status visit(const struct pxl_input *input, int *descriptor, pixcl_error *err)
{
    *descriptor = input->name ? pxl_open(input->name, O_RDONLY | O_NONBLOCK, 0) : input->descriptor;
    struct stat now;
    if (*descriptor < 0 || (input->name && fstat(*descriptor, &now) != 0))
        return pxl_fail_errno(err, "open");
    const bool is_another =
        input->name && (now.st_dev != input->opened.st_dev || now.st_ino != input->opened.st_ino);
    return is_another ? pxl_overwritten(err) : PIXCL_OK;
}

static void leave(const struct pxl_input *input, int descriptor)
{
    if (input->name && descriptor >= 0)
        close(descriptor);
}

static struct pxl_input *new_input(void)
{
    struct pxl_input *input = malloc(sizeof *input);
    if (input)
        *input = (struct pxl_input){.references = 1, .descriptor = -1};
    return input;
}

static pixcl_status open_input(const char *path, bool may_reopen, struct pxl_input **out,
                               pixcl_error *err)
{
    *out = new_input();
    if (!*out)
        return pxl_out_of_memory(err);
    const pixcl_status status = strcmp(path, "-") == 0 ? read_whole(*out, STDIN_FILENO, err)
                                                       : hold_file(*out, path, may_reopen, err);
    if (status != PIXCL_OK) {
        pxl_input_release(*out);
        *out = NULL;
    }
    return status;
}

pixcl_status pxl_input_open(const char *path, struct pxl_input **out, pixcl_error *err)
{
    return open_input(path, false, out, err);
}

pixcl_status pxl_input_open_one_of_many(const char *path, struct pxl_input **out, pixcl_error *err)
{
    return open_input(path, true, out, err);
}

pixcl_status pxl_input_open_start(const char *path, struct pxl_input **out, pixcl_error *err)
{
    *out = NULL;
    const int descriptor = pxl_open(path, O_RDONLY | O_NONBLOCK, 0);
    if (descriptor < 0)
        return pxl_fail_errno(err, "open");
    uint8_t start[256];
    const ssize_t got = pread(descriptor, start, sizeof start, 0);
    const pixcl_status status =
        got < 0 ? pxl_fail_errno(err, "read") : pxl_input_copy(start, (size_t)got, out, err);
    close(descriptor);
    return status;
}

struct copying {
    uint8_t *to;
    const uint8_t *from;
    size_t size;
};

static void copy_piece(void *user, int index)
{
    const struct copying *copying = user;
    const size_t offset = (size_t)index * COPIED_BYTES;
    memcpy(copying->to + offset, copying->from + offset,
           PXL_MIN(copying->size - offset, COPIED_BYTES));
}

pixcl_status pxl_input_copy_on(struct pxl_pool *pool, const void *bytes, size_t size,
                               struct pxl_input **out, pixcl_error *err)
{
    uint8_t *copy = pxl_alloc_large(size);
    *out = copy ? new_input() : NULL;
    if (!*out) {
        free(copy);
        return pxl_out_of_memory(err);
    }
    if (pool && size > COPIED_BYTES)
        pxl_pool_for(pool, (int)((size - 1) / COPIED_BYTES + 1), copy_piece,
                     &(struct copying){copy, bytes, size});
    else if (size)
        memcpy(copy, bytes, size);
    (*out)->bytes = copy;
    (*out)->size = size;
    return PIXCL_OK;
}

pixcl_status pxl_input_copy(const void *bytes, size_t size, struct pxl_input **out,
                            pixcl_error *err)
{
    return pxl_input_copy_on(NULL, bytes, size, out, err);
}

pixcl_status pxl_input_lend(const void *bytes, size_t size, struct pxl_input **out,
                            pixcl_error *err)
{
    *out = new_input();
    if (!*out)
        return pxl_out_of_memory(err);
    (*out)->bytes = (uint8_t *)(size ? bytes : "");
    (*out)->size = size;
    (*out)->is_lent = true;
    return PIXCL_OK;
}

struct pxl_input *pxl_input_retain(struct pxl_input *input)
{
    atomic_fetch_add(&input->references, 1);
    return input;
}

void pxl_input_release(struct pxl_input *input)
{
    if (!input || atomic_fetch_sub(&input->references, 1) != 1)
        return;
    if (input->descriptor >= 0) {
        close(input->descriptor);
        atomic_fetch_sub(&held_descriptors, 1);
    }
    if (!input->is_lent)
        free(input->bytes);
    held_bytes -= input->counted;
    free(input->name);
    free(input);
}

uint64_t pxl_input_size(const struct pxl_input *input)
{
    return input->size;
}

pixcl_status pxl_input_check(const struct pxl_input *input, struct stat *seen, pixcl_error *err)
{
    if (input->bytes)
        return PIXCL_OK;
    const struct stat recent = *seen;
    int descriptor;
    pixcl_status status = visit(input, &descriptor, err);
    if (status == PIXCL_OK)
        status =
            check_unchanged(descriptor, &input->opened, recent.st_ino ? &recent : NULL, seen, err);
    leave(input, descriptor);
    return status;
}

static pixcl_status read_at(int descriptor, uint64_t offset, uint8_t *bytes, size_t size,
                            pixcl_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return pxl_truncated(err);
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return pxl_fail_errno(err, "read");
    }
    return PIXCL_OK;
}

pixcl_status pxl_input_read(const struct pxl_input *input, uint64_t offset, void *bytes,
                            size_t size, pixcl_error *err)
{
    if (offset > input->size || size > input->size - offset)
        return pxl_truncated(err);
    if (input->bytes) {
        memcpy(bytes, input->bytes + offset, size);
        return PIXCL_OK;
    }
    int descriptor;
    pixcl_status status = visit(input, &descriptor, err);
    if (status == PIXCL_OK)
        status = read_at(descriptor, offset, bytes, size, err);
    leave(input, descriptor);
    return status;
}

pixcl_status pxl_cursor_fill(struct pxl_cursor *cursor, pixcl_error *err)
{
    const struct pxl_input *input = cursor->input;
    if (cursor->available)
        return PIXCL_OK;
    if (cursor->offset >= input->size)
        return pxl_truncated(err);
    TRY(pxl_check_cancelled(err));
    const size_t size = PXL_MIN(input->size - cursor->offset, CURSOR_BYTES);
    if (input->bytes) {
        cursor->next = input->bytes + cursor->offset;
    } else {
        if (!cursor->buffer && !(cursor->buffer = malloc(CURSOR_BYTES)))
            return pxl_out_of_memory(err);
        TRY(pxl_input_read(input, cursor->offset, cursor->buffer, size, err));
        cursor->next = cursor->buffer;
    }
    cursor->available = size;
    return PIXCL_OK;
}

pixcl_status pxl_cursor_read(struct pxl_cursor *cursor, void *bytes, size_t size, pixcl_error *err)
{
    for (size_t done = 0; done < size;) {
        TRY(pxl_cursor_fill(cursor, err));
        const size_t part = PXL_MIN(size - done, cursor->available);
        memcpy((uint8_t *)bytes + done, cursor->next, part);
        pxl_cursor_skip(cursor, part);
        done += part;
    }
    return PIXCL_OK;
}

void pxl_cursor_skip(struct pxl_cursor *cursor, uint64_t size)
{
    cursor->offset += size;
    if (size < cursor->available) {
        cursor->next += size;
        cursor->available -= size;
    } else {
        cursor->available = 0;
    }
}

void pxl_cursor_back(struct pxl_cursor *cursor)
{
    cursor->offset--;
    if (cursor->available) {
        cursor->next--;
        cursor->available++;
    }
}

void pxl_cursor_close(struct pxl_cursor *cursor)
{
    free(cursor->buffer);
}
