#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guard.h"
#include "steps/interpreter.h"

/* ImageMagick numbers its outputs from 0 where their name has %d or %04d, and takes %% for %. A
 * width of two digits without a zero is more likely a URL's escape, as in "my%20dog". */
static bool number_output(const char *pattern, char path[PATH_MAX])
{
    size_t length = 0;
    for (const char *c = pattern; *c && length < PATH_MAX; c++) {
        const size_t digits = *c == '%' ? strspn(c + 1, "0123456789") : 0;
        if (*c == '%' && c[1 + digits] == 'd' && digits <= (c[1] == '0' ? 3 : 1)) {
            length +=
                (size_t)snprintf(path + length, PATH_MAX - length, c[1] == '0' ? "%0*d" : "%*d",
                                 (int)strtol(c + 1, NULL, 10), 0);
            c += 1 + digits;
        } else {
            path[length++] = *c;
            c += c[0] == '%' && c[1] == '%';
        }
    }
    if (length >= PATH_MAX)
        return cli_fail("the output's name is too long");
    path[length] = '\0';
    return true;
}

/* The output may be an input, since it appears only once it is whole. */
static bool check_profile(const struct cli *cli, const char *output)
{
    struct cli_guard guard = {0};
    for (int i = 0; cli_value(cli, "--profile") && i < cli->word_count; i++)
        cli_guard_word(&guard, i + 1 < cli->word_count ? cli->words[i] : output);
    const bool safe = cli_guard_check(&guard, cli);
    cli_guard_free(&guard);
    return safe;
}

static int run(const struct cli *cli)
{
    if (cli->word_count < 2)
        return cli_trouble("convert needs an input and an output; try 'pixcl help convert'");
    const char *last = cli->words[cli->word_count - 1];
    if ((*last == '-' || *last == '+') && last[1])
        return cli_trouble("the output is missing after '%s'", last);
    char output[PATH_MAX];
    if (!number_output(last, output) || !check_profile(cli, output))
        return EXIT_TROUBLE;

    pixcl_image *image;
    pixcl_error err;
    struct pxl_step_args save_options;
    const struct pxl_steps steps = {cli->words, (size_t)cli->word_count - 1};
    pixcl_status status = pxl_run_steps(cli->context, NULL, steps, &image, &save_options, &err);
    if (status == PIXCL_OK)
        status =
            pixcl_image_save(image, output, save_options.items, (size_t)save_options.count, &err);
    pixcl_image_release(image);
    return status == PIXCL_OK ? EXIT_DONE : cli_trouble("%s", err.message);
}

const struct cli_command cli_convert = {
    .name = "convert",
    .usage = "[OPTION]... INPUT [INPUT | STEP]... OUTPUT",
    .help = "Run steps on pictures, spelled as in ImageMagick",
    .run = run,
};
