#include <string.h>

#include "guard.h"
#include "steps/interpreter.h"
#include "steps/outputs.h"

/* An output may be an input, since it appears only once it is whole. */
static pixcl_status check_profile(void *user, const char *output, pixcl_error *err)
{
    const struct cli *cli = user;
    struct cli_guard guard = {0};
    for (int i = 0; cli_value(cli, "--profile") && i < cli->word_count; i++)
        cli_guard_word(&guard, i + 1 < cli->word_count ? cli->words[i] : output);
    const bool safe = cli_guard_check(&guard, cli);
    cli_guard_free(&guard);
    return safe ? PIXCL_OK : pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s is not written", output);
}

static int run(const struct cli *cli)
{
    if (cli->word_count < 2)
        return cli_trouble("convert needs an input and an output; try 'pixcl help convert'");
    const char *last = cli->words[cli->word_count - 1];
    if ((*last == '-' || *last == '+') && last[1])
        return cli_trouble("the output is missing after '%s'", last);

    struct pxl_script script;
    const struct pxl_steps steps = {cli->words, (size_t)cli->word_count - 1,
                                    .permit = check_profile, (void *)cli};
    if (pxl_script_run(&script, cli->context, NULL, steps) == PIXCL_OK &&
        script.entries.count == 0 && !pxl_same_keyword(last, "null:"))
        pxl_refuse(&script.b, PIXCL_ERR_ARGUMENT, "there is no input");
    pxl_script_write(&script, last, true);
    pixcl_error err;
    return pxl_script_free(&script, &err) == PIXCL_OK ? EXIT_DONE : cli_trouble("%s", err.message);
}

const struct cli_command cli_convert = {
    .name = "convert",
    .usage = "[OPTION]... INPUT [INPUT | STEP]... OUTPUT",
    .help = "Run steps on pictures, spelled as in ImageMagick",
    .run = run,
};
