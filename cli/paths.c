#include "paths.h"

#include <stdio.h>

#include "codecs/folders/walk.h"
#include "codecs/folders/whole_file.h"

void cli_paths_add(struct pxl_paths *paths, char *path)
{
    pxl_paths_add(paths, path);
    cli_must(paths->failed ? NULL : paths);
}

bool cli_walk(const char *folder, const char *excluded, struct pxl_paths *files)
{
    struct pxl_paths errors = {0};
    pixcl_error err;
    bool complete =
        pxl_walk(folder, excluded, files, &errors, &err) == PIXCL_OK || cli_fail("%s", err.message);
    for (size_t i = 0; i < errors.count; i++)
        complete = cli_fail("%s", errors.items[i]);
    pxl_paths_free(&errors);
    return complete;
}

bool cli_guard_check(struct pxl_guard *guard, const struct cli *cli)
{
    pixcl_error err;
    pxl_guard_output(guard, cli_value(cli, "--profile"), "--profile");
    if (pxl_guard_check(guard, &err) != PIXCL_OK)
        return cli_fail("%s", err.message);
    cli_profile_permit();
    return true;
}

bool cli_write_file(const char *path, const void *bytes, size_t size)
{
    pixcl_error err;
    fflush(stdout); /* which `path` may name */
    return pxl_place_file(path, bytes, size, &err) == PIXCL_OK || cli_fail("%s", err.message);
}
