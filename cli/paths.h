/* The library's functions for paths and files, as the command uses them: they report their trouble,
 * and do not return without memory. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "cli.h"
#include "codecs/folders/guard.h"
#include "codecs/folders/path.h"

#define cli_join(folder, name) ((char *)cli_must(pxl_join(folder, name)))
#define cli_path_in(folder, name) ((char *)cli_must(pxl_path_in(folder, name)))

void cli_paths_add(struct pxl_paths *paths, char *path);

/* Returns false after reporting each folder that could not be read. */
bool cli_walk(const char *folder, const char *excluded, struct pxl_paths *files);

/* Adds --profile's file, and returns false after reporting any clash. */
bool cli_guard_check(struct pxl_guard *guard, const struct cli *cli);

/* As pxl_place_file(). Returns false after reporting why not. */
bool cli_write_file(const char *path, const void *bytes, size_t size);

#endif
