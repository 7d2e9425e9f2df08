#include "codecs/files/new_file.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/system.h"
#include "base/text.h"
#include "codecs/files/descriptor.h"

/* Names change only between hold_signals() and allow_signals(), which a signal handler on another
 * thread waits out. It then finds every temporary name in `named`. A child of fork() starts anew.
 */
static struct {
    atomic_int changing;
    atomic_bool abandoned, locked;
    struct pxl_new_file *named;
} names;

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

static void forget_names(void)
{
    names.changing = 0;
    names.locked = false;
    names.named = NULL;
}

static void forget_names_in_children(void)
{
    pthread_atfork(NULL, NULL, forget_names);
}

/* Returns false if the process is ending. Call allow_signals() either way. */
static bool hold_signals(sigset_t *previous)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, forget_names_in_children);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, previous);
    names.changing++;
    return !names.abandoned;
}

static void allow_signals(const sigset_t *previous)
{
    names.changing--;
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}

void pxl_abandon_files(void)
{
    names.abandoned = true;
    while (names.changing)
        pause_briefly();
    for (const struct pxl_new_file *file = names.named; file; file = file->next_named)
        unlink(file->temporary);
}

/* Takes over `name`, or forgets the file's name if that is NULL. */
static void set_temporary(struct pxl_new_file *file, char *name)
{
    while (atomic_exchange(&names.locked, true))
        pause_briefly();
    struct pxl_new_file **link = &names.named;
    while (*link && *link != file)
        link = &(*link)->next_named;
    *link = name ? file : file->next_named;
    free(file->temporary);
    file->temporary = name;
    names.locked = false;
}

/* Gives the file a hidden name beside its path, by calling `make` until it finds a free one. */
static pixcl_status name_temporarily(struct pxl_new_file *file,
                                     bool (*make)(struct pxl_new_file *file, const char *name),
                                     pixcl_error *err)
{
    static atomic_uint serial;
    for (;;) {
        char *name;
        if (asprintf(&name, "%.*s.pixcl-%d-%u.tmp", pxl_folder_length(file->path), file->path,
                     (int)getpid(), atomic_fetch_add(&serial, 1)) < 0)
            return pxl_out_of_memory(err);
        if (make(file, name)) {
            set_temporary(file, name);
            return PIXCL_OK;
        }
        const pixcl_status status = errno == EEXIST ? PIXCL_OK : pxl_fail_errno(err, "create");
        free(name);
        TRY(status);
    }
}

/* A replacement is private until it has the old file's rights. */
static mode_t first_mode(const struct pxl_new_file *file)
{
    return file->replaces ? 0600 : 0666;
}

static bool open_named(struct pxl_new_file *file, const char *name)
{
    file->descriptor = pxl_open(name, O_RDWR | O_CREAT | O_EXCL, first_mode(file));
    return file->descriptor >= 0;
}

static bool link_unnamed(struct pxl_new_file *file, const char *name)
{
    return pxl_give_name(file->descriptor, name);
}

static pixcl_status create_named(struct pxl_new_file *file, pixcl_error *err)
{
    return name_temporarily(file, open_named, err);
}

static pixcl_status uninterrupted(pixcl_status (*change)(struct pxl_new_file *, pixcl_error *),
                                  struct pxl_new_file *file, pixcl_error *err)
{
    sigset_t previous;
    const pixcl_status status = hold_signals(&previous)
                                    ? change(file, err)
                                    : pxl_fail(err, PIXCL_ERR_CANCELLED, "cancelled");
    allow_signals(&previous);
    return status;
}

pixcl_status pxl_new_file_open(const char *path, struct pxl_new_file **out, pixcl_error *err)
{
    struct pxl_new_file *file = *out = malloc(sizeof *file + strlen(path) + 1);
    if (!file)
        return pxl_out_of_memory(err);
    *file = (struct pxl_new_file){.descriptor = -1, .replaces = access(path, F_OK) == 0};
    memcpy(file->path, path, strlen(path) + 1);
    if (file->replaces && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return pxl_fail_errno(err, "replace");

    /* A file without a name vanishes with its process, however that ends. */
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", pxl_folder_length(path), path);
    file->descriptor = pxl_above_streams(pxl_open_unnamed(folder, first_mode(file)));
    return file->descriptor >= 0 ? PIXCL_OK : uninterrupted(create_named, file, err);
}

/* The room is claimed first, so that a full disk still spares the old content. */
static pixcl_status copy_bytes(int from, int to, pixcl_error *err)
{
    const off_t size = lseek(from, 0, SEEK_END);
    if (!pxl_reserve(to, size))
        return pxl_fail_errno(err, "write");
    for (off_t done = 0; done < size;) {
        uint8_t bytes[1 << 15];
        const ssize_t got = pread(from, bytes, sizeof bytes, done);
        if (got <= 0)
            return pxl_fail_errno(err, "write");
        TRY(pxl_write_all(to, bytes, (size_t)got, done, err));
        done += got;
    }
    return ftruncate(to, size) == 0 && fsync(to) == 0 ? PIXCL_OK : pxl_fail_errno(err, "write");
}

static pixcl_status copy_into_old(struct pxl_new_file *file, pixcl_error *err)
{
    const int old = pxl_open(file->path, O_WRONLY, 0);
    if (old < 0)
        return pxl_fail_errno(err, "replace");
    const pixcl_status status = copy_bytes(file->descriptor, old, err);
    close(old);
    return status;
}

static pixcl_status take_name(struct pxl_new_file *file, pixcl_error *err)
{
    if (!file->temporary && link_unnamed(file, file->path))
        return PIXCL_OK;
    /* Only a rename replaces a file in one step. */
    if (!file->temporary)
        TRY(name_temporarily(file, link_unnamed, err));
    /* A network file system reports a full disk on closing. */
    const int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 || rename(file->temporary, file->path) != 0)
        return pxl_fail_errno(err, "write");
    set_temporary(file, NULL);
    return PIXCL_OK;
}

/* A file system without owners or modes refuses the calls, but shows the same for all its files. */
static bool copy_rights(const char *from, int to)
{
    struct stat old, new;
    if (stat(from, &old) != 0 || fstat(to, &new) != 0)
        return false;
    const bool same_owners = new.st_uid == old.st_uid &&old.st_gid == new.st_gid;
    return (same_owners || fchown(to, old.st_uid, old.st_gid) == 0) &&
           pxl_copy_attributes(from, to) &&
           (fchmod(to, old.st_mode & 07777) == 0 || old.st_mode == new.st_mode);
}

pixcl_status pxl_new_file_commit(struct pxl_new_file *file, pixcl_error *err)
{
    if (file->replaces && access(file->path, F_OK) == 0) {
        /* Only root may give a file away, so another's stays theirs only if it is written into. */
        if (!copy_rights(file->path, file->descriptor))
            return uninterrupted(copy_into_old, file, err);
        if (fsync(file->descriptor) != 0 && errno != EINVAL)
            return pxl_fail_errno(err, "write");
    }
    return uninterrupted(take_name, file, err);
}

void pxl_new_file_close(struct pxl_new_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->temporary) {
        sigset_t previous;
        const bool goes_on = hold_signals(&previous);
        unlink(file->temporary);
        if (goes_on)
            set_temporary(file, NULL);
        allow_signals(&previous);
        if (!goes_on)
            return; /* the signal handler may be reading it */
    }
    free(file);
}
