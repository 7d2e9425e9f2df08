#include "codecs/folders/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "codecs/folders/path.h"
#include "codecs/folders/whole_file.h"

enum { MOST_LINKS = 40 };

/* Adds one name to a path that has no link or dot in it, and keeps it so. */
static bool descend(char real[PATH_MAX], const char *name, size_t length, int *links);

static bool follow(char real[PATH_MAX], const char *path, int *links)
{
    if (*path == '/')
        *real = '\0';
    for (size_t length; *path; path += length + (path[length] == '/'))
        if ((length = strcspn(path, "/")) > 0 && !descend(real, path, length, links))
            return false;
    return true;
}

static bool descend(char real[PATH_MAX], const char *name, size_t length, int *links)
{
    char *end = real + strlen(real), target[PATH_MAX];
    if (length <= 2 && strncmp(name, "..", length) == 0) {
        if (length == 2 && end > real)
            *strrchr(real, '/') = '\0';
        return true;
    }
    if (snprintf(end, (size_t)(real + PATH_MAX - end), "/%.*s", (int)length, name) >=
        real + PATH_MAX - end)
        return false;
    const ssize_t size = readlink(real, target, sizeof target - 1);
    if (size <= 0)
        return true;
    target[size] = *end = '\0';
    return ++*links <= MOST_LINKS && follow(real, target, links);
}

bool pxl_resolve(const char *path, char real[PATH_MAX])
{
    int links = 0;
    if (*path != '/' && !getcwd(real, PATH_MAX))
        return false;
    if (*path == '/' || strcmp(real, "/") == 0)
        *real = '\0';
    return follow(real, path, &links);
}

/* A file, or a folder and the path that is missing below it. */
struct identity {
    dev_t device;
    ino_t inode;
    const char *below;
};

static int compare_identities(struct identity a, struct identity b)
{
    if (a.device != b.device)
        return a.device < b.device ? -1 : 1;
    return a.inode != b.inode ? (a.inode < b.inode ? -1 : 1) : strcmp(a.below, b.below);
}

/* Of the first `length` characters of a resolved path. Mounts make even those ambiguous. */
static struct identity identify(const char *real, size_t length, struct stat *found)
{
    char known[PATH_MAX];
    memcpy(known, real, length);
    known[length] = '\0';
    while (stat(*known ? known : "/", found) != 0 && *known)
        *strrchr(known, '/') = '\0';
    return (struct identity){found->st_dev, found->st_ino, real + strlen(known)};
}

bool pxl_lies_within(const char *path, const char *place)
{
    char inner[PATH_MAX], outer[PATH_MAX];
    struct stat found;
    if (!pxl_resolve(path, inner) || !pxl_resolve(place, outer))
        return false;
    const struct identity wanted = identify(outer, strlen(outer), &found);
    for (char *slash = inner + strlen(inner); slash; slash = strrchr(inner, '/')) {
        *slash = '\0';
        if (compare_identities(identify(inner, strlen(inner), &found), wanted) == 0)
            return true;
    }
    return false;
}

struct pxl_guarded {
    struct identity file;
    struct identity entry; /* which tells a file's hard links apart */
    bool written;
    const char *path, *other; /* its maker, or its due */
    char *text;               /* that all of those point into */
};

/* Returns false for a path that can hold no file: a stream, a device, or nonsense. */
static bool locate(const char *real, struct pxl_guarded *guarded)
{
    struct stat found;
    guarded->file = guarded->entry = identify(real, strlen(real), &found);
    if (*guarded->file.below)
        return S_ISDIR(found.st_mode);
    const bool is_file = S_ISREG(found.st_mode);
    if (is_file && found.st_nlink > 1) {
        guarded->entry = identify(real, (size_t)(strrchr(real, '/') - real), &found);
        guarded->entry.below = strrchr(real, '/');
    }
    return is_file;
}

static void add(struct pxl_guard *guard, const char *path, bool written, const char *other)
{
    char real[PATH_MAX];
    if (!path || !*path || strcmp(path, "-") == 0 || !pxl_resolve(path, real))
        return;
    struct pxl_guarded *files = pxl_grow(guard->files, guard->count, sizeof *files);
    guard->files = files ? files : guard->files;
    struct pxl_guarded file = {.written = written};
    if (files)
        file.text = pxl_new_path("%s%c%s%c%s", real, '\0', path, '\0', other ? other : "");
    if (!file.text) {
        guard->failed = true;
        return;
    }
    file.path = file.text + strlen(real) + 1;
    file.other = file.path + strlen(path) + 1;
    if (locate(file.text, &file))
        guard->files[guard->count++] = file;
    else
        free(file.text);
}

void pxl_guard_input(struct pxl_guard *guard, const char *path, const char *due)
{
    add(guard, path, false, due);
}

void pxl_guard_word(struct pxl_guard *guard, const char *word)
{
    const char *starts[] = {word, pxl_without_format(word)};
    for (int i = 0; i < 1 + (starts[1] != word); i++) {
        if (strcmp(starts[i], "-") == 0)
            add(guard, "/dev/stdin", false, NULL);
        const char *ends[] = {strchr(word, '\0'), strrchr(starts[i], '['), strrchr(starts[i], '#')};
        for (int j = 0; j < COUNT(ends); j++) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%.*s", ends[j] ? (int)(ends[j] - starts[i]) : 0,
                     starts[i]);
            add(guard, path, false, NULL);
        }
    }
}

void pxl_guard_output(struct pxl_guard *guard, const char *path, const char *maker)
{
    add(guard, path, true, maker);
}

/* A file's inputs come first, and outputs that take the same name lie together. */
static int compare_guarded(const void *left, const void *right)
{
    const struct pxl_guarded *a = left, *b = right;
    int order = compare_identities(a->file, b->file);
    order = order ? order : a->written - b->written;
    order = order ? order : compare_identities(a->entry, b->entry);
    return order ? order : strcmp(a->other, b->other);
}

pixcl_status pxl_guard_check(struct pxl_guard *guard, pixcl_error *err)
{
    if (guard->failed)
        return pxl_out_of_memory(err);
    if (guard->count)
        qsort(guard->files, guard->count, sizeof *guard->files, compare_guarded);
    for (size_t i = 1; i < guard->count; i++) {
        const struct pxl_guarded *first = &guard->files[i - 1], *second = &guard->files[i];
        if (!second->written || compare_identities(first->file, second->file) != 0)
            continue;
        if (!first->written)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT,
                            "%s is an input, and would be overwritten as %s, the output of %s",
                            first->path, second->path, second->other);
        if (compare_identities(first->entry, second->entry) == 0)
            return pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s and %s would both be written to %s",
                            first->other, second->other, second->path);
    }
    return PIXCL_OK;
}

static int compare_files(const void *left, const void *right)
{
    return compare_identities(((const struct pxl_guarded *)left)->file,
                              ((const struct pxl_guarded *)right)->file);
}

static const struct pxl_guarded *find(const struct pxl_guard *guard, const char *path,
                                      char real[PATH_MAX], struct pxl_guarded *key)
{
    return guard->count && pxl_resolve(path, real) && locate(real, key)
               ? bsearch(key, guard->files, guard->count, sizeof *key, compare_files)
               : NULL;
}

bool pxl_guard_has(const struct pxl_guard *guard, const char *path)
{
    char real[PATH_MAX];
    bool has = find(guard, path, real, &(struct pxl_guarded){0}) != NULL;
    /* An output is known by another identity once its folder has been made. */
    const size_t count = !has && pxl_resolve(path, real) ? guard->count : 0;
    for (size_t i = 0; i < count && !has; i++)
        has = strcmp(guard->files[i].text, real) == 0;
    return has;
}

const char *pxl_guard_victim(const struct pxl_guard *guard, const char *from, const char *to)
{
    char real[PATH_MAX];
    struct pxl_guarded key;
    const struct pxl_guarded *own = find(guard, to, real, &key), *end = guard->files + guard->count;
    if (!own)
        return NULL;
    while (own > guard->files && compare_files(own - 1, &key) == 0)
        own--;
    for (; own < end && compare_files(own, &key) == 0; own++)
        if (compare_identities(own->entry, key.entry) == 0 && strcmp(own->other, from) != 0 &&
            !pxl_same_bytes(own->other, from))
            return own->path;
    return NULL;
}

const char *pxl_guard_below(const struct pxl_guard *guard, const char *folder)
{
    char real[PATH_MAX];
    if (!pxl_resolve(folder, real))
        return NULL;
    const size_t length = strlen(real);
    for (size_t i = 0; i < guard->count; i++)
        if (strncmp(guard->files[i].text, real, length) == 0 && guard->files[i].text[length] == '/')
            return guard->files[i].path;
    return NULL;
}

void pxl_guard_free(struct pxl_guard *guard)
{
    for (size_t i = 0; i < guard->count; i++)
        free(guard->files[i].text);
    free(guard->files);
    *guard = (struct pxl_guard){0};
}
