/* Which pictures are compared with which. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "diff.h"
#include "walk.h"

static bool matches(const struct cli *cli, const char *name)
{
    for (const struct cli_given *given = cli->given; given < cli->given + cli->given_count; given++)
        if (strcmp(given->name, "--match") == 0 &&
            (fnmatch(given->value, name, 0) == 0 ||
             fnmatch(given->value, cli_base_name(name), 0) == 0))
            return true;
    return !cli_value(cli, "--match");
}

/* Leaving these out in silence would pass for finding them the same. */
static bool names_foreign_picture(const char *name)
{
    static const char *const extensions[] = {".gif", ".bmp", ".avif", ".heic", ".jxl", ".exr"};
    for (int i = 0; i < COUNT(extensions); i++)
        if (strcasecmp(cli_extension(name), extensions[i]) == 0)
            return true;
    return false;
}

static bool add_pair(struct diff_run *run, const char *name, bool in_baseline, bool in_test)
{
    struct diff_pair *pair = &run->pairs[run->pair_count++];
    *pair = (struct diff_pair){.name = strdup(name), .present = {in_baseline, in_test}};
    for (int side = 0; side < DIFF_SIDES; side++)
        pair->paths[side] = cli_join(run->roots[side], run->folders ? name : "");
    return pair->name && pair->paths[DIFF_BASELINE] && pair->paths[DIFF_TEST];
}

static bool merge(struct diff_run *run, const struct cli_paths *old, const struct cli_paths *new)
{
    size_t foreign = 0;
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        const int order = i == old->count   ? 1
                          : j == new->count ? -1
                                            : strcmp(old->items[i], new->items[j]);
        const char *name = order <= 0 ? old->items[i] : new->items[j];
        i += order <= 0;
        j += order >= 0;
        if (!matches(run->cli, name))
            continue;
        foreign += names_foreign_picture(name);
        if (cli_names_picture(name) && !add_pair(run, name, order <= 0, order >= 0))
            return false;
    }
    if (foreign)
        cli_fail("warning: pictures in formats that pixcl does not read were left out: %zu",
                 foreign);
    return true;
}

bool diff_find_pairs(struct diff_run *run)
{
    struct cli_paths files[DIFF_SIDES] = {{0}};
    bool complete = true;
    for (int side = 0; run->folders && side < DIFF_SIDES; side++)
        complete &= cli_walk(run->roots[side], run->report, &files[side]);

    run->pairs =
        calloc(files[DIFF_BASELINE].count + files[DIFF_TEST].count + 1, sizeof *run->pairs);
    const bool listed =
        run->pairs && (run->folders ? merge(run, &files[DIFF_BASELINE], &files[DIFF_TEST])
                                    : add_pair(run, run->roots[DIFF_TEST], true, true));
    for (int side = 0; side < DIFF_SIDES; side++)
        cli_paths_free(&files[side]);
    if (!listed) {
        diff_free_pairs(run);
        return !cli_fail("out of memory");
    }
    if (!run->pair_count && cli_value(run->cli, "--match"))
        return !cli_fail("--match: no picture in either folder matches");
    if (!run->pair_count)
        cli_fail("warning: neither folder has any pictures");
    return complete;
}

void diff_free_pairs(struct diff_run *run)
{
    for (size_t i = 0; run->pairs && i < run->pair_count; i++) {
        struct diff_pair *pair = &run->pairs[i];
        free(pair->name);
        free(pair->paths[DIFF_BASELINE]);
        free(pair->paths[DIFF_TEST]);
        free(pair->error);
    }
    free(run->pairs);
    run->pairs = NULL;
    run->pair_count = 0;
}
