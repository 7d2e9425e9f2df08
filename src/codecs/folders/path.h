/* Paths as text, and lists of them. What returns a new path returns NULL if memory ran out, and the
 * caller frees it. */
#ifndef PXL_CODECS_FOLDERS_PATH_H
#define PXL_CODECS_FOLDERS_PATH_H

#include "base/error.h"

/* Starts as {0}, and owns its strings. `failed` is set once memory runs out. */
struct pxl_paths {
    char **items;
    size_t count;
    bool failed;
};

/* Takes over `path`, which is NULL if there was no memory for it. */
void pxl_paths_add(struct pxl_paths *paths, char *path);
void pxl_paths_free(struct pxl_paths *paths);

char *pxl_new_path(const char *format, ...) PXL_PRINTF(1);

/* "FOLDER/NAME" */
char *pxl_join(const char *folder, const char *name);

/* The same, but spelt so that a loader sees no prefix or standard stream in it. */
char *pxl_path_in(const char *folder, const char *name);

const char *pxl_base_name(const char *path);

/* The extension with its dot, or else the empty end of `path`. */
const char *pxl_extension(const char *path);

/* What follows a prefix such as "png:", or else the whole path. */
const char *pxl_without_format(const char *path);

/* Whether `path` is "-" or leads to standard output. Accepts NULL. */
bool pxl_is_standard_stream(const char *path);

bool pxl_is_folder(const char *path);

/* Creates the folders above `path`. */
pixcl_status pxl_make_parents(const char *path, pixcl_error *err);

#endif
