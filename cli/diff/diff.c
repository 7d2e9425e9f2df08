/* pixcl diff: its options, and the course of a run. */
#include "diff.h"

#include <string.h>

#include "paths.h"
#include "progress.h"
#include "workers.h"

static const struct cli_option options[] = {
    {"--metric", "NAME", "exact (the default), pixelmatch, oklab, perceptual, psnr or ssim",
     CLI_FOR_LIBRARY},
    {"--threshold", "T", "The colour distance that passes, by default 0.1; or the lowest score",
     CLI_FOR_LIBRARY},
    {"--include-aa", NULL, "Count anti-aliased pixels too", CLI_FOR_LIBRARY},
    {"--ignore", "X,Y,W,H", "Leave an area out; may be repeated", CLI_FOR_LIBRARY},
    {"--allow", "N|P%", "Pass with up to this many different pixels", CLI_FOR_LIBRARY},
    {"--mask", "PATH", "Write the different pixels in white on black; a folder, for folders",
     CLI_FOR_LIBRARY},
    {"--output", "PATH", "Write the faded baseline with them in red; a folder, for folders",
     CLI_FOR_LIBRARY},
    {"--match", "GLOB", "In folders, compare only the names or paths that match; may be repeated",
     CLI_FOR_LIBRARY},
    {"--json", NULL, "Print the results as JSON"},
    {"--csv", "FILE", "Write a row for each pair"},
    {"--junit", "FILE", "Write a JUnit test case for each pair"},
    {"--report", "DIR", "Write DIR/index.html, to review the differences in a browser"},
    {"--update", NULL, "Copy changed and added pictures over their baselines", CLI_FOR_LIBRARY},
    {"--accept", "REVIEW", "Apply a review, given the report's folder and then the baselines'"},
};

static const char *const table_options[] = {"--csv", "--junit"};

static int count_standard_outputs(const struct cli *cli)
{
    static const char *const files[] = {"--mask", "--output", "--csv", "--junit"};
    int count = cli_value(cli, "--json") != NULL;
    for (int i = 0; i < COUNT(files); i++)
        count += pxl_is_standard_stream(cli_value(cli, files[i]));
    return count;
}

static bool check_options(const struct cli *cli)
{
    if (cli->word_count != 2)
        return cli_fail("diff needs two files or two folders; try 'pixcl help diff'");
    if (count_standard_outputs(cli) > 1)
        return cli_fail("only one result can go to standard output");
    for (int i = 0; i < COUNT(table_options); i++)
        if (cli_value(cli, table_options[i]) && !*cli_value(cli, table_options[i]))
            return cli_fail("%s needs a path", table_options[i]);
    for (const struct cli_given *given = cli->given; given < cli->given + cli->given_count; given++)
        if (strcmp(given->name, "--ignore") == 0 && !*given->value)
            return cli_fail("--ignore needs X,Y,W,H");
    return true;
}

/* The command's own files are checked along with those that the library writes. */
static bool list_pairs(const struct cli *cli, pixcl_diff *diff)
{
    size_t count;
    pixcl_error err;
    pixcl_arg *args = cli_arguments(cli, CLI_FOR_LIBRARY, &count);
    const pixcl_status status =
        pixcl_diff_add(diff, cli->words[0], cli->words[1], args, count, &err);
    free(args);
    if (status != PIXCL_OK)
        return cli_fail("%s", err.message);
    for (size_t i = 0; i < diff->errors.count; i++)
        cli_fail("%s", diff->errors.items[i]);
    for (int i = 0; i < COUNT(table_options); i++)
        pxl_guard_output(&diff->guard, cli_value(cli, table_options[i]), table_options[i]);
    pxl_guard_output(&diff->guard, cli_value(cli, "--profile"), "--profile");
    return true;
}

static void step_progress(void *user, size_t done, size_t total)
{
    (void)user, (void)done, (void)total;
    cli_progress_step();
}

static bool compare_pairs(const struct cli *cli, pixcl_diff *diff)
{
    pixcl_error err;
    const bool folders = diff->last_set->folders;
    cli_workers_share(cli, diff->pair_count);
    if (folders)
        cli_progress_start(diff->pair_count, "pairs");
    const pixcl_status status =
        pixcl_diff_run(diff, folders ? step_progress : NULL, NULL, NULL, &err);
    cli_progress_hide();
    if (diff->stage >= PXL_DIFF_CHECKED)
        cli_profile_permit();
    return status == PIXCL_OK || cli_fail("%s", err.message);
}

static bool write_results(const struct cli *cli, const pixcl_diff *diff)
{
    for (const struct pxl_pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++)
        if (pair->error)
            cli_fail("%s", pair->error);

    const char *csv = cli_value(cli, "--csv"), *junit = cli_value(cli, "--junit");
    bool written = !csv || diff_save(diff, diff_write_csv, csv);
    written &= !junit || diff_save(diff, diff_write_junit, junit);
    if (!diff->last_set->folders && diff->pairs->error)
        return written;
    if (cli_value(cli, "--json"))
        return diff_save(diff, diff_write_json, "-") && written;
    diff_print_summary(diff, count_standard_outputs(cli) ? stderr : stdout);
    return written;
}

static int compare_all(const struct cli *cli, pixcl_diff *diff)
{
    const bool ran = list_pairs(cli, diff) && compare_pairs(cli, diff);
    if (diff->stage != PXL_DIFF_COMPARED || !write_results(cli, diff) || !ran ||
        diff->errors.count || diff->counts[PXL_PAIR_UNREADABLE] || diff->counts[PXL_PAIR_FAILED])
        return EXIT_TROUBLE;
    return diff->counts[PXL_PAIR_SAME] == diff->pair_count ? EXIT_DONE : EXIT_DIFFERENT;
}

static int run_diff(const struct cli *cli)
{
    if (cli_value(cli, "--accept"))
        return diff_accept(cli);
    if (!check_options(cli))
        return EXIT_TROUBLE;
    pixcl_diff *diff;
    pixcl_error err;
    if (pixcl_diff_new(cli->context, cli_value(cli, "--report"), &diff, &err) != PIXCL_OK)
        return cli_trouble("%s", err.message);
    const int status = compare_all(cli, diff);
#ifdef __SANITIZE_ADDRESS__
    pixcl_diff_release(diff); /* as in main() */
#endif
    return status;
}

const struct cli_command cli_diff = {
    .name = "diff",
    .usage = "[OPTION]... BASELINE TEST",
    .help = "Compare two pictures, or two folders of them",
    .options = options,
    .option_count = COUNT(options),
    .run = run_diff,
};
