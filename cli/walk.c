#include "walk.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "codecs/codec.h"

void cli_paths_add(struct cli_paths *paths, char *path)
{
    paths->items = (char **)cli_must(pxl_grow((void *)paths->items, paths->count, sizeof path));
    paths->items[paths->count++] = path;
}

void cli_paths_free(struct cli_paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free((void *)paths->items);
    *paths = (struct cli_paths){0};
}

char *cli_join(const char *folder, const char *name)
{
    const bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return cli_format("%s%s%s", folder, needs_slash ? "/" : "", name);
}

bool cli_is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

pixcl_status cli_make_parents(const char *path, pixcl_error *err)
{
    char *folder = cli_format("%.*s", pxl_folder_length(path), path);
    bool made = true;
    if (*folder && !cli_is_folder(folder)) {
        for (char *slash = folder; made && (slash = strchr(slash + 1, '/'));) {
            *slash = '\0';
            made = mkdir(folder, 0777) == 0 || errno == EEXIST;
            *slash = '/';
        }
    }
    const pixcl_status status = made ? PIXCL_OK : pxl_fail_errno(err, "create its folder");
    if (!made)
        pxl_error_prefix(err, "%s", path);
    free(folder);
    return status;
}

const char *cli_base_name(const char *path)
{
    return path + pxl_folder_length(path);
}

const char *cli_extension(const char *path)
{
    const char *name = cli_base_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *cli_without_format(const char *path)
{
    pxl_codec_for_prefix(&path);
    return path;
}

char *cli_path_in(const char *folder, const char *name)
{
    char *path = cli_join(folder, name);
    if (cli_without_format(path) == path && strcmp(path, "-") != 0)
        return path;
    char *literal = cli_join(".", path);
    free(path);
    return literal;
}

struct walk {
    const char *root, *excluded;
    struct cli_paths *files;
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
                         struct cli_paths *folders)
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
            cli_paths_add(is_file ? walk->files : folders, cli_join(relative, entry->d_name));
    }
    return errno == 0;
}

static bool visit(const struct walk *walk, const char *relative, const struct level *above)
{
    struct level level = {above};
    struct cli_paths folders = {0};
    char *path = cli_join(walk->root, relative);
    const bool found = stat(path, &level.folder) == 0;
    bool complete = found && is_left_out(walk, &level);
    DIR *folder = found && !complete ? opendir(path) : NULL;
    if (folder)
        complete = sort_entries(walk, folder, relative, &folders);
    if (!complete)
        cli_fail("%s: cannot read the folder: %s", path, strerror(errno));
    if (folder)
        closedir(folder);
    free(path);

    for (size_t i = 0; i < folders.count; i++)
        complete &= visit(walk, folders.items[i], &level);
    cli_paths_free(&folders);
    return complete;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool cli_walk(const char *folder, const char *excluded, struct cli_paths *paths)
{
    const size_t first = paths->count;
    const bool complete = visit(&(struct walk){folder, excluded, paths}, "", NULL);
    if (paths->count > first)
        qsort((void *)(paths->items + first), paths->count - first, sizeof *paths->items,
              compare_paths);
    return complete;
}
