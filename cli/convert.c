#include "cli.h"

static int run(const struct cli *cli)
{
    if (cli->word_count < 2)
        return cli_fail("convert needs an input and an output; try 'pixcl help convert'");
    const char *output = cli->words[cli->word_count - 1];
    if ((*output == '-' || *output == '+') && output[1])
        return cli_fail("the output is missing after '%s'", output);

    pixcl_image *image;
    pixcl_error err;
    pixcl_status status = pixcl_apply_steps(cli->context, NULL, cli->words,
                                            (size_t)cli->word_count - 1, NULL, 0, &image, &err);
    if (status == PIXCL_OK)
        status = pixcl_image_save(image, output, NULL, 0, &err);
    pixcl_image_release(image);
    return status == PIXCL_OK ? EXIT_DONE : cli_fail("%s", err.message);
}

const struct cli_command cli_convert = {
    .name = "convert",
    .usage = "[OPTION]... INPUT [INPUT | STEP]... OUTPUT",
    .help = "Run steps on pictures, spelled as in ImageMagick",
    .run = run,
};
