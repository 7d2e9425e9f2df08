/* Links under ImageMagick's names. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "paths.h"

/* This program's file, found as the shell found it. */
static bool find_self(const char *program, char self[PATH_MAX])
{
    if (strchr(program, '/'))
        return realpath(program, self);
    for (const char *path = getenv("PATH"); path; path = strchr(path, ':'), path += path != NULL) {
        const int length = (int)strcspn(path, ":");
        char *file = cli_format("%.*s%s%s", length, path, length ? "/" : "", program);
        const bool found = access(file, X_OK) == 0 && !pxl_is_folder(file) && realpath(file, self);
        free(file);
        if (found)
            return true;
    }
    return false;
}

/* Whether it is a link to this pixcl, to another, or to one that is gone. */
static bool is_ours(const char *path, const char *self)
{
    char target[PATH_MAX] = "";
    return readlink(path, target, sizeof target - 1) > 0 &&
           (strcmp(target, self) == 0 || strcmp(pxl_base_name(target), "pixcl") == 0);
}

static bool is_free(const char *path, const char *self)
{
    struct stat file;
    return lstat(path, &file) != 0 || is_ours(path, self) ||
           cli_fail("%s is there already, and is not pixcl; choose a folder that comes before it "
                    "on PATH",
                    path);
}

static bool remove_link(const char *path, const char *self)
{
    return !is_ours(path, self) || unlink(path) == 0 || cli_fail("%s: %s", path, strerror(errno));
}

static bool make_link(const char *path, const char *self)
{
    pixcl_error err;
    if (pxl_make_parents(path, &err) != PIXCL_OK)
        return cli_fail("%s", err.message);
    return remove_link(path, self) &&
           (symlink(self, path) == 0 || cli_fail("%s: %s", path, strerror(errno)));
}

static bool for_each_name(const char *folder, const char *self,
                          bool (*visit)(const char *path, const char *self))
{
    static const char *const names[] = {"magick",    "convert", "identify", "mogrify",
                                        "composite", "montage", "compare"};
    bool is_fine = true;
    for (int i = 0; is_fine && i < COUNT(names); i++) {
        char *path = cli_join(folder, names[i]);
        is_fine = visit(path, self);
        free(path);
    }
    return is_fine;
}

static int run(const struct cli *cli)
{
    char self[PATH_MAX];
    if (cli->word_count != 1 || !**cli->words)
        return cli_trouble("link needs one folder; try 'pixcl help link'");
    if (!find_self(cli->program, self))
        return cli_trouble("%s: cannot find this program's file", cli->program);
    const char *folder = *cli->words;
    const bool is_done = cli_value(cli, "--remove") ? for_each_name(folder, self, remove_link)
                                                    : for_each_name(folder, self, is_free) &&
                                                          for_each_name(folder, self, make_link);
    return is_done ? EXIT_DONE : EXIT_TROUBLE;
}

static const struct cli_option options[] = {
    {"--remove", NULL, "Take those links away, and leave anything else"},
};

const struct cli_command cli_link = {
    .name = "link",
    .usage = "[--remove] DIR",
    .help = "Link magick, convert and the five tools to pixcl in a folder, unless any of those "
            "names is taken there",
    .options = options,
    .option_count = COUNT(options),
    .run = run,
};
