/* Which pictures are compared with which. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "diff.h"
#include "walk.h"
#include "whole_file.h"

static bool matches(const struct cli *cli, const char *name)
{
    for (const struct cli_given *given = cli->given; given < cli->given + cli->given_count; given++)
        if (strcmp(given->name, "--match") == 0 &&
            (fnmatch(given->value, name, 0) == 0 ||
             fnmatch(given->value, cli_base_name(name), 0) == 0))
            return true;
    return !cli_value(cli, "--match");
}

static bool names_foreign_picture(const char *name)
{
    static const char *const extensions[] = {".gif",  ".bmp", ".avif", ".heic",
                                             ".heif", ".jxl", ".exr"};
    for (int i = 0; i < COUNT(extensions); i++)
        if (strcasecmp(cli_extension(name), extensions[i]) == 0)
            return *cli_base_name(name) != '.';
    return false;
}

/* Leaving a picture out passes for finding it the same, so one in a format that pixcl lacks is left
 * out only if its bytes are. */
static bool is_wanted(const struct diff_run *run, const struct diff_pair *pair)
{
    if (!run->folders || cli_names_picture(pair->name))
        return true;
    const char *baseline = pair->paths[DIFF_BASELINE], *test = pair->paths[DIFF_TEST];
    return cli_holds_picture(run->cli->context, baseline) ||
           cli_holds_picture(run->cli->context, test) ||
           (names_foreign_picture(pair->name) && !cli_same_bytes(baseline, test));
}

static void free_pair(struct diff_pair *pair)
{
    free(pair->name);
    free(pair->paths[DIFF_BASELINE]);
    free(pair->paths[DIFF_TEST]);
    free(pair->error);
}

/* Returns false if memory ran out. */
static bool consider(struct diff_run *run, const char *name, bool in_baseline, bool in_test)
{
    struct diff_pair pair = {.name = strdup(name), .present = {in_baseline, in_test}};
    for (int side = 0; side < DIFF_SIDES; side++)
        pair.paths[side] = cli_join(run->roots[side], run->folders ? name : "");
    const bool complete = pair.name && pair.paths[DIFF_BASELINE] && pair.paths[DIFF_TEST];
    if (complete && is_wanted(run, &pair))
        run->pairs[run->pair_count++] = pair;
    else
        free_pair(&pair);
    return complete;
}

static bool merge(struct diff_run *run, const struct cli_paths *old, const struct cli_paths *new)
{
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        const int order = i == old->count   ? 1
                          : j == new->count ? -1
                                            : strcmp(old->items[i], new->items[j]);
        const char *name = order <= 0 ? old->items[i] : new->items[j];
        i += order <= 0;
        j += order >= 0;
        if (matches(run->cli, name) && !consider(run, name, order <= 0, order >= 0))
            return false;
    }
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
                                    : consider(run, run->roots[DIFF_TEST], true, true));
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
    for (size_t i = 0; run->pairs && i < run->pair_count; i++)
        free_pair(&run->pairs[i]);
    free(run->pairs);
    run->pairs = NULL;
    run->pair_count = 0;
}
