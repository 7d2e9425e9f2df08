/* Which pictures are compared with which. */
#include <fnmatch.h>
#include <string.h>

#include "codecs/codec.h"
#include "diff.h"
#include "walk.h"

static int compare_names(const void *name, const void *item)
{
    return strcmp(name, *(char *const *)item);
}

static bool is_listed(const struct cli_paths files[DIFF_SIDES], const char *name)
{
    for (int side = 0; side < DIFF_SIDES; side++)
        if (files[side].count && bsearch(name, (const void *)files[side].items, files[side].count,
                                         sizeof *files->items, compare_names))
            return true;
    return false;
}

/* A pattern that is one pair's very path means that pair alone. */
static bool matches(const struct cli *cli, const struct cli_paths files[DIFF_SIDES],
                    const char *name)
{
    for (const struct cli_given *given = cli->given; given < cli->given + cli->given_count;
         given++) {
        if (strcmp(given->name, "--match") != 0)
            continue;
        const char *pattern = given->value + (strncmp(given->value, "./", 2) == 0 ? 2 : 0);
        if (is_listed(files, pattern) ? strcmp(pattern, name) == 0
                                      : fnmatch(pattern, name, 0) == 0 ||
                                            fnmatch(given->value, cli_base_name(name), 0) == 0)
            return true;
    }
    return !cli_value(cli, "--match");
}

static void free_pair(struct diff_pair *pair)
{
    free(pair->name);
    free(pair->paths[DIFF_BASELINE]);
    free(pair->paths[DIFF_TEST]);
    free(pair->error);
}

/* Even a pair that is left out must not be written over. */
static void guard_pair(struct diff_run *run, const struct diff_pair *pair)
{
    for (int side = 0; diff_writes_files(run) && side < DIFF_SIDES; side++) {
        if (run->folders || run->update)
            cli_guard_input(&run->guard, pair->paths[side], pair->paths[DIFF_TEST]);
        else
            cli_guard_word(&run->guard, pair->paths[side]);
    }
}

static void consider(struct diff_run *run, const char *name, bool in_baseline, bool in_test,
                     bool chosen)
{
    struct diff_pair pair = {.name = cli_join("", name), .present = {in_baseline, in_test}};
    for (int side = 0; side < DIFF_SIDES; side++)
        pair.paths[side] =
            run->folders ? cli_path_in(run->roots[side], name) : cli_join("", run->roots[side]);
    const bool is_picture = !run->folders || pxl_is_picture(pair.paths[DIFF_BASELINE]) ||
                            pxl_is_picture(pair.paths[DIFF_TEST]);
    if (is_picture)
        guard_pair(run, &pair);
    if (is_picture && chosen)
        run->pairs[run->pair_count++] = pair;
    else
        free_pair(&pair);
}

static void merge(struct diff_run *run, const struct cli_paths files[DIFF_SIDES])
{
    const struct cli_paths *old = &files[DIFF_BASELINE], *new = &files[DIFF_TEST];
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        const int order = i == old->count   ? 1
                          : j == new->count ? -1
                                            : strcmp(old->items[i], new->items[j]);
        const char *name = order <= 0 ? old->items[i] : new->items[j];
        i += order <= 0;
        j += order >= 0;
        consider(run, name, order <= 0, order >= 0, matches(run->cli, files, name));
    }
}

bool diff_find_pairs(struct diff_run *run)
{
    struct cli_paths files[DIFF_SIDES] = {{0}};
    bool complete = true;
    for (int side = run->lacks_baseline; run->folders && side < DIFF_SIDES; side++)
        complete &= cli_walk(run->roots[side], run->report, &files[side]);

    run->pairs = CLI_NEW(struct diff_pair, files[DIFF_BASELINE].count + files[DIFF_TEST].count);
    if (run->folders)
        merge(run, files);
    else
        consider(run, run->roots[DIFF_TEST], !run->lacks_baseline, true, true);
    for (int side = 0; side < DIFF_SIDES; side++)
        cli_paths_free(&files[side]);
    if (!run->pair_count)
        return cli_fail(cli_value(run->cli, "--match")
                            ? "--match: no picture in either folder matches"
                            : "neither folder has any pictures");
    return complete;
}

void diff_free_pairs(struct diff_run *run)
{
    for (size_t i = 0; i < run->pair_count; i++)
        free_pair(&run->pairs[i]);
    free(run->pairs);
}
