/* pixcl diff: its options, and the course of a run. */
#include "diff.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "diff/options.h"
#include "progress.h"
#include "walk.h"
#include "workers.h"

static const struct cli_option options[] = {
    {"--metric", "NAME", "exact (the default), pixelmatch, oklab, perceptual, psnr or ssim",
     CLI_FOR_LIBRARY},
    {"--threshold", "T", "The colour distance that passes, by default 0.1; or the lowest score",
     CLI_FOR_LIBRARY},
    {"--include-aa", NULL, "Count anti-aliased pixels too", CLI_FOR_LIBRARY},
    {"--ignore", "X,Y,W,H", "Leave an area out; may be repeated", CLI_FOR_LIBRARY},
    {"--allow", "N|P%", "Pass with up to this many different pixels", CLI_FOR_LIBRARY},
    {"--mask", "PATH", "Write the different pixels in white on black; a folder, for folders"},
    {"--output", "PATH", "Write the faded baseline with them in red; a folder, for folders"},
    {"--match", "GLOB", "In folders, compare only the names or paths that match; may be repeated"},
    {"--json", NULL, "Print the results as JSON"},
    {"--csv", "FILE", "Write a row for each pair"},
    {"--junit", "FILE", "Write a JUnit test case for each pair"},
    {"--report", "DIR", "Write DIR/index.html, to look through the differences in a browser"},
    {"--update", NULL, "Copy changed and added pictures over their baselines"},
};

/* They are read here too, so that a mistake is reported once and not for each pair. */
static bool gather_options(struct diff_run *run)
{
    run->options = cli_arguments(run->cli, CLI_FOR_LIBRARY, &run->option_count);
    for (const pixcl_arg *arg = run->options; arg < run->options + run->option_count; arg++)
        if (strcmp(arg->name, "--ignore") == 0 && !*(const char *)arg->pointer)
            return cli_fail("--ignore needs X,Y,W,H");
    run->options[run->option_count++] =
        (pixcl_arg)PIXCL_NUMBER("pictures", run->mask || run->output || run->report);
    struct pxl_builder b = {0};
    pixcl_error err;
    run->scored = pxl_diff_options_read(&b, run->options, run->option_count).metric->score;
    return pxl_builder_finish(&b, &err) == PIXCL_OK || cli_fail("%s", err.message);
}

static bool check_inputs(const struct diff_run *run)
{
    const char *baseline = run->roots[DIFF_BASELINE], *test = run->roots[DIFF_TEST];
    if (!run->lacks_baseline && run->folders != cli_is_folder(test))
        return cli_fail("%s is a folder, but %s is not", run->folders ? baseline : test,
                        run->folders ? test : baseline);
    if (run->folders)
        return true;
    if (cli_value(run->cli, "--match"))
        return cli_fail("--match is for two folders");
    if (diff_is_standard_stream(baseline) && diff_is_standard_stream(test))
        return cli_fail("only one picture can come from standard input");
    if (run->update &&
        (cli_without_format(baseline) != baseline || strchr(cli_extension(baseline), '[') ||
         diff_is_standard_stream(baseline) || diff_is_standard_stream(test) ||
         strcasecmp(cli_extension(baseline), cli_extension(test)) != 0))
        return cli_fail("--update copies a file, so it needs two with the same extension");
    return true;
}

static void examine_item(void *user, int index)
{
    const struct diff_run *run = user;
    diff_examine(run, &run->pairs[index]);
    if (run->folders)
        cli_progress_step();
}

static void examine_all(struct diff_run *run)
{
    const double start = pxl_now();
    if (run->folders)
        cli_progress_start(run->pair_count, "pairs");
    cli_workers_run(run->cli, run->pair_count, examine_item, run);
    cli_progress_hide();
    run->seconds = pxl_now() - start;
    for (size_t i = 0; i < run->pair_count; i++)
        run->counts[run->pairs[i].status]++;
}

static bool write_results(const struct diff_run *run)
{
    char buffer[DIFF_DESCRIPTION_SIZE];
    for (const struct diff_pair *pair = run->pairs; pair < run->pairs + run->pair_count; pair++)
        if (diff_is_trouble(pair->status))
            cli_fail("%s", diff_describe(run, pair, buffer));

    const char *csv = cli_value(run->cli, "--csv"), *junit = cli_value(run->cli, "--junit");
    bool written = !csv || diff_save(run, diff_write_csv, csv);
    written &= !junit || diff_save(run, diff_write_junit, junit);
    written &= !run->report || diff_finish_report(run);
    if (!run->folders && diff_is_trouble(run->pairs->status))
        return written;
    if (cli_value(run->cli, "--json"))
        return diff_save(run, diff_write_json, "-") && written;
    diff_print_summary(run, diff_count_standard_outputs(run->cli) ? stderr : stdout);
    return written;
}

static int compare_all(struct diff_run *run)
{
    if (!check_inputs(run) || !diff_check_options(run) || !gather_options(run))
        return EXIT_TROUBLE;
    const bool all_found = diff_find_pairs(run);
    if ((!all_found && !run->pair_count) || !diff_check_outputs(run))
        return EXIT_TROUBLE;
    run->context = cli_workers_context(run->cli, run->pair_count);
    if (!run->context || (run->report && !diff_start_report(run)))
        return EXIT_TROUBLE;
    examine_all(run);
    if (!write_results(run) || !all_found || run->counts[DIFF_UNREADABLE] ||
        run->counts[DIFF_FAILED])
        return EXIT_TROUBLE;
    return run->counts[DIFF_SAME] == run->pair_count ? EXIT_DONE : EXIT_DIFFERENT;
}

static int run_diff(const struct cli *cli)
{
    if (cli->word_count != 2)
        return cli_trouble("diff needs two files or two folders; try 'pixcl help diff'");
    const char *metric = cli_value(cli, "--metric");
    struct diff_run run = {.cli = cli,
                           .roots = {cli->words[0], cli->words[1]},
                           .metric = metric ? metric : "exact",
                           .mask = cli_value(cli, "--mask"),
                           .output = cli_value(cli, "--output"),
                           .report = cli_value(cli, "--report"),
                           .update = cli_value(cli, "--update") != NULL};
    run.lacks_baseline = run.update && access(cli->words[0], F_OK) != 0 && errno == ENOENT;
    run.folders = cli_is_folder(cli->words[run.lacks_baseline ? DIFF_TEST : DIFF_BASELINE]);
    const int status = compare_all(&run);
    diff_free_pairs(&run);
    cli_guard_free(&run.guard);
    free(run.options);
#ifdef __SANITIZE_ADDRESS__
    pixcl_context_release(run.context); /* as in main() */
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
