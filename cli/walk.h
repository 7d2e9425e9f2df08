/* Folders and the paths of the files in them. */
#ifndef CLI_WALK_H
#define CLI_WALK_H

#include "cli.h"

/* Starts as {0}, and owns its strings. */
struct cli_paths {
    char **items;
    size_t count;
};

/* Takes over `path`. */
void cli_paths_add(struct cli_paths *paths, char *path);
void cli_paths_free(struct cli_paths *paths);

/* Adds the files under `folder`, relative to it and in strcmp() order. Links are followed, except
 * those that lead back up, and the subfolder `excluded` is left out unless that is NULL. Returns
 * false after reporting each folder that could not be read; the others' files are still added. */
bool cli_walk(const char *folder, const char *excluded, struct cli_paths *paths);

/* "FOLDER/NAME", which the caller frees. */
char *cli_join(const char *folder, const char *name);

bool cli_is_folder(const char *path);

/* Creates the folders above `path`. */
pixcl_status cli_make_parents(const char *path, pixcl_error *err);

const char *cli_base_name(const char *path);

/* The extension with its dot, or else the empty end of `path`. */
const char *cli_extension(const char *path);

/* What follows a prefix such as "png:", or else the whole path. */
const char *cli_without_format(const char *path);

/* As cli_join(), but spelt so that the library sees no prefix or standard stream in it. */
char *cli_path_in(const char *folder, const char *name);

#endif
