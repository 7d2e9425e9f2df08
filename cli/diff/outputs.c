/* Nothing that is written may replace an input, or be taken for one in the next run. */
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/system.h"
#include "diff.h"
#include "walk.h"

static const char *const file_options[] = {"--mask", "--output", "--csv", "--junit"};
enum { DRAWING_OPTIONS = 2 };

bool diff_is_standard_stream(const char *path)
{
    const char *bare = path ? cli_without_format(path) : "";
    int own;
    return strcmp(bare, "-") == 0 || strcmp(bare, "/dev/stdout") == 0 ||
           (pxl_names_descriptor(bare, &own) && own == STDOUT_FILENO);
}

int diff_count_standard_outputs(const struct cli *cli)
{
    int count = cli_value(cli, "--json") != NULL;
    for (int i = 0; i < COUNT(file_options); i++)
        count += diff_is_standard_stream(cli_value(cli, file_options[i]));
    return count;
}

bool diff_writes_files(const struct diff_run *run)
{
    bool writes = run->update || run->report || cli_value(run->cli, "--profile");
    for (int i = 0; i < COUNT(file_options); i++)
        writes |= cli_value(run->cli, file_options[i]) != NULL;
    return writes;
}

char *diff_drawing_path(const struct diff_run *run, const struct diff_pair *pair, const char *place)
{
    if (!run->folders)
        return cli_join("", place);
    char *name = cli_format("%s%s", pair->name,
                            strcasecmp(cli_extension(pair->name), ".png") == 0 ? "" : ".png");
    char *path = cli_path_in(place, name);
    free(name);
    return path;
}

static bool stays_outside(const struct diff_run *run, const char *option, const char *path)
{
    for (int side = 0; run->folders && side < DIFF_SIDES; side++)
        if (cli_lies_within(path, run->roots[side]))
            return cli_fail("%s: %s would write into the input %s", option, path, run->roots[side]);
    return true;
}

bool diff_check_options(const struct diff_run *run)
{
    if (diff_count_standard_outputs(run->cli) > 1)
        return cli_fail("only one result can go to standard output");
    for (int i = 0; i < COUNT(file_options); i++) {
        const char *option = file_options[i], *path = cli_value(run->cli, option);
        if (path && !*path)
            return cli_fail("%s needs a path", option);
        if (run->folders && i < DRAWING_OPTIONS && diff_is_standard_stream(path))
            return cli_fail("%s needs a folder, since two folders are compared", option);
        if (path && i < DRAWING_OPTIONS && !stays_outside(run, option, path))
            return false;
    }
    if (run->report && !*run->report)
        return cli_fail("--report needs a folder");
    for (int side = 0; run->report && run->folders && side < DIFF_SIDES; side++)
        if (cli_lies_within(run->roots[side], run->report) &&
            cli_lies_within(run->report, run->roots[side]))
            return cli_fail("--report: %s is one of the folders to compare", run->report);
    return true;
}

static bool guard_drawings(struct diff_run *run, const char *option)
{
    const char *place = cli_value(run->cli, option);
    bool safe = true;
    for (size_t i = 0; safe && place && i < run->pair_count; i++) {
        char *path = diff_drawing_path(run, &run->pairs[i], place);
        safe = stays_outside(run, option, path);
        if (safe)
            cli_guard_output(&run->guard, cli_without_format(path), option);
        free(path);
    }
    return safe;
}

bool diff_check_outputs(struct diff_run *run)
{
    for (int i = 0; i < COUNT(file_options); i++) {
        if (i >= DRAWING_OPTIONS)
            cli_guard_output(&run->guard, cli_value(run->cli, file_options[i]), file_options[i]);
        else if (!guard_drawings(run, file_options[i]))
            return false;
    }
    if (run->report)
        diff_guard_report(run);
    if (!cli_guard_check(&run->guard, run->cli))
        return false;
    for (struct diff_pair *pair = run->pairs; run->update && pair < run->pairs + run->pair_count;
         pair++)
        pair->victim =
            cli_guard_victim(&run->guard, pair->paths[DIFF_TEST], pair->paths[DIFF_BASELINE]);
    return true;
}
