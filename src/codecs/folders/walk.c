#include "codecs/folders/walk.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cancel.h"

struct walk {
    const char *root, *excluded;
    struct pxl_paths *files, *errors;
};

/* A folder on the way down from the root. */
struct level {
    const struct level *above;
    struct stat folder;
};

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_left_out(const struct walk *walk, const struct level *level)
{
    for (const struct level *up = level->above; up; up = up->above)
        if (same_file(&up->folder, &level->folder))
            return true;
    /* Looked up each time, since another process may have just created it. */
    struct stat excluded;
    return level->above && walk->excluded && stat(walk->excluded, &excluded) == 0 &&
           same_file(&excluded, &level->folder);
}

/* Pipes, devices and pixcl's unfinished files are neither. A broken link counts as a file, so that
 * its user hears of it. */
static bool sort_entries(const struct walk *walk, DIR *folder, const char *relative,
                         struct pxl_paths *folders)
{
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            fnmatch(".pixcl-*.tmp", entry->d_name, 0) == 0)
            continue;
        struct stat file;
        const bool is_file = entry->d_type == DT_REG ||
                             fstatat(dirfd(folder), entry->d_name, &file, 0) != 0 ||
                             S_ISREG(file.st_mode);
        if (is_file || S_ISDIR(file.st_mode))
            pxl_paths_add(is_file ? walk->files : folders, pxl_join(relative, entry->d_name));
    }
    return errno == 0;
}

static void read_folder(const struct walk *walk, const char *relative, struct level *level,
                        struct pxl_paths *folders)
{
    char *path = pxl_join(walk->root, relative);
    if (!path) {
        folders->failed = true;
        return;
    }
    const bool found = stat(path, &level->folder) == 0;
    bool complete = found && is_left_out(walk, level);
    DIR *folder = found && !complete ? opendir(path) : NULL;
    if (folder)
        complete = sort_entries(walk, folder, relative, folders);
    if (!complete) {
        pixcl_error err;
        pxl_error_set_errno(&err, "read the folder");
        pxl_paths_add(walk->errors, pxl_new_path("%s: %s", path, err.message));
    }
    if (folder)
        closedir(folder);
    free(path);
}

static pixcl_status visit(const struct walk *walk, const char *relative, const struct level *above,
                          pixcl_error *err)
{
    TRY(pxl_check_cancelled(err));
    struct level level = {above};
    struct pxl_paths folders = {0};
    read_folder(walk, relative, &level, &folders);
    const bool failed = folders.failed || walk->files->failed || walk->errors->failed;
    pixcl_status status = failed ? pxl_out_of_memory(err) : PIXCL_OK;
    for (size_t i = 0; status == PIXCL_OK && i < folders.count; i++)
        status = visit(walk, folders.items[i], &level, err);
    pxl_paths_free(&folders);
    return status;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

pixcl_status pxl_walk(const char *folder, const char *excluded, struct pxl_paths *files,
                      struct pxl_paths *errors, pixcl_error *err)
{
    const size_t first = files->count;
    TRY(visit(&(struct walk){folder, excluded, files, errors}, "", NULL, err));
    if (files->count > first)
        qsort((void *)(files->items + first), files->count - first, sizeof *files->items,
              compare_paths);
    return PIXCL_OK;
}
