#include "convert.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "paths.h"
#include "steps/expand.h"
#include "steps/interpreter.h"
#include "steps/outputs.h"

/* An output may be an input, since it appears only once it is whole. */
static pixcl_status check_profile(void *user, const char *output, pixcl_error *err)
{
    const struct cli *cli = user;
    struct pxl_guard guard = {0};
    for (int i = 0; cli_value(cli, "--profile") && i < cli->word_count; i++)
        pxl_guard_word(&guard, i + 1 < cli->word_count ? cli->words[i] : output);
    const bool safe = cli_guard_check(&guard, cli);
    pxl_guard_free(&guard);
    return safe ? PIXCL_OK : pxl_fail(err, PIXCL_ERR_ARGUMENT, "%s is not written", output);
}

/* identify's line, with what the name and the size were before, where they have changed. */
static pixcl_status describe_written(const struct pxl_subject *subject, const char *path,
                                     struct pxl_text *text, pixcl_error *err)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return PIXCL_OK;
    struct pxl_subject written = *subject;
    written.input = subject->path;
    written.path = path;
    written.file_size = (uint64_t)file.st_size;
    struct pxl_text line = {0};
    const pixcl_status status = pxl_identify(&written, &line, err);
    const pxl_picture *picture = &subject->image->picture;
    char *size = cli_format(" %dx%d ", picture->width, picture->height);
    const char *at = status == PIXCL_OK ? strstr(line.chars, size) : NULL;
    if (at && subject->file_width &&
        (subject->file_width != picture->width || subject->file_height != picture->height))
        pxl_text_printf(text, "%.*s %dx%d=>%s", (int)(at - line.chars), line.chars,
                        subject->file_width, subject->file_height, at + 1);
    else if (status == PIXCL_OK)
        pxl_text_append(text, line.chars, line.length);
    free(size);
    free(line.chars);
    return status;
}

void cli_write(struct pxl_script *s, const char *name, bool is_pattern)
{
    pxl_script_write(s, name, is_pattern);
    if (!s->steps.as_magick || !pxl_setting(s, "-verbose"))
        return;
    struct pxl_text text = {0};
    for (int i = 0; i < pxl_script_length(s) && !pxl_failed(&s->b); i++)
        pxl_script_describe(s, i, describe_written, pxl_without_format(name), &text);
    if (text.length)
        fputs(text.chars, stdout);
    free(text.chars);
}

int cli_run_script(const struct cli *cli, cli_finish_fn *finish, void *user)
{
    if (cli->word_count < 2)
        return cli_trouble("%s needs an input and an output; try 'pixcl help %s'",
                           cli->command->name, cli->command->name);
    const char *last = cli->words[cli->word_count - 1];
    if ((*last == '-' || *last == '+') && last[1])
        return cli_trouble("the output is missing after '%s'", last);

    struct pxl_script script;
    const struct pxl_steps steps = {cli->words, (size_t)cli->word_count - 1,
                                    .as_magick = cli->command->as_magick, .permit = check_profile,
                                    (void *)cli};
    if (pxl_script_run(&script, cli->context, NULL, steps) == PIXCL_OK &&
        script.entries.count == 0 && !pxl_same_keyword(last, "null:"))
        pxl_refuse(&script.b, PIXCL_ERR_ARGUMENT, "there is no input");
    if (finish && pxl_script_has_images(&script))
        finish(&script, cli, user);
    cli_write(&script, last, true);
    pixcl_error err;
    return pxl_script_free(&script, &err) == PIXCL_OK ? EXIT_DONE : cli_trouble("%s", err.message);
}

static int run(const struct cli *cli)
{
    return cli_run_script(cli, NULL, NULL);
}

const struct cli_command cli_convert = {
    .name = "convert",
    .usage = "[OPTION]... INPUT [INPUT | STEP]... OUTPUT",
    .help = "Run steps on pictures, spelled as in ImageMagick",
    .run = run,
};

const struct cli_command cli_magick = {
    .name = "magick",
    .usage = "[TOOL] [INPUT | STEP]... OUTPUT",
    .help = "Run convert, or one of the five tools below, with ImageMagick's ways and exit "
            "statuses. All answer -version and -list format",
    .run = run,
    .as_magick = true,
    .trouble = 1,
};
