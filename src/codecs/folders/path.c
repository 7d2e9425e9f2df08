#include "codecs/folders/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/system.h"
#include "base/text.h"
#include "codecs/codec.h"

void pxl_paths_add(struct pxl_paths *paths, char *path)
{
    char **items = path ? (char **)pxl_grow((void *)paths->items, paths->count, sizeof path) : NULL;
    if (!items) {
        paths->failed = true;
        free(path);
        return;
    }
    paths->items = items;
    paths->items[paths->count++] = path;
}

void pxl_paths_free(struct pxl_paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free((void *)paths->items);
    *paths = (struct pxl_paths){0};
}

char *pxl_new_path(const char *format, ...)
{
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    const int length = pxl_vformat(NULL, 0, format, args);
    char *path = length < 0 ? NULL : malloc((size_t)length + 1);
    if (path)
        pxl_vformat(path, (size_t)length + 1, format, again);
    va_end(again);
    va_end(args);
    return path;
}

char *pxl_join(const char *folder, const char *name)
{
    const bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return pxl_new_path("%s%s%s", folder, needs_slash ? "/" : "", name);
}

char *pxl_path_in(const char *folder, const char *name)
{
    char *path = pxl_join(folder, name);
    if (!path || (pxl_without_format(path) == path && strcmp(path, "-") != 0))
        return path;
    char *literal = pxl_join(".", path);
    free(path);
    return literal;
}

const char *pxl_base_name(const char *path)
{
    return path + pxl_folder_length(path);
}

const char *pxl_extension(const char *path)
{
    const char *name = pxl_base_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *pxl_without_format(const char *path)
{
    pxl_codec_for_prefix(&path);
    return path;
}

bool pxl_is_standard_stream(const char *path)
{
    const char *bare = path ? pxl_without_format(path) : "";
    int own;
    return strcmp(bare, "-") == 0 || strcmp(bare, "/dev/stdout") == 0 ||
           (pxl_names_descriptor(bare, &own) && own == STDOUT_FILENO);
}

bool pxl_is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

pixcl_status pxl_make_parents(const char *path, pixcl_error *err)
{
    char *folder = pxl_new_path("%.*s", pxl_folder_length(path), path);
    if (!folder)
        return pxl_out_of_memory(err);
    bool made = true;
    if (*folder && !pxl_is_folder(folder)) {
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
